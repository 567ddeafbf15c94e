"""The installed tree has ArrayFire's interface, can be moved, and is found by CMake and pkg-config."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
CMAKE = shutil.which("cmake") or ROOT / "build/venv/bin/cmake"

PROJECT = """
cmake_minimum_required(VERSION 3.21)
project(Client C)
find_package(ArrayFire 4 QUIET)
message("newer: ${ArrayFire_FOUND}")
find_package(ArrayFire 3.8 REQUIRED COMPONENTS CPU Unified)
message("found: ${ArrayFire_VERSION} ${ArrayFire_CPU_LIBRARIES} ${ArrayFire_LIBRARIES} ${ArrayFire_oneAPI_FOUND}")
add_executable(client ${ArrayFire_DIR}/../examples/option_pricing.c)
target_link_libraries(client ArrayFire::afcpu m)
install(IMPORTED_RUNTIME_ARTIFACTS ArrayFire::afcpu DESTINATION lib)
"""


def run(*command, **environment):
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_an_installed_tree_that_was_moved(tmp_path):
    run("make", "-C", ROOT, "-o", "all", "install", "PREFIX=/opt/af", "LIBDIR=/opt/af/lib64", f"DESTDIR={tmp_path}")
    prefix = (tmp_path / "opt/af").rename(tmp_path / "moved here")

    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    said = run(CMAKE, "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    assert "newer: 0" in said and "found: 3.10.0 ArrayFire::afcpu ArrayFire::af ON" in said
    run(CMAKE, "--build", tmp_path / "build")
    run(tmp_path / "build/client")
    run(CMAKE, "--install", tmp_path / "build", "--prefix", tmp_path / "bundle")
    assert (tmp_path / "bundle/lib/libafcpu.so.3").is_file()

    if shutil.which("pkg-config"):
        folder = run("pkg-config", "--variable=libdir", "afcpu >= 3.8", PKG_CONFIG_PATH=str(prefix / "lib64/pkgconfig"))
        assert Path(folder.strip().replace("\\ ", " ")).samefile(prefix / "lib64")


def test_the_build_tree_is_a_package(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(PROJECT.replace("${ArrayFire_DIR}/..", str(ROOT)))
    run(CMAKE, "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={ROOT / 'build'}")
    run(CMAKE, "--build", tmp_path / "build")
    run(tmp_path / "build/client")


def test_the_binary_interface(library_dir):
    if not Path("/usr/include/CL/cl.h").exists():
        pytest.skip("OpenCL's headers are not installed")
    run(sys.executable, ROOT / "tools/abi-check", library_dir, ROOT / "include", "--alone")


def test_the_notices_are_current():
    current = subprocess.run([sys.executable, "tools/notices"], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    assert current == (ROOT / "packaging/THIRD-PARTY-NOTICES").read_bytes(), "run 'make notices'"
