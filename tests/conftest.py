"""Fixtures that run one test body on every backend.

The tests need only the built libraries: those in build/lib, or in the folder that FERROFIRE_LIBRARY_DIR names.
"""

import ctypes as C
import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from afcall import BACKENDS, Library

ROOT = Path(__file__).resolve().parent.parent
os.environ.setdefault("POCL_CACHE_DIR", str(ROOT / "build/pocl-cache"))
# Unoptimized, its kernels compile in a third of the time.
os.environ.setdefault("POCL_EXTRA_BUILD_FLAGS", "-cl-opt-disable")
# PoCL compiles a kernel twice to give its binary, and has a cache of its own.
os.environ.setdefault("AF_JIT_KERNEL_CACHE_DIRECTORY", os.devnull)


@pytest.fixture(scope="session")
def library_dir():
    return Path(os.environ.get("FERROFIRE_LIBRARY_DIR", ROOT / "build/lib")).resolve()


@pytest.fixture(scope="session")
def unified(library_dir):
    """libaf, on whichever backend was last chosen."""
    return Library(str(library_dir / "libaf.so.3"))


@pytest.fixture(params=BACKENDS)
def backend(request, unified):
    """The name of the active backend. One that this machine cannot run skips the test, saying why."""
    if unified.raw("af_set_backend")(BACKENDS[request.param]):
        message = C.c_char_p()
        unified.raw("af_get_last_error")(C.byref(message), None)
        reason = message.value.decode()
        unified.call("af_free_host", message)
        assert request.param != "cpu", reason
        pytest.skip(reason)
    return request.param


@pytest.fixture
def af(unified, backend):
    """libaf, with each backend active in turn."""
    return unified


@pytest.fixture
def script(backend, library_dir):
    """Runs Python in a fresh process, with `af` on the backend, and gives its output; `errors` has the rest."""

    def run(text, **environment):
        library = f"Library({str(library_dir / 'libaf.so.3')!r}, {backend!r})"
        prelude = f"from arrays import *; from afcall import *; af = {library}\n"
        environment |= {
            "PYTHONPATH": os.pathsep.join(sys.path),
            "AF_PATH": str(library_dir.parent),
        }
        command = [sys.executable, "-c", prelude + textwrap.dedent(text)]
        done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        run.errors = done.stderr
        return done.stdout

    return run


@pytest.fixture
def traced(script, tmp_path):
    """Runs Python as `script` does, and gives the events of its trace in some categories."""

    def run(text, *categories):
        path = tmp_path / "trace.json"
        script(text, AF_TRACE_FILE=str(path))
        return [event for event in json.loads(path.read_text() + "]") if event.get("cat") in categories]

    return run
