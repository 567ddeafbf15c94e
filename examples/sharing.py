"""Passes an array to NumPy or PyTorch and back, with no copy. It needs the wheel, and `pip install arrayfire`."""

from __future__ import annotations

import importlib

import arrayfire as af

import ferrofire


def main() -> None:
    if af.get_active_backend() == "opencl":
        af.set_backend("cpu")
    peer = importlib.import_module("torch" if af.get_active_backend() == "cuda" else "numpy")
    ours = af.range(2, 3, dim=1)
    theirs = peer.from_dlpack(ferrofire.to_dlpack(ours))
    theirs[1, :] += 10
    doubled = ferrofire.from_dlpack(theirs * 2)
    print(theirs, doubled, sep="\n")
    assert af.sum(doubled) == 2 * af.sum(ours) == 72


if __name__ == "__main__":
    main()
