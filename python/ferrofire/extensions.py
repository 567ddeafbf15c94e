"""The functions of `af/ext.h`, whose entries in the reference give their shapes and types."""

from __future__ import annotations

import ctypes as C
import os
from collections.abc import Sequence
from typing import Any, Literal, cast

from .binding import A, Array, arrays, call, dimensions, new, type_code

OPERATIONS = ("add", "multiply", "min", "max")


def c_int(name: str, value: int, kind: Any = C.c_int) -> Any:
    """ctypes would keep the low bits of a number that does not fit."""
    if kind(value).value != value:
        raise OverflowError(f"{name} is {value}, which does not fit {8 * C.sizeof(kind)} bits")
    return kind(value)


def c_text(name: str, text: bytes) -> bytes:
    if b"\0" in text:
        raise ValueError(f"{name} is {text!r}, which holds a NUL")
    return text


def accumulate_at(
    array: A, indices: A, values: A, dim: int = 0, op: Literal["add", "multiply", "min", "max"] = "add"
) -> A:
    """`array`, with each slice of `values` combined with the slice that its index names, however often that is."""
    if op not in OPERATIONS:
        raise ValueError(f"op is {op!r}, but must be one of {', '.join(OPERATIONS)}")
    return cast(
        A, new("afx_accumulate_at", array.arr, indices.arr, values.arr, c_int("dim", dim), OPERATIONS.index(op))
    )


def search_sorted(ascending: A, values: A, after_equals: bool = False) -> A:
    """For each of `values`, how many elements of `ascending` are less, or else no greater."""
    return cast(A, new("afx_search_sorted", ascending.arr, values.arr, bool(after_equals)))


def quantile(array: A, shares: float | Sequence[float], dim: int = 0) -> A:
    """The quantiles along `dim` at shares from 0 to 1, interpolated linearly."""
    each = [shares] if isinstance(shares, int | float) else list(shares)
    return cast(A, new("afx_quantile", array.arr, len(each), (C.c_double * len(each))(*each), c_int("dim", dim)))


def einsum(subscripts: str, lhs: A, rhs: A | None = None) -> A:
    """A sum of products in Einstein's notation, such as `"ijb,jkb->ikb"`."""
    text = c_text("subscripts", subscripts.encode())
    return cast(A, new("afx_einsum", text, lhs.arr, None if rhs is None else rhs.arr))


def random_integers(low: int, high: int, shape: Sequence[int], dtype: str = "int32") -> Any:
    """Uniform from `low` up to `high`, which is left out, from the default engine."""
    ends = c_int("low", low, C.c_longlong), c_int("high", high, C.c_longlong)
    return new("afx_random_integers", *ends, *dimensions(shape), type_code(dtype), None)


def random_permutation(count: int) -> Any:
    """The numbers below `count` in a random order, from the default engine."""
    return new("afx_random_permutation", c_int("count", count, C.c_longlong), None)


def sparse_matmul(lhs: A, rhs: A) -> A:
    """The product of two sparse matrices, in compressed rows."""
    return cast(A, new("afx_sparse_matmul", lhs.arr, rhs.arr))


def save_npy(path: str | os.PathLike[str], array: Array) -> None:
    """Writes a file that `numpy.load` reads."""
    call("afx_save_npy", c_text("path", os.fsencode(path)), array.arr)


def load_npy(path: str | os.PathLike[str]) -> Any:
    """Reads a file that `numpy.save` wrote."""
    return new("afx_load_npy", c_text("path", os.fsencode(path)))


def eigh(array: A) -> tuple[A, A]:
    """The ascending eigenvalues of each Hermitian matrix, and its eigenvectors as columns."""
    return cast(tuple[A, A], arrays(2, "afx_eigh", array.arr))


def eig(array: A) -> tuple[A, A]:
    """The complex eigenvalues of each square matrix, and its right eigenvectors as columns."""
    return cast(tuple[A, A], arrays(2, "afx_eig", array.arr))


def inverse(stack: A) -> A:
    """The inverse of each matrix."""
    return cast(A, new("afx_inverse", stack.arr))


def lu(stack: A) -> tuple[A, A, A]:
    """The lower triangle, the upper one and the pivots of each matrix."""
    return cast(tuple[A, A, A], arrays(3, "afx_lu", stack.arr))


def qr(stack: A) -> tuple[A, A, A]:
    """Q, R and the reflectors' scales of each matrix."""
    return cast(tuple[A, A, A], arrays(3, "afx_qr", stack.arr))


def svd(stack: A) -> tuple[A, A, A]:
    """U, the singular values and the adjoint of V of each matrix."""
    return cast(tuple[A, A, A], arrays(3, "afx_svd", stack.arr))
