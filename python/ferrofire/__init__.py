"""Ferrofire's libraries, and its extensions for the arrays of `arrayfire` or `arrayfire-py`.

Importing it loads nothing. Each function works on the library that the installed binding has loaded.
"""

from .binding import PREFIX, Array, Error
from .extensions import (
    accumulate_at,
    eig,
    eigh,
    einsum,
    inverse,
    load_npy,
    lu,
    qr,
    quantile,
    random_integers,
    random_permutation,
    save_npy,
    search_sorted,
    sparse_matmul,
    svd,
)
from .sharing import from_dlpack, from_numpy, to_dlpack, to_numpy

__all__ = [
    "PREFIX",
    "Array",
    "Error",
    "accumulate_at",
    "eig",
    "eigh",
    "einsum",
    "from_dlpack",
    "from_numpy",
    "inverse",
    "load_npy",
    "lu",
    "qr",
    "quantile",
    "random_integers",
    "random_permutation",
    "save_npy",
    "search_sorted",
    "sparse_matmul",
    "svd",
    "to_dlpack",
    "to_numpy",
]
