"""C and C++ programs, built as a user would build them and run on each backend's own library."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from afcall import FUNCTIONS

ROOT = Path(__file__).resolve().parent.parent
PATTERNS = ["tests_c/*.c", "tests_c/*.cpp", "tests_c/faults/*.c", "examples/*.c", "examples/*.cpp"]
PROGRAMS = [path for pattern in PATTERNS for path in sorted(ROOT.glob(pattern))]
COMPILERS = {".c": os.environ.get("CC", "cc"), ".cpp": os.environ.get("CXX", "c++")}
CPU_ONLY = {"fork_after_first_use.c"}


def missing_functions(source, lib):
    called = set(re.findall(r"\baf_\w+", source.read_text())) & FUNCTIONS.keys()
    return sorted(name for name in called if not hasattr(lib.dll, name))


def run(command, folder=None):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("source", PROGRAMS, ids=lambda path: str(path.relative_to(ROOT)))
def test_program(source, af, backend, library_dir, tmp_path):
    if source.name in CPU_ONLY and backend != "cpu":
        pytest.skip("this program chooses the CPU backend")
    if source.parent.name == "faults" and (missing := missing_functions(source, af)):
        pytest.skip(f"needs {', '.join(missing)}")
    program = tmp_path / source.stem
    flags = ["-O1", "-Wall", "-Wextra", "-Werror", "-pthread", f"-I{ROOT / 'include'}"]
    libraries = [f"-L{library_dir}", f"-Wl,-rpath,{library_dir}", f"-laf{backend}", "-lm", "-ldl"]
    run([*shlex.split(COMPILERS[source.suffix]), *flags, source, "-o", program, *libraries])
    run([program], tmp_path)
