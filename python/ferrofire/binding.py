"""Calls the C functions with the arrays of whichever binding is installed. Both are imported as `arrayfire`."""

from __future__ import annotations

import ctypes as C
import importlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar

PREFIX = Path(__file__).resolve().parent
"""The folder that holds `lib`, `include` and `share`: what `CMAKE_PREFIX_PATH` and `AF_PATH` take."""

# NumPy's names for the values of af_dtype.
DTYPES = (
    *("float32", "complex64", "float64", "complex128", "bool", "int32", "uint32"),
    *("uint8", "int64", "uint64", "int16", "uint16", "float16", "int8"),
)


class Array(Protocol):
    """An `arrayfire.Array` of either binding."""

    @property
    def arr(self) -> Any: ...


A = TypeVar("A", bound=Array)


class Error(RuntimeError):
    """A refusal by the library, with its `af_err` as `code`."""

    def __init__(self, code: int, message: str):
        super().__init__(message)
        self.code = code


def binding() -> Any:
    module = importlib.import_module("arrayfire")
    # With no binding, the name is only the folder in which one would find our library.
    if not hasattr(module, "Array"):
        raise ImportError("no binding is installed: pip install arrayfire, or pip install arrayfire-py")
    return module


def is_wrapped() -> bool:
    """Whether the binding is arrayfire-py, which stands on arrayfire-binary-python-wrapper."""
    return hasattr(binding().Array, "from_afarray")


def library() -> Any:
    if is_wrapped():
        return importlib.import_module("arrayfire_wrapper._backend").get_backend().clib
    return binding().backend.get()


def call_in(loaded: Any, name: str, *arguments: Any) -> None:
    if not hasattr(loaded, name):
        raise ImportError(f"{loaded._name} has no {name}, so it is not Ferrofire's: set AF_PATH to {PREFIX}")
    if code := getattr(loaded, name)(*arguments):
        loaded.af_get_last_error(C.byref(message := C.c_char_p()), None)
        text = (message.value or b"").decode()
        loaded.af_free_host(message)
        raise Error(code, text)


def call(name: str, *arguments: Any) -> None:
    call_in(library(), name, *arguments)


def ask(name: str, answer: Any, *arguments: Any) -> Any:
    call(name, C.byref(answer), *arguments)
    return answer.value


def adopt(handle: C.c_void_p) -> Any:
    if is_wrapped():
        return binding().Array.from_afarray(importlib.import_module("arrayfire_wrapper.defines").AFArray(handle.value))
    array = binding().Array()
    array.arr = handle
    return array


def arrays(count: int, name: str, *arguments: Any) -> Any:
    handles = [C.c_void_p() for _ in range(count)]
    call(name, *map(C.byref, handles), *arguments)
    return tuple(map(adopt, handles))


def new(name: str, *arguments: Any) -> Any:
    return arrays(1, name, *arguments)[0]


def dimensions(shape: Sequence[int]) -> tuple[int, Any]:
    if len(shape) > 4:
        raise ValueError(f"the shape is {tuple(shape)}, but an array has at most four dimensions")
    return max(len(shape), 1), (C.c_longlong * 4)(*(shape or [1]))


def type_code(dtype: str) -> int:
    if dtype not in DTYPES:
        raise TypeError(f"the type is {dtype}, but must be one of {', '.join(DTYPES)}")
    return DTYPES.index(dtype)
