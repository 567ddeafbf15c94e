"""Run one recorded case against a library and compare what comes back. The format is in README.md."""

from __future__ import annotations

import base64
import ctypes as C
import json
import lzma
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import fills
from afcall import ERROR_NAME, FUNCTIONS, NUMPY, SCALARS, TYPE_CODE, Array, Index, Library, Seq, bare, dims_of

FOLDER = Path(__file__).resolve().parent / "cases"
FORMS = ("plain", "view", "lazy")
KEPT = 160  # elements stored of each result; a larger one is sampled
TOLERANCE = {"f16": 2e-2, "f32": 1e-4, "c32": 1e-4, "f64": 1e-10, "c64": 1e-10}
CSR, COO = 1, 3


def load(folder: Path = FOLDER) -> list[dict[str, Any]]:
    files = sorted(folder.glob("*.jsonl.xz"))
    return [json.loads(line) for file in files for line in lzma.decompress(file.read_bytes()).splitlines()]


def place(lib: Library, data: np.ndarray, form: str) -> Array:
    """The same values as a plain buffer, a window into a larger one, or an unevaluated expression."""
    if form == "plain" or not data.size:
        return lib.upload(data)
    if form == "view":
        pads = [(2, 1), (1, 2), (int(data.shape[2] > 1), 0), (0, 0)]
        parent = lib.upload(np.pad(data, pads, constant_values=data.dtype.type(7)))
        return lib.index(parent, *[(lo, lo + n - 1, 1) for (lo, _), n in zip(pads, data.shape)])
    always = lib.new("af_constant", 1, 4, dims_of(data.shape), TYPE_CODE["b8"])
    return lib.new("af_select", always, lib.upload(data), lib.upload(np.zeros_like(data)))


def place_sparse(lib: Library, data: np.ndarray, storage: int) -> Array:
    dense = data[:, :, 0, 0]
    rows, columns = np.nonzero(dense)
    starts = np.searchsorted(rows, np.arange(dense.shape[0] + 1)) if storage == CSR else rows
    parts = [lib.upload(p) for p in (dense[rows, columns], starts.astype("i4"), columns.astype("i4"))]
    return lib.new("af_create_sparse_array", *dense.shape, *parts, storage)


def summarize(name: str, data: np.ndarray) -> dict[str, Any]:
    flat = data.ravel("F")
    if flat.size > KEPT:
        spots = (fills.uniform(flat.size, KEPT) * flat.size).astype(int)
        spots[:4], spots[4:8] = range(4), range(-4, 0)
        flat = flat[spots]
    return {"type": name, "dims": list(data.shape), "data": base64.b64encode(flat.tobytes()).decode()}


def read_array(lib: Library, array: Array, name: str) -> dict[str, Any]:
    sparse = C.c_bool()
    lib.call("af_is_sparse", C.byref(sparse), array)
    if not sparse.value:
        return {name: summarize(array.describe()[0], array.host())}
    storage = C.c_int()
    lib.call("af_sparse_get_storage", C.byref(storage), array)
    found: dict[str, Any] = {f"{name}.storage": storage.value}
    for part in ("values", "row_idx", "col_idx"):
        found |= read_array(lib, lib.new(f"af_sparse_get_{part}", array), f"{name}.{part}")
    return found


def read_features(lib: Library, features: C.c_void_p, name: str) -> dict[str, Any]:
    """Positions and scores in order of position, since backends may list features in any order."""
    count = C.c_longlong()
    lib.call("af_get_features_num", C.byref(count), features)
    found: dict[str, Any] = {f"{name}.num": count.value}
    parts = {}
    for part in ("xpos", "ypos", "score") if count.value else ():
        borrowed = C.c_void_p()
        lib.call(f"af_get_features_{part}", C.byref(borrowed), features)
        parts[part] = lib.new("af_retain_array", borrowed).host().ravel("F")[: count.value]
    for part, values in parts.items():
        found[f"{name}.{part}"] = summarize("f32", values[np.lexsort((parts["ypos"], parts["xpos"]))])
    lib.call("af_release_features", features)
    return found


def run(lib: Library, case: dict[str, Any], form: str = "plain") -> dict[str, Any]:
    """Make the call. Parameters that the case gives no argument for are its outputs."""
    inputs: list[tuple[str, Array, np.ndarray]] = []
    changed = case.get("in_place", [])

    def array(name: str, spec: dict[str, Any]) -> Array:
        data = fills.make(spec)
        if "storage" in spec:
            keep.append(sparse := place_sparse(lib, data, spec["storage"]))
            return sparse
        inputs.append((name, place(lib, data, "plain" if name in changed else form), data))
        if name in case.get("shared", []):
            keep.append(lib.new("af_retain_array", inputs[-1][1]))
        return inputs[-1][1]

    def indexer(item: Any) -> Index:
        made = Index(isSeq=isinstance(item, list))
        if made.isSeq:
            made.idx.seq = Seq(*item)
        else:
            made.idx.arr = array("index", item)._as_parameter_
        return made

    keep: list[Any] = []
    args = []
    outputs: dict[str, tuple[str, Any]] = {}
    for c_type, name in FUNCTIONS[case["fn"]]["params"]:
        kind, given = bare(c_type), case["args"].get(name)
        if name not in case["args"]:
            target = kind.removesuffix("*").strip()
            outputs[name] = (target, SCALARS.get(target, C.c_void_p)())
            given = C.byref(outputs[name][1])
        elif given is None:
            pass
        elif kind == "af_array":
            given = array(name, given)
        elif kind == "af_array *" and name in changed:
            given = C.byref(array(name, given)._as_parameter_)
        elif kind == "af_array *":
            given = (C.c_void_p * len(given))(*[array(name, g)._as_parameter_ for g in given])
        elif kind == "dim_t *":
            given = dims_of(given)
        elif kind == "af_seq *":
            given = (Seq * 4)(*[Seq(*g) for g in given])
        elif kind == "af_index_t *":
            given = (Index * 4)(*map(indexer, given))
        elif kind == "char *":
            given = given.encode()
        elif kind == "void *":
            keep.append(fills.make(given))
            given = keep[-1].ctypes.data
        elif kind == "af_random_engine":
            engine = C.c_void_p()
            lib.call("af_create_random_engine", C.byref(engine), given["engine"], given["seed"])
            for _ in range(given["earlier_draws"]):
                lib.new("af_random_uniform", 1, dims_of([37]), TYPE_CODE["f32"], engine)
            given = engine
        args.append(given)

    found: dict[str, Any] = {"err": lib.raw(case["fn"])(*args)}
    if found["err"]:
        return found
    for name, (kind, cell) in outputs.items():
        if kind == "af_array":
            found |= read_array(lib, Array(lib, cell.value), name)
        elif kind == "af_features":
            found |= read_features(lib, cell, name)
        elif kind == "char *":
            found[name] = C.string_at(cell.value).decode()
            lib.call("af_free_host", cell)
        elif kind == "double":
            found[name] = summarize("f64", np.array([cell.value]))
        else:
            found[name] = cell.value
    for name, handle, data in inputs:
        if name in changed:
            found |= read_array(lib, handle, name)
        elif data.size and handle.host().tobytes("F") != data.tobytes("F"):
            found["changed_input"] = name
    return found


def _values(result: dict[str, Any]) -> np.ndarray:
    return np.frombuffer(base64.b64decode(result["data"]), "u1" if result["type"] == "b8" else NUMPY[result["type"]])


def _tolerance(case: dict[str, Any], result_type: str) -> float:
    """That of the coarsest floating type involved. Integers up to 32 bits are computed in single precision."""
    types = [a["type"] for a in case["args"].values() if isinstance(a, dict) and "dims" in a] + [result_type]
    exact = TOLERANCE["f64"] if case["args"].keys() and not any(t[0] in "sub" for t in types) else TOLERANCE["f32"]
    floor = TOLERANCE["f32"] if case.get("single") else exact
    return max(floor, *(TOLERANCE.get(t, 0) for t in types)) * float(case.get("loosen", 1))


def _compare_array(case: dict[str, Any], name: str, got: dict[str, Any], want: dict[str, Any]) -> str | None:
    if (got["type"], got["dims"]) != (want["type"], want["dims"]):
        return f"{name} is {got['type']} {got['dims']}, expected {want['type']} {want['dims']}"
    if name in case.get("shape_only", []):
        return None
    have, need = _values(got), _values(want)
    with np.errstate(all="ignore"):
        if need.dtype.kind in "iu":
            wrong = np.maximum(have, need) - np.minimum(have, need)
            wrong = wrong.astype("u8") > case.get("slack", 0)
        else:
            a, b = have.astype("c16"), need.astype("c16")
            a, b = (abs(a), abs(b)) if name in case.get("magnitude_only", []) else (a, b)
            size = np.where(np.isfinite(b), abs(b), 0)
            scale = size + 0.1 if case.get("pointwise") else max(size.max(initial=0), 1)
            wrong = ~((abs(a - b) <= _tolerance(case, want["type"]) * scale) | (a == b) | np.isnan(a) & np.isnan(b))
    if wrong.sum() <= case.get("outliers", 0) * wrong.size:
        return None
    first = int(np.argmax(wrong))
    where = "sample" if np.prod(want["dims"]) > KEPT else "element"
    return f"{name}: {wrong.sum()} of {wrong.size} differ; {where} {first} is {have[first]}, expected {need[first]}"


def difference(case: dict[str, Any], got: dict[str, Any]) -> str | None:
    """The first way in which a result differs from the recorded one, in words."""
    want = case["expect"]
    if got["err"] != want["err"]:
        return f"returned {ERROR_NAME.get(got['err'], got['err'])}, expected {ERROR_NAME[want['err']]}"
    if "changed_input" in got:
        return f"changed its input '{got['changed_input']}'"
    for name, expected in want.items():
        if isinstance(expected, dict) and name in got:
            if found := _compare_array(case, name, got[name], expected):
                return found
        elif got.get(name) != expected:
            return f"{name} is {got.get(name)!r}, expected {expected!r}"
    return None


def attempt(work: Callable[[Library, Any], Any], lib: Library, item: Any) -> Any:
    try:
        return work(lib, item)
    except Exception as error:  # noqa: BLE001 (the caller reports it)
        return f"{type(error).__name__}: {error}"


def isolated(
    path: str, backend: str | None, items: Sequence[Any], work: Callable[[Library, Any], Any], seconds: int = 60
) -> Iterator[tuple[Any, Any]]:
    """Yield (item, work's answer) from a child process. A crash, hang or exception answers with a string."""
    if sys.platform == "win32":
        # With no fork, a crash ends the run.
        lib = Library(path, backend)
        yield from ((item, attempt(work, lib, item)) for item in items)
        return
    done = 0
    while done < len(items):
        receive, send = multiprocessing.Pipe(duplex=False)
        if (child := os.fork()) == 0:
            try:
                lib = Library(path, backend)
            except Exception as error:  # noqa: BLE001 (the parent reports it)
                send.send(SystemExit(f"cannot use {path}: {error}"))
                os._exit(1)
            for item in items[done:]:
                signal.alarm(seconds)
                send.send(attempt(work, lib, item))
            os._exit(0)
        send.close()
        try:
            while done < len(items):
                answer = receive.recv()
                if isinstance(answer, SystemExit):
                    raise answer
                done += 1
                yield items[done - 1], answer
        except EOFError:
            status = os.waitpid(child, 0)[1]
            cause = signal.Signals(os.WTERMSIG(status)).name if os.WIFSIGNALED(status) else "exit"
            done += 1
            yield items[done - 1], "hung" if cause == "SIGALRM" else f"crashed ({cause})"
        else:
            os.waitpid(child, 0)
