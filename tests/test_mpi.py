"""The heat example gives one answer however many ranks share the plate."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
# Open MPI's settings for a container: root, few cores, and nothing but shared memory between ranks.
ENVIRONMENT = os.environ | {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "^tcp,openib,ofi,uct",
}


def test_ranks_agree(backend, library_dir, tmp_path):
    if not (shutil.which("mpicxx") and shutil.which("mpirun")):
        pytest.skip("Open MPI is not installed")
    flags = ["-Wall", "-Wextra", "-Werror", f"-I{ROOT / 'include'}", f"-L{library_dir}", f"-Wl,-rpath,{library_dir}"]
    subprocess.run(
        ["mpicxx", ROOT / "examples/mpi/heat.cpp", *flags, f"-laf{backend}", "-o", tmp_path / "heat"], check=True
    )

    def answer(ranks, *options):
        command = ["mpirun", "--oversubscribe", "-n", str(ranks), tmp_path / "heat", *options]
        return subprocess.run(
            command, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True, timeout=300, check=True
        ).stdout

    alone = answer(1)
    assert float(alone.split()[-1]) == pytest.approx(110, abs=0.01)
    assert answer(2) == answer(4) == alone
    if backend == "cpu":
        assert answer(3, "--device-pointers") == alone
