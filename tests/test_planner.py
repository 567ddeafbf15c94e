"""What laziness may move, hold and change: `passes`, `tangle`, and loops that never ask for a value."""

import subprocess
import sys
from pathlib import Path

import pytest

TOOLS = Path(__file__).resolve().parent.parent / "tools"


def check(tool, library_dir, backend, *arguments):
    command = [sys.executable, TOOLS / tool, library_dir / "libaf.so.3", "--backend", backend, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def test_idioms_move_only_what_they_must(backend, library_dir):
    check("passes", library_dir, backend)


def test_random_programs_agree_with_numpy(backend, library_dir):
    check("tangle", library_dir, backend, "--programs", "600" if backend == "cpu" else "4")


@pytest.mark.parametrize("level", ["avx2", "avx512"])
def test_compiled_random_programs_agree_with_numpy(library_dir, monkeypatch, level):
    monkeypatch.setenv("AF_CPU_JIT", "1")
    monkeypatch.setenv("AF_CPU_SIMD", level)
    check("tangle", library_dir, "cpu", "--programs", "300", "--seed", "1000")


PRELUDE = """
import ctypes as C, resource
import numpy as np
from workloads import Af
from idioms import SPAN, assigned, part
def new(data):
    return Af(af, af.upload(np.asarray(data, "f4")))
"""


@pytest.mark.parametrize(
    "step",
    [
        "x = x + one",
        "x = x.op('shift', 1, 0, 0, 0) + one",
        "x = x.op('add', x.op('sub', x.op('max', 0), True).op('max', 0), True) + one",
        "assigned(x, part(x, (n % 8, n % 8, 1)) + 8, (n % 8, n % 8, 1))",
    ],
)
def test_a_long_loop_with_no_eval_keeps_nothing(script, backend, step):
    script(
        PRELUDE
        + f"""
x, one, steps = new(np.zeros(8)), new(np.ones(8)), {40_000 if backend == "cpu" else 2000}
for n in range(steps):
    {step}
    if n == steps // 2:
        resident, buffers = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, memory(af)[1]
assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < resident + {2 if backend == "cpu" else 100} * 1024
assert (x.array.host() == steps).all() and memory(af)[1] < buffers + 40
"""
    )


@pytest.mark.parametrize("stages", [2, 3, 5, 7])
def test_a_coupled_loop_is_cut_at_its_state(traced, stages):
    events = traced(
        PRELUDE
        + f"""
x = [new(np.ones(256)) for _ in range(3)]
for _ in range(60):
    p = [own * 0.5 for own in x]
    for _ in range({stages - 1}):
        p = [x[i] + p[i] * p[i - 1] for i in range(3)]
    x, p = [(p[i] - p[i - 1]).op("sin") for i in range(3)], None
""",
        "pass",
    )
    passes = [event["args"] for event in events]
    assert {(each["bytes read"], each["bytes written"]) for each in passes} == {(3 * 1024, 3 * 1024)}


def test_changing_sizes_and_scalars_compile_nothing(script, tmp_path):
    trace = tmp_path / "trace.json"
    script(
        PRELUDE
        + f"""
def loop(sizes):
    for size in sizes:
        x = new(np.ones((size, 3))) * size
        assert (x.op("div", x.op("sum", 0), True).op("shift", 1, 0, 0, 0).array.host() == np.float32(1 / size)).all()
    return open({str(trace)!r}).read().count('"compile"')
assert loop(range(20, 28)) == loop(range(28, 64))
""",
        AF_TRACE_FILE=str(trace),
    )


def test_a_repeated_plan_takes_each_steps_own_arguments(script):
    script(
        PRELUDE
        + """
sizes, results = [300 + 997 * n % 5000 for n in range(60)], []
for size in sizes:
    x = new(np.arange(size) % 7) + size % 5
    for _ in range(6):
        x = x.op("add", x.op("max", 0), True).op("shift", 1, 0, 0, 0)
    af.call("af_eval", x)
    results.append(x)
for size, x in zip(sizes, results):
    wanted = np.roll(np.arange(size) % 7 + size % 5 + 63 * (6 + size % 5), 6)
    np.testing.assert_array_equal(x.array.host().ravel(), wanted)
"""
    )


@pytest.mark.parametrize("term", ["new(np.full(1 << 22, 0.5))", "Af(af, af.new('af_randu', 1, dims_of([1 << 22]), 0))"])
def test_a_running_sum_keeps_few_of_its_released_terms(traced, term):
    program = f"""
x = new(np.zeros(1 << 22))
for _ in range(40):
    x = x + {term}
assert 19 < x.array.host().mean() < 21
"""
    assert max(event["args"]["bytes read"] for event in traced(PRELUDE + program, "pass")) <= 12 << 24


def test_running_out_of_memory_leaves_every_array_intact(script):
    script(
        PRELUDE
        + """
x = new(np.arange(1 << 20))
huge = (x * 2).op("tile", 1, 1 << 20, 1, 1)
total = (x + x).op("sum", 0)
assigned(x, part(x, (1, 1, 1)) + 5, (0, 0, 1))
assert af.raw("af_eval")(huge) == 101
assert huge.op("lookup", new([7]), 1).array.host().ravel()[3] == 6
assert x.array.host().ravel()[:2].tolist() == [6, 1]
np.testing.assert_allclose(total.array.host().item(), (1 << 20) * ((1 << 20) - 1), rtol=1e-6)
"""
    )
