"""A damaged file is read or refused, quickly and in little memory. It never ends the process."""

import ctypes as C
import os
import resource
from pathlib import Path

import numpy as np
import pytest

from arrays import sample

IMAGES = Path(__file__).resolve().parent.parent / "tests_c/faults/images"
INTERNAL = 998


def damaged(data, rng):
    """Cut short, or with a few bytes changed: mostly near either end, where the sizes are."""
    data = np.frombuffer(data, np.uint8).copy()
    if rng.random() < 0.15:
        return data[: rng.integers(len(data))].tobytes()
    for _ in range(rng.integers(1, 5)):
        at = rng.integers(*[(0, 64), (0, 400), (-200, 0), (0, len(data))][rng.integers(4)]) % len(data)
        data[at : at + rng.choice([1, 1, 2, 4])] = rng.choice([0, 1, 127, 128, 255, rng.integers(256)])
    return data.tobytes()


def try_damage(af, folder, each):
    image, rng = af.upload(sample((24, 31, 3), "u8")), np.random.default_rng(0)
    for extension in ("png", "jpg", "bmp", "tif", "exr", "gif", "ico", "ppm", "tga", "hdr"):
        af.call("af_save_image", bytes(folder / f"ours.{extension}"), image)
    af.call("af_save_array", C.byref(C.c_int()), b"key", image, bytes(folder / "ours.af"), False)
    originals = sorted(IMAGES.iterdir()) + sorted(folder.iterdir())
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, resource.RLIM_INFINITY))
    for original in originals:
        path, out = folder / f"damaged{original.suffix}", C.c_void_p()
        read = ("af_read_array_index", 0) if path.suffix == ".af" else ("af_load_image_native",)
        for _ in range(each):
            path.write_bytes(damaged(original.read_bytes(), rng))
            code = af.raw(read[0])(C.byref(out), bytes(path), *read[1:])
            assert code < INTERNAL, f"{path}, from {original.name}"
            if code == 0:
                af.call("af_release_array", out)
    print(len(originals) * each, "files")


@pytest.mark.parametrize("backend", ["cpu"], indirect=True)
def test_damaged_files(script, tmp_path):
    each = int(os.environ.get("DAMAGED_EACH", "100"))
    print(script(f"from test_damaged_files import *; try_damage(af, Path({str(tmp_path)!r}), {each})"))
