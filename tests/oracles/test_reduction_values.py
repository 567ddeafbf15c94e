"""Reductions, scans and sorts."""

import ctypes as C

import numpy as np

from arrays import sample
from opinions import ALL, EMPTIES, FLOATS, KINDS, REALS, SHAPES, agree, awkward, exact, number, opinion, wide

ADD, MUL, MIN, MAX = range(4)


def is_nan(value):
    return not isinstance(value, int) and np.isnan(value)


def extreme(sign):
    """It skips NaN, and compares complex numbers by magnitude."""

    def pick(a, b):
        rank_a, rank_b = (sign * (abs(x) if isinstance(x, np.clongdouble) else x) for x in (a, b))
        return b if is_nan(a) or not is_nan(b) and rank_b < rank_a else a

    return pick


FOLDS = {
    "sum": (lambda a, b: a + b, 0),
    "product": (lambda a, b: a * b, 1),
    "min": (extreme(1), None),
    "max": (extreme(-1), None),
    "count": (lambda a, b: a + (b != 0), 0),
    "all_true": (lambda a, b: a and b != 0, True),
    "any_true": (lambda a, b: a or b != 0, False),
}
FOLDS |= {f"{name}_nan": FOLDS[name] for name in ("sum", "product")}


def folded(fold, data, dim):
    (step, total), lines = FOLDS[fold], np.moveaxis(exact(data), dim, -1)
    totals = np.empty(lines.shape[:-1], object)
    for at in np.ndindex(totals.shape):
        totals[at] = lines[at][0] if total is None else total
        for value in lines[at]:
            totals[at] = step(totals[at], 2 if fold.endswith("nan") and is_nan(value) else value)
    return np.expand_dims(np.array(totals.tolist(), lines.dtype).reshape(totals.shape), dim)


def terms(shape, dtype, kind, fold):
    """Where the order decides whether a sum overflows in its own type, there is no one right answer."""
    is_arithmetic = fold.startswith(("sum", "product"))
    return awkward(shape, dtype, "plain" if is_arithmetic and kind == "huge" and dtype in FLOATS else kind)


def tolerance(fold, data, dim):
    sizes = np.nan_to_num(abs(wide(data)), nan=2, posinf=0)
    return {"ulps": 80, "scale": sizes.sum(dim, keepdims=True) if fold.startswith("sum") else None}


@opinion(FOLDS, dtype=ALL, shape=[*SHAPES, *EMPTIES], kind=KINDS, dim=range(3))
def test_along(af, name, dtype, shape, kind, dim):
    fold, data = name[3:], terms(shape, dtype, kind, name[3:])
    if dtype[0] != "c" or kind != "special" or not fold.startswith("product"):
        got = af.new(name, af.upload(data), dim, *[2] * fold.endswith("nan"))
        agree(got, folded(fold, data, dim), **tolerance(fold, data, dim))


@opinion([f"{fold}_all{to}" for fold in FOLDS for to in ("", "_array")], dtype=ALL, count=[0, 1, 15], kind=KINDS)
def test_whole(af, name, dtype, count, kind):
    fold = name[3:].removesuffix("_array").removesuffix("_all")
    is_double = not name.endswith("array") and dtype not in ("f64", "c64")
    data = awkward((count,), dtype, kind) if is_double and "sum" in fold else terms((count,), dtype, kind, fold)
    if dtype[0] == "c" and kind == "special" and fold.startswith("product"):
        return
    arguments = af.upload(data.reshape(3, 5) if count == 15 else data), *[2] * fold.endswith("nan")
    got = af.new(name, *arguments) if name.endswith("array") else np.reshape(number(af, name, *arguments), [1] * 4)
    if dtype in FLOATS:
        agree(got, folded(fold, data, 0), like=data.dtype, **tolerance(fold, data, 0))
    else:
        agree(got, folded(fold, data, 0), 8 * fold.startswith("product") + 0.5)


@opinion([f"{f[:-4]}_by_key_nan" if "nan" in f else f"{f}_by_key" for f in FOLDS], dtype=ALL, kind=KINDS, dim=range(2))
def test_by_key(af, name, dtype, kind, dim):
    fold, keys = name[3:].replace("_by_key", ""), np.array([4, 4, 4, -1, 4, 7, 7], "i4")
    data = terms((7, 7), dtype, "plain" if (dtype[0], kind) == ("c", "special") else kind, fold)
    names, got = af.outputs(2, name, af.upload(keys), af.upload(data), dim, *[2] * fold.endswith("nan"))
    assert names.host().ravel().tolist() == [4, -1, 4, 7]
    wanted = np.concatenate([folded(fold, run, dim) for run in np.split(data, [3, 4, 5], dim)], dim)
    agree(got, wanted, **tolerance(fold, data, dim))
    assert (fold, dtype) != ("product", "b8") or got.describe()[0] == "u32"


@opinion("imin imax imin_all imax_all max_ragged", dtype=ALL, shape=SHAPES, kind=KINDS, dim=range(2))
def test_indexed_extremes(af, name, dtype, shape, kind, dim):
    data, fold = awkward(shape, dtype, kind), "min" if "min" in name else "max"
    x, seen = af.upload(data), data
    if name.endswith("all"):
        index, dim = C.c_uint(), 0
        value, index = np.reshape(number(af, name, C.byref(index), x), [1] * 4), np.full([1] * 4, index.value)
        seen = data = data.reshape((-1, 1, 1, 1), order="F")
    elif name.endswith("ragged"):
        seen = data.take(range(length := shape[dim] // 2 + 1), dim)
        lengths = np.full(data.take([0], dim).shape, length, "u4")
        value, index = (a.host() for a in af.outputs(2, name, x, af.upload(lengths), dim))
    else:
        value, index = (a.host() for a in af.outputs(2, name, x, dim))
    size = (lambda z: np.where(np.isnan(z), np.nan, abs(wide(z)))) if dtype[0] == "c" else wide
    wanted = size(folded(fold, seen, dim))
    agree(size(value), wanted, like=data.dtype if dtype[0] == "c" else "f8")
    agree(size(np.take_along_axis(seen, index.astype(int), dim)), wanted, like=data.dtype if dtype[0] == "c" else "f8")


@opinion("accum scan scan_by_key", dtype=ALL, shape=SHAPES[:3], kind=KINDS[:4], op=range(4), inclusive=[0, 1])
def test_scans(af, name, dtype, shape, kind, op, inclusive):
    op, inclusive = (ADD, 1) if name == "af_accum" else (op, inclusive)
    fold, keys = [*FOLDS][op], np.cumsum(sample(shape, "b8", 3), 1, "i4") * (name == "af_scan_by_key")
    data = terms(shape, dtype, kind, fold)
    arguments = {"af_accum": (data, 1), "af_scan": (data, 1, op, inclusive)}.get(name, (keys, data, 1, op, inclusive))
    got = af.new(name, *[af.upload(a) if isinstance(a, np.ndarray) else a for a in arguments]).host()
    if got.dtype.kind in "iu":
        nothing = [0, 1, np.iinfo(got.dtype).max, np.iinfo(got.dtype).min][op]
    else:
        nothing = [0, 1, np.inf, 0 if dtype[0] == "c" else -np.inf][op]
    wanted = exact(data)
    for i, j in np.ndindex(shape[:2]):
        run = data[i, : j + inclusive, 0, 0][keys[i, : j + inclusive, 0, 0] == keys[i, j, 0, 0]]
        wanted[i, j] = folded(fold, run, 0)[0] if run.size else nothing
    agree(got, wanted, **tolerance(fold, data, 1))


def order(data, dim, ascending):
    """Stable, with NaN last either way."""
    return np.argsort(wide(data) * (1 if ascending else -1), dim, kind="stable")


@opinion("sort sort_index sort_by_key", dtype=REALS, shape=SHAPES, kind=KINDS, dim=range(2), ascending=[0, 1])
def test_sorts(af, name, dtype, shape, kind, dim, ascending):
    data, values = awkward(shape, dtype, kind), sample(shape, "c64")
    inputs = [af.upload(data), *[af.upload(values)] * name.endswith("key")]
    got, positions = af.outputs(1 + (name != "af_sort"), name, *inputs, dim, ascending), order(data, dim, ascending)
    agree(got[0], np.take_along_axis(data, positions, dim), 0)
    if name != "af_sort":
        agree(got[1], positions if name.endswith("index") else np.take_along_axis(values, positions, dim), 0)


@opinion("topk", dtype=REALS, shape=[(1, 1), (9, 2), (5000, 2)], kind=KINDS[:4], least=[0, 1])
def test_the_top(af, name, dtype, shape, kind, least):
    data, k = awkward(shape, dtype, kind), min(4, shape[0])
    values, rows = af.outputs(2, name, af.upload(data), k, 0, 6 - least)
    agree(rows, order(data, 0, least)[:k]), agree(values, np.take_along_axis(data, order(data, 0, least)[:k], 0), 0)


@opinion("set_unique set_union set_intersect", dtype=REALS, first=[0, 1, 30], second=[0, 1, 20], kind=KINDS[:4])
def test_sets(af, name, dtype, first, second, kind):
    a, b = awkward((first,), dtype, kind), awkward((second,), dtype, kind)[::-1]
    if name == "af_set_unique":
        return agree(af.new(name, af.upload(np.tile(a, (2, 1, 1, 1))), False), np.unique(a).reshape(-1, 1, 1, 1), 0)
    wanted = np.union1d(a, b) if name == "af_set_union" else np.intersect1d(a, b)
    agree(af.new(name, af.upload(a), af.upload(b), False), wanted.reshape(-1, 1, 1, 1), 0)
