"""A sparse matrix behaves as the dense one that it stands for, and bad indices count for nothing."""

import ctypes as C

import numpy as np
import pytest
from scipy.sparse import csr_array

from arrays import ARG, ask, memory, refusal, sample

CSR, CSC, COO = 1, 2, 3


def holes(shape, dtype="f32", seed=0):
    """With an empty row, and one far longer than the rest."""
    values = sample(shape, dtype, seed)[:, :, 0, 0]
    kept = np.random.default_rng(seed + 50).random(shape) < 0.01
    kept[1], kept[2] = False, True
    return values * kept


def sparse(af, dense, storage=CSR):
    return af.new("af_create_sparse_array_from_dense", af.upload(dense), storage)


def dense(af, matrix):
    return af.new("af_sparse_to_dense", matrix).host()[:, :, 0, 0]


def from_parts(af, shape, values, rows, columns, storage):
    parts = np.array(values, "f4"), np.array(rows, "i4"), np.array(columns, "i4")
    return af.new("af_create_sparse_array", *shape, *map(af.upload, parts), storage)


@pytest.mark.parametrize("values", [holes((300, 700)), np.zeros((4, 5), "f4")], ids=["holes", "zeros"])
def test_conversions_keep_the_matrix(af, values):
    for first, second in [(CSR, COO), (COO, CSR)]:
        converted = af.new("af_sparse_convert_to", sparse(af, values, first), second)
        np.testing.assert_array_equal(dense(af, converted), values)
        assert ask(af, "af_sparse_get_nnz", C.c_longlong, converted) == np.count_nonzero(values)


def test_compressed_columns_can_be_read(af):
    matrix = from_parts(af, (2, 3), [1, 2, 3], [1, 0, 1], [0, 1, 1, 3], CSC)
    np.testing.assert_array_equal(dense(af, af.new("af_sparse_convert_to", matrix, CSR)), [[0, 0, 2], [1, 0, 3]])


@pytest.mark.parametrize("dtype", ["f32", "c64"])
def test_products(af, dtype):
    a = holes((300, 700), dtype)
    matrix = sparse(af, a)
    for option, seen in enumerate([a, a.T, a.T.conj()]):
        x = sample((seen.shape[1], 3), dtype)[:, :, 0, 0]
        got = af.new("af_matmul", matrix, af.upload(x), option, 0).host()[:, :, 0, 0]
        np.testing.assert_allclose(got, seen @ x, atol=1e-4)


@pytest.mark.parametrize("width", [1, 21])
def test_products_with_rows_of_every_length(af, width):
    rng, columns = np.random.default_rng(0), 30_000
    lengths = rng.permutation([0] * 40 + [1] * 300 + [2**n + n for n in range(15)] + [columns, 2048, 4096])
    indices = np.concatenate([np.sort(rng.choice(columns, length, replace=False)) for length in lengths])
    parts, shape = (sample((len(indices),)).ravel(), indices, np.r_[0, lengths.cumsum()]), (len(lengths), columns)
    matrix, x = from_parts(af, shape, parts[0], parts[2], indices, CSR), sample((columns, width))[:, :, 0, 0]
    got = af.new("af_matmul", matrix, af.upload(x), 0, 0).host()[:, :, 0, 0]
    np.testing.assert_allclose(got, csr_array(parts, shape) @ x.astype("f8"), atol=1e-3)


def test_a_transposed_product_sees_changed_parts(af):
    matrix, ones = from_parts(af, (2, 2), [1, 2], [0, 1, 2], [0, 1], CSR), af.upload(np.ones(2, "f4"))
    assert af.new("af_matmul", matrix, ones, 1, 0).host().ravel().tolist() == [1, 2]
    af.call("af_write_array", af.new("af_sparse_get_col_idx", matrix), (C.c_int * 2)(1, 0), 8, 1)
    assert af.new("af_matmul", matrix, ones, 1, 0).host().ravel().tolist() == [2, 1]
    af.call("af_write_array", af.new("af_sparse_get_values", matrix), (C.c_float * 2)(5, 7), 8, 1)
    assert af.new("af_matmul", matrix, ones, 1, 0).host().ravel().tolist() == [7, 5]


def test_arithmetic(af):
    a, b, full = holes((300, 700)), holes((300, 700), seed=1), sample((300, 700), seed=2)[:, :, 0, 0]
    np.testing.assert_array_equal(dense(af, af.new("af_sub", sparse(af, a), sparse(af, b), False)), a - b)
    np.testing.assert_array_equal(dense(af, af.new("af_mul", af.upload(full), sparse(af, a, COO), False)), a * full)
    np.testing.assert_array_equal(af.new("af_sub", sparse(af, a), af.upload(full), False).host()[:, :, 0, 0], a - full)


def test_entries_outside_the_matrix_count_for_nothing(af):
    matrix = from_parts(af, (2, 2), [1, 2, 3, 4], [0, 2, 4], [0, 2**31 - 1, -7, 1], CSR)
    wanted, identity = np.diag([1, 4]), af.upload(np.eye(2, dtype="f4"))
    np.testing.assert_array_equal(dense(af, matrix), wanted)
    np.testing.assert_array_equal(dense(af, af.new("af_add", matrix, matrix, False)), 2 * wanted)
    for option in (0, 1):
        np.testing.assert_array_equal(af.new("af_matmul", matrix, identity, option, 0).host()[:, :, 0, 0], wanted)
    wild = from_parts(af, (2, 2), [1, 2], [-5, 2**31 - 1, 1], [0, 1], CSR)
    assert np.isfinite(af.new("af_matmul", wild, identity, 0, 0).host()).all()


def test_a_sparse_handle(af):
    before = memory(af)[3]
    matrix = sparse(af, np.diag([1.5, 2]))
    assert af.new("af_cast", af.new("af_copy_array", matrix), 0).describe() == ("f32", [2, 2, 1, 1])
    assert refusal(af, af.new, "af_sin", matrix) == (ARG, "af_sin: in is a sparse matrix, but must be a dense array")
    text = ask(af, "af_array_to_string", C.c_char_p, b"m", matrix, 1, True)
    assert text.startswith(b"m\nStorage Format : AF_STORAGE_CSR\n[2 2 1 1]\nm: Values\n[2 1 1 1]\n    1.5 \n")
    del matrix
    assert memory(af)[3] == before
