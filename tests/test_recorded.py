"""Calls recorded from ArrayFire give its answers, and the same calls with one mistake are refused."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from arrays import is_pocl

ROOT = Path(__file__).resolve().parent.parent

# The cases that must pass, as patterns over their ids.
FAMILIES = [
    "^elementwise/",
    "^data/",
    "^reduce/",
    "^statistics/",
    "^random/",
    "^sort/",
    "^signal/",
    "^image/",
    "^blas/",
    "^lapack/",
    "^sparse/",
    "^vision/",
]

# The instruction sets below the widest, each with the flag of a processor that has a wider one.
NARROWER_LEVELS = {"baseline": "avx2", "avx2": "avx512f"}

# PoCL compiles a kernel for nearly every case, and slowly.
POCL_SAMPLE = 7


def run_tool(tool, lib, backend, *arguments, **environment):
    command = [sys.executable, ROOT / "tools" / tool, lib.dll._name, *arguments, "--backend", backend]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def replay(lib, backend, family, *arguments, **environment):
    known = ROOT / "tests_c/known-differences.txt"
    run_tool("replay", lib, backend, family, "--known", known, "--show", *arguments, **environment)


@pytest.mark.parametrize("family", FAMILIES)
def test_replay(af, backend, family):
    jobs = 1 if backend == "cpu" else min(os.cpu_count(), 16)
    replay(af, backend, family, f"--every={POCL_SAMPLE if is_pocl(af) else 1}", f"--jobs={jobs}", AF_CPU_SIMD="avx512")


@pytest.mark.parametrize("level", NARROWER_LEVELS)
@pytest.mark.parametrize("family", FAMILIES)
def test_replay_on_narrower_simd(unified, family, level):
    if NARROWER_LEVELS[level] not in Path("/proc/cpuinfo").read_text().split():
        pytest.skip(f"this processor has nothing wider than {level}")
    replay(unified, "cpu", family, AF_CPU_SIMD=level, AF_CPU_JIT="1")


@pytest.mark.parametrize("family", FAMILIES)
def test_misuse(af, backend, family):
    run_tool("misuse", af, backend, family)


def test_each_known_difference_has_a_test_of_the_right_value():
    tests = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py"))
    for cause in (ROOT / "tests_c/known-differences.txt").read_text().split("\n\n")[1:]:
        assert f"def {re.fullmatch(r'# .+: (test_.+)', cause.splitlines()[0])[1]}(" in tests
