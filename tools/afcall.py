"""Call any library with ArrayFire's C ABI from Python. Signatures come from abi/c-api.json."""

from __future__ import annotations

import ctypes as C
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

API = json.loads((Path(__file__).resolve().parent / "abi/c-api.json").read_text())
FUNCTIONS: dict[str, Any] = API["functions"]
TYPE_CODE: dict[str, int] = API["enums"]["af_dtype"]
TYPE_NAME = {code: name for name, code in TYPE_CODE.items()}
ERROR_NAME = {code: name for name, code in API["enums"]["af_err"].items()}
BACKENDS = {"cpu": 1, "cuda": 2, "opencl": 4}
NUMPY = {
    "f16": "f2",
    "f32": "f4",
    "f64": "f8",
    "c32": "c8",
    "c64": "c16",
    "b8": "?",
    "s8": "i1",
    "u8": "u1",
    "s16": "i2",
    "u16": "u2",
    "s32": "i4",
    "u32": "u4",
    "s64": "i8",
    "u64": "u8",
}
FROM_NUMPY = {np.dtype(code): name for name, code in NUMPY.items()}
SCALARS = {
    "int": C.c_int,
    "unsigned": C.c_uint,
    "unsigned int": C.c_uint,
    "bool": C.c_bool,
    "float": C.c_float,
    "double": C.c_double,
    "dim_t": C.c_longlong,
    "size_t": C.c_size_t,
    "long long": C.c_longlong,
    "unsigned long long": C.c_ulonglong,
    "cublasMath_t": C.c_int,
    **{name: C.c_int for name in API["enums"]},
}


class Seq(C.Structure):
    _fields_ = [("begin", C.c_double), ("end", C.c_double), ("step", C.c_double)]


class _IndexBody(C.Union):
    _fields_ = [("arr", C.c_void_p), ("seq", Seq)]


class Index(C.Structure):
    _fields_ = [("idx", _IndexBody), ("isSeq", C.c_bool), ("isBatch", C.c_bool)]


class AfError(Exception):
    def __init__(self, function: str, code: int):
        super().__init__(f"{function} returned {ERROR_NAME.get(code, code)}")
        self.code = code


def bare(c_type: str) -> str:
    """A C type without its qualifiers: 'const dim_t * const' is 'dim_t *'."""
    return " ".join(word for word in c_type.split() if word != "const")


def dims_of(values: Sequence[int]) -> Any:
    return (C.c_longlong * max(4, len(values)))(*values)


class Array:
    """Owns one handle."""

    def __init__(self, lib: Library, handle: int | None):
        self.lib, self._as_parameter_ = lib, C.c_void_p(handle)

    def __del__(self) -> None:
        self.lib.raw("af_release_array")(self._as_parameter_)

    def describe(self) -> tuple[str, list[int]]:
        code, dims = C.c_int(), [C.c_longlong() for _ in range(4)]
        self.lib.call("af_get_type", C.byref(code), self)
        self.lib.call("af_get_dims", *map(C.byref, dims), self)
        return TYPE_NAME[code.value], [d.value for d in dims]

    def host(self) -> np.ndarray:
        """The data as a four-dimensional, column-major NumPy array."""
        name, dims = self.describe()
        data = np.zeros(dims, "u1" if name == "b8" else NUMPY[name], order="F")
        if data.size:
            self.lib.call("af_get_data_ptr", data.ctypes.data, self)
        return data


class Library:
    def __init__(self, path: str, backend: str | None = None):
        self.dll = C.CDLL(path)
        self._bound: dict[str, Any] = {}
        self.called: set[str] = set()
        if backend:
            self.call("af_set_backend", BACKENDS[backend])

    def raw(self, name: str) -> Any:
        """The C function, returning its af_err."""
        self.called.add(name)
        if name not in self._bound:
            function = getattr(self.dll, name)
            # Our own functions take only pointers and flags, which ctypes passes rightly untold.
            if not name.startswith("afx_"):
                function.argtypes = [SCALARS.get(bare(t), C.c_void_p) for t, _ in FUNCTIONS[name]["params"]]
            self._bound[name] = function
        return self._bound[name]

    def call(self, name: str, *args: Any) -> None:
        if code := self.raw(name)(*args):
            raise AfError(name, code)

    def outputs(self, count: int, name: str, *args: Any) -> list[Array]:
        handles = [C.c_void_p() for _ in range(count)]
        self.call(name, *map(C.byref, handles), *args)
        return [Array(self, h.value) for h in handles]

    def new(self, name: str, *args: Any) -> Array:
        return self.outputs(1, name, *args)[0]

    def upload(self, data: np.ndarray) -> Array:
        """An array with the NumPy array's shape and elements."""
        data, code = np.asfortranarray(data), TYPE_CODE[FROM_NUMPY[data.dtype]]
        if not data.size:
            return self.new("af_create_handle", data.ndim, dims_of(data.shape), code)
        return self.new("af_create_array", data.ctypes.data, data.ndim, dims_of(data.shape), code)

    def index(self, array: Array, *ranges: tuple[float, float, float]) -> Array:
        return self.new("af_index", array, len(ranges), (Seq * 4)(*[Seq(*r) for r in ranges]))
