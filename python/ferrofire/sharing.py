"""Arrays to and from NumPy, PyTorch, JAX and CuPy. Element `[i, j]` is the same on both sides."""

from __future__ import annotations

import ctypes as C
import sys
from typing import Any, NamedTuple

from .binding import DTYPES, Array, ask, call, dimensions, new, type_code


class Form(NamedTuple):
    """A form of DLPack: its capsule's name when fresh and when used, and the suffix of our functions."""

    fresh: bytes
    used: bytes
    suffix: str


VERSIONED = Form(b"dltensor_versioned", b"used_dltensor_versioned", "")
UNVERSIONED = Form(b"dltensor", b"used_dltensor", "_unversioned")
# Where a tensor of each form holds its deleter.
DELETER_OFFSET = {VERSIONED: 16, UNVERSIONED: 56}
# af_backend and DLPack give these the same numbers.
CPU, CUDA, OPENCL = 1, 2, 4

new_capsule = C.PYFUNCTYPE(C.py_object, C.c_void_p, C.c_char_p, C.c_void_p)(("PyCapsule_New", C.pythonapi))
open_capsule = C.PYFUNCTYPE(C.c_void_p, C.py_object, C.c_char_p)(("PyCapsule_GetPointer", C.pythonapi))
is_named = C.PYFUNCTYPE(C.c_int, C.py_object, C.c_char_p)(("PyCapsule_IsValid", C.pythonapi))
rename_capsule = C.PYFUNCTYPE(C.c_int, C.py_object, C.c_char_p)(("PyCapsule_SetName", C.pythonapi))


class Shared:
    """An array as `from_dlpack` of other libraries takes it."""

    def __init__(self, array: Array):
        self.array = array
        self.offered: list[tuple[Any, Form]] = []

    def __dlpack_device__(self) -> tuple[int, int]:
        backend, device = (ask(f"af_get_{what}_id", C.c_int(), self.array.arr) for what in ("backend", "device"))
        return min(backend, OPENCL), ask("afcu_get_native_id", C.c_int(), device) if backend == CUDA else device

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if dl_device is not None and tuple(dl_device) != self.__dlpack_device__():
            raise BufferError(f"the array is on device {self.__dlpack_device__()}, not {dl_device}; to_numpy copies it")
        form = VERSIONED if max_version and max_version[0] >= 1 else UNVERSIONED
        array = new("af_copy_array", self.array.arr) if copy else self.array
        tensor = ask(
            f"afx_to_dlpack{form.suffix}", C.c_void_p(), array.arr, C.c_void_p(None if stream == -1 else stream)
        )
        self.offered.append((new_capsule(tensor, form.fresh, None), form))
        return self.offered[-1][0]

    def __del__(self) -> None:
        # A capsule's own destructor cannot be Python code, since a consumer that refuses it has an exception pending.
        while self.offered:
            capsule, form = self.offered.pop()
            if is_named(capsule, form.fresh) and sys.getrefcount(capsule) <= 2:
                tensor = open_capsule(capsule, form.fresh)
                C.CFUNCTYPE(None, C.c_void_p).from_address(tensor + DELETER_OFFSET[form])(tensor)


def to_dlpack(array: Array) -> Shared:
    """For `numpy.from_dlpack` and its like, which then share the array's memory. A write shows on both sides."""
    return Shared(array)


def from_dlpack(producer: Any) -> Any:
    """An array on the memory of another library's, which must be on the active device."""
    is_cuda = ask("af_get_active_backend", C.c_int()) == CUDA
    stream = ask("afcu_get_stream", C.c_void_p(), ask("af_get_device", C.c_int())) if is_cuda else None
    capsule = producer.__dlpack__(stream=stream, max_version=(1, 0))
    form = VERSIONED if is_named(capsule, VERSIONED.fresh) else UNVERSIONED
    array = new(f"afx_from_dlpack{form.suffix}", C.c_void_p(open_capsule(capsule, form.fresh)))
    rename_capsule(capsule, form.used)
    return array


def to_numpy(array: Array) -> Any:
    """A copy on the host, from any device. Trailing dimensions of 1 are left out."""
    import numpy as np

    extents = [C.c_longlong() for _ in range(4)]
    call("af_get_dims", *map(C.byref, extents), array.arr)
    shape = [extent.value for extent in extents]
    while len(shape) > 1 and shape[-1] == 1:
        shape.pop()
    dtype = DTYPES[ask("af_get_type", C.c_int(), array.arr)]
    values = np.empty(shape, "uint8" if dtype == "bool" else dtype, order="F")
    if values.size:
        call("af_get_data_ptr", C.c_void_p(values.ctypes.data), array.arr)
    return values.astype(dtype, copy=False)


def from_numpy(values: Any) -> Any:
    """A copy on the active device, of anything that `numpy.asarray` takes."""
    import numpy as np

    values = np.asarray(values)
    code, packed = type_code(values.dtype.name), np.asfortranarray(values, values.dtype.name)
    if not packed.size:
        return new("af_create_handle", *dimensions(packed.shape), code)
    return new("af_create_array", C.c_void_p(packed.ctypes.data), *dimensions(packed.shape), code)
