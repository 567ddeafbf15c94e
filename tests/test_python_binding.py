"""arrayfire-python, as installed from PyPI, works on every backend."""

import os
import subprocess
import sys

SCRIPT = """
import sys
import arrayfire as af

af.set_backend(sys.argv[1])
a = af.Array([1.0, 2.0, 3.0, 4.0, 5.0, 6.0], (2, 3))
b = af.sqrt(a[:, 1:] * 4 + af.constant(4, 2, 2))
print(af.get_active_backend(), af.sum(a), af.max(b), af.count(af.randu(10) >= 0), af.sum(a, 1).to_list())
af.display(b[0, :], 2)
"""


def test_arrayfire_python(backend, library_dir):
    environment = os.environ | {"AF_PATH": str(library_dir.parent)}
    done = subprocess.run(
        [sys.executable, "-uc", SCRIPT, backend], env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith(f"{backend} 21.0 5.29150")
    assert " 10.0 [9.0, 12.0]\n" in done.stdout
    assert done.stdout.endswith("[1 2 1 1]\n    4.00     4.90 \n")
