"""Under a limit on its address space, every family of calls succeeds or says so, and the library works afterwards."""

import ctypes as C
import os
import resource
import sys
import traceback
from pathlib import Path

import numpy as np
import pytest

import breadth
import workloads
from afcall import AfError
from arrays import sample, total

NO_MEM = 101
SPARE_MEGABYTES = [0, 1, 3, 6, 10, 16, 25, 40, 64, 100, 160, 400]
SUCCEEDED, REFUSED, FAILED = range(3)

pytestmark = [
    pytest.mark.parametrize("backend", ["cpu"], indirect=True),
    pytest.mark.skipif(sys.platform != "linux", reason="the limit and its use are read as Linux has them"),
]


def starved(af, job, megabytes):
    """What becomes of `job` in a child that has so much to spare."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    try:
        used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + (megabytes << 20), resource.RLIM_INFINITY))
        try:
            job()
            outcome = SUCCEEDED
        except MemoryError:
            outcome = REFUSED
        except AfError as error:
            assert error.code == NO_MEM, error
            outcome = REFUSED
        resource.setrlimit(resource.RLIMIT_AS, (resource.RLIM_INFINITY,) * 2)
        assert total(af, af.upload(np.arange(100_000.0))) == 4_999_950_000
    except BaseException:  # noqa: BLE001 (the child must not return into the test run)
        traceback.print_exc()
        outcome = FAILED
    os._exit(outcome)


def sweep(af, jobs):
    """Gives each job more and more memory, until it succeeds."""
    calls = 0
    for name, job in jobs:
        af.call("af_sync", -1)
        af.call("af_device_gc")
        for megabytes in SPARE_MEGABYTES:
            outcome, calls = starved(af, job, megabytes), calls + 1
            assert outcome in (SUCCEEDED, REFUSED), f"{name} with {megabytes} MB to spare ended with {outcome}"
            if outcome == SUCCEEDED:
                break
    print(calls, "calls")


def of_group(af, group):
    breadth.SCALE = float(os.environ.get("STARVED_SCALE", "0.5"))
    for work in (work for work in breadth.ALL if work.group == group):
        args = [workloads.Af(af, af.upload(x.T)) for x in work.inputs(lambda cpu, _: cpu)]
        args = work.prepare["af"](*args) if work.prepare else args

        def job(work=work, args=args):
            results = work.af(*args)
            workloads.evaluate(af, results if isinstance(results, list) else [results])

        yield work.name, job


def others(af, folder):
    square, image = af.upload(sample((400, 400))), af.upload(sample((900, 1000, 3), "u8"))
    yield "svd", lambda: af.outputs(3, "af_svd", square)
    for name in ("afx_eigh", "afx_eig"):
        yield name, lambda name=name: af.call(name, C.byref(C.c_void_p()), C.byref(C.c_void_p()), square)
    yield "text", lambda: af.call("af_array_to_string", C.byref(C.c_char_p()), b"", square, 12, True)
    yield "handles", lambda: [af.call("af_retain_array", C.byref(C.c_void_p()), square) for _ in range(20_000)]
    for extension in ("png", "jpg", "bmp", "tif", "exr", "gif", "af", "npy"):
        path = bytes(folder / f"file.{extension}")
        save, load = ("af_save_image", path, image), ("af_load_image", path, True)
        if extension == "af":
            save = ("af_save_array", C.byref(C.c_int()), b"key", image, path, False)
            load = ("af_read_array_index", path, 0)
        if extension == "npy":
            save, load = ("afx_save_npy", path, image), ("afx_load_npy", path)
        yield f"saving {extension}", lambda save=save: af.call(*save)
        af.call(*save)
        yield f"loading {extension}", lambda load=load: af.new(*load)


@pytest.mark.parametrize("group", sorted({work.group for work in breadth.ALL}))
def test_a_family(script, group):
    print(script(f"from test_starved import *; sweep(af, of_group(af, {group!r}))"))


def test_decompositions_handles_and_files(script, tmp_path):
    print(script(f"from test_starved import *; sweep(af, others(af, Path({str(tmp_path)!r})))"))
