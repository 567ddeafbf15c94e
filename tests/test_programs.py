"""C and C++ programs, built as a user would build them and run on each backend's own library."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PATTERNS = ["tests_c/**/*.c", "tests_c/**/*.cpp", "examples/*.c", "examples/*.cpp"]
PROGRAMS = [path for pattern in PATTERNS for path in sorted(ROOT.glob(pattern)) if path.parent.name != "windows"]
COMPILERS = {".c": os.environ.get("CC", "cc"), ".cpp": os.environ.get("CXX", "c++")}
# The programs and folders that are for one backend, and the drivers that those call themselves.
ON_THE_HOST = [
    "fork_after_first_use.c",
    "fork_while_threads_compute.c",
    "image_files_as_saved.c",
    "out_of_memory_is_an_error.c",
]
ONLY_ON = dict.fromkeys(ON_THE_HOST, "cpu") | {"cuda": "cuda", "opencl": "opencl"}
DRIVERS = {"cuda": ["-l:libcuda.so.1"], "opencl": ["-l:libOpenCL.so.1"]}


def run(command, folder=None):
    environment = os.environ | {"POCL_DEVICES": "pthread pthread"}
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=600, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("source", PROGRAMS, ids=lambda path: str(path.relative_to(ROOT)))
def test_program(source, af, backend, library_dir, tmp_path):
    if (only := ONLY_ON.get(source.name, ONLY_ON.get(source.parent.name, backend))) != backend:
        pytest.skip(f"this program is for the {only} backend")
    if source.parent.name == "opencl" and not Path("/usr/include/CL/cl.h").exists():
        pytest.skip("OpenCL's headers are not installed")
    program = tmp_path / source.stem
    flags = ["-O1", "-Wall", "-Wextra", "-Werror", "-pthread", f"-I{ROOT / 'include'}"]
    libraries = [f"-L{library_dir}", f"-Wl,-rpath,{library_dir}", f"-laf{backend}", "-lm", "-ldl"]
    libraries += DRIVERS.get(source.parent.name, [])
    run([*shlex.split(COMPILERS[source.suffix]), *flags, source, "-o", program, *libraries])
    run([program], tmp_path)
