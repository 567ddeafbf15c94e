"""Passes an arrayfire-python array to NumPy, PyTorch or JAX and back, with no copy. Set AF_PATH to our prefix."""

from __future__ import annotations

import ctypes as C
from typing import Any

import arrayfire as af
import numpy as np

# For each form of DLPack: its capsule's name when fresh and when used, and the suffix of our functions.
VERSIONED = b"dltensor_versioned", b"used_dltensor_versioned", ""
UNVERSIONED = b"dltensor", b"used_dltensor", "_unversioned"
CPU, CUDA = 1, 2

new_capsule = C.PYFUNCTYPE(C.py_object, C.c_void_p, C.c_char_p, C.c_void_p)(("PyCapsule_New", C.pythonapi))
open_capsule = C.PYFUNCTYPE(C.c_void_p, C.py_object, C.c_char_p)(("PyCapsule_GetPointer", C.pythonapi))
is_named = C.PYFUNCTYPE(C.c_int, C.py_object, C.c_char_p)(("PyCapsule_IsValid", C.pythonapi))
rename_capsule = C.PYFUNCTYPE(C.c_int, C.py_object, C.c_char_p)(("PyCapsule_SetName", C.pythonapi))


def ask(function: str, answer: Any, *arguments: Any) -> Any:
    af.safe_call(getattr(af.backend.get(), function)(C.byref(answer), *arguments))
    return answer


def is_cuda() -> bool:
    return bool(af.get_active_backend() == "cuda")


class Shared:
    """An array as `numpy.from_dlpack` and `torch.from_dlpack` take it. They must take the capsule that they ask for."""

    def __init__(self, array: af.Array):
        self.array = array

    def __dlpack_device__(self) -> tuple[int, int]:
        return (CUDA, ask("afcu_get_native_id", C.c_int(), af.get_device()).value) if is_cuda() else (CPU, 0)

    def __dlpack__(self, stream: int | None = None, max_version: tuple[int, int] | None = None, **_: Any) -> Any:
        fresh, _used, suffix = VERSIONED if max_version and max_version[0] >= 1 else UNVERSIONED
        waiting = C.c_void_p(None if stream == -1 else stream)
        return new_capsule(ask(f"afx_to_dlpack{suffix}", C.c_void_p(), self.array.arr, waiting), fresh, None)


def from_dlpack(producer: Any) -> af.Array:
    stream = ask("afcu_get_stream", C.c_void_p(), af.get_device()).value if is_cuda() else None
    capsule, array = producer.__dlpack__(stream=stream, max_version=(1, 0)), af.Array()
    fresh, used, suffix = VERSIONED if is_named(capsule, VERSIONED[0]) else UNVERSIONED
    ask(f"afx_from_dlpack{suffix}", array.arr, C.c_void_p(open_capsule(capsule, fresh)))
    rename_capsule(capsule, used)
    return array


def main() -> None:
    peer: Any = np
    if is_cuda():
        import torch

        peer = torch
    else:
        af.set_backend("cpu")
    ours = af.range(2, 3, dim=1)
    theirs = peer.from_dlpack(Shared(ours))
    theirs[1, :] += 10
    doubled = from_dlpack(theirs * 2)
    print(theirs, doubled, sep="\n")
    assert af.sum(doubled) == 2 * af.sum(ours) == 72


if __name__ == "__main__":
    main()
