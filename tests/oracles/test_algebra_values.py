"""Dense and sparse matrices."""

import ctypes as C

import numpy as np
import pytest
from scipy import linalg, sparse

from afcall import TYPE_CODE
from arrays import ask, sample
from opinions import FLOATS, KINDS, agree, awkward, number, opinion, wide

SIDES = [(1, 1), (1, 4), (6, 1), (5, 5), (9, 4), (4, 9), (40, 40)]
SCALES = [1, 1e15, 1e-15]
CSR, CSC, COO = 1, 2, 3


def matrix(shape, dtype, scale=1, seed=0):
    """Well conditioned."""
    data = sample(shape, dtype, seed)[..., 0, 0]
    return ((data + 3 * max(shape) ** 0.5 * np.eye(*shape)) * (scale if dtype != "f16" else 1)).astype(data.dtype)


def double(data):
    data = data.host()[..., 0, 0] if hasattr(data, "host") else data
    return data.astype("c16" if np.iscomplexobj(data) else "f8")


def near(got, wanted, like):
    agree(double(got), wanted, 40 + 4 * len(wanted), abs(wanted).max(initial=0), like.dtype)


@opinion(
    "matmul gemm", dtype=[*FLOATS, "s8"], sides=[(1, 1, 1), (7, 1, 3), (1, 9, 1), (3, 0, 2), (20, 33, 5)], turn=range(3)
)
def test_products(af, name, dtype, sides, turn):
    a, b = sample(sides[:2], dtype)[..., 0, 0], sample(sides[1:], dtype, 1)[..., 0, 0]
    left, wanted = af.upload([a, a.T, a.T.conj()][turn]), double(a) @ double(b)
    if name == "af_matmul":
        got = af.new(name, left, af.upload(b), turn, 0)
    else:
        got = af.upload(old := sample(wanted.shape, dtype.replace("s8", "f32"), 2))
        alpha, beta = np.array([2], old.dtype), np.array([-1], old.dtype)
        af.call(name, C.byref(got._as_parameter_), turn, 0, alpha.ctypes.data, left, af.upload(b), beta.ctypes.data)
        wanted = 2 * wanted - old[..., 0, 0]
    agree(got, wanted[..., None, None], 8, sides[1] + 1)


@opinion("dot dot_all", dtype=FLOATS, count=[1, 300], kind=KINDS, conjugate=[0, 4])
def test_dot_products(af, name, dtype, count, kind, conjugate):
    has_room = name == "af_dot_all" and dtype[1:] != "64"
    a, b = (awkward((count,), dtype, kind if has_room or kind != "huge" else "plain", seed) for seed in range(2))
    terms = (wide(a).conj() if conjugate else wide(a)) * wide(b)
    arguments = af.upload(a), af.upload(b), conjugate, 0
    got = number(af, name, *arguments) if name == "af_dot_all" else af.new(name, *arguments).host()[0, 0, 0, 0]
    if dtype[0] != "c" or kind != "special":
        agree(got, terms.sum(), 300, abs(terms).sum(), a.dtype)


@opinion("lu lu_inplace", dtype=FLOATS, shape=SIDES, scale=SCALES)
def test_lu(af, name, dtype, shape, scale):
    a, side = matrix(shape, dtype, scale)[::-1], min(shape)
    if name == "af_lu":
        *factors, rows = af.outputs(3, name, af.upload(a))
        lower, upper = map(double, factors)
    else:
        rows = af.new(name, both := af.upload(a), False)
        lower, upper = np.tril(double(both), -1)[:, :side] + np.eye(shape[0], side), np.triu(double(both))[:side]
    assert (np.triu(lower) == np.eye(*lower.shape)).all() and not np.tril(upper, -1).any() and abs(lower).max() < 1.5
    near(lower @ upper, double(a)[rows.host().ravel()], a)


@opinion("qr qr_inplace", dtype=FLOATS, shape=SIDES, scale=SCALES)
def test_qr(af, name, dtype, shape, scale):
    a = matrix(shape, dtype, scale)
    if name == "af_qr":
        q, r, _ = map(double, af.outputs(3, name, af.upload(a)))
    else:
        taus, q = double(af.new(name, packed := af.upload(a))).ravel(), np.eye(shape[0])
        for tau, v in zip(taus, (np.tril(double(packed), -1) + np.eye(*shape)).T):
            q = q - tau * np.outer(q @ v, v.conj())
        r = np.triu(double(packed))
    near(q @ np.triu(r), double(a), a), near(q.conj().T @ q, np.eye(shape[0]), a)


@opinion("svd svd_inplace", dtype=FLOATS, shape=SIDES, scale=[*SCALES, 1e30, 1e-30])
def test_svd(af, name, dtype, shape, scale):
    a, side = matrix(shape, dtype, scale), min(shape)
    u, values, vt = map(double, af.outputs(3, name, af.upload(a)))
    near(values.ravel(), linalg.svdvals(double(a)), a), near(u[:, :side] * values.ravel() @ vt[:side], double(a), a)
    near(u.conj().T @ u, np.eye(shape[0]), a), near(vt.conj().T @ vt, np.eye(shape[1]), a)


@opinion("cholesky cholesky_inplace", dtype=FLOATS, side=[1, 5, 40], scale=SCALES, upper=[0, 1])
def test_cholesky(af, name, dtype, side, scale, upper):
    root, info = matrix((side, side), dtype), C.c_int(-1)
    a = (double(root) @ double(root).conj().T * (scale if dtype != "f16" else 1)).astype(root.dtype)
    if name == "af_cholesky":
        got = af.new(name, C.byref(info), af.upload(a), upper)
    else:
        af.call(name, C.byref(info), got := af.upload(a), upper)
    assert info.value == 0
    near((np.triu if upper else np.tril)(double(got)), linalg.cholesky(double(a), not upper), a)


@opinion("solve solve_lu inverse pinverse", dtype=FLOATS, shape=SIDES, scale=[*SCALES, 1e30, 1e-30])
def test_solutions(af, name, dtype, shape, scale):
    a, b = matrix(shape, dtype, scale), matrix((shape[0], 2), dtype, seed=1)
    x, wanted = af.upload(a), np.linalg.pinv(double(a))
    if name == "af_solve":
        near(af.new(name, x, af.upload(b), 0), wanted @ b, a)
    elif name == "af_solve_lu":
        near(af.new(name, x, af.new("af_lu_inplace", x, True), af.upload(b), 0), wanted @ b, a)
    else:
        near(af.new(name, x, *[1e-6] * (name == "af_pinverse"), 0), wanted, a)


@opinion("det", dtype=FLOATS, side=[1, 4, 9], scale=SCALES)
def test_determinants(af, name, dtype, side, scale):
    a = matrix((side, side), dtype, scale)[::-1]
    agree(number(af, name, af.upload(a)), np.linalg.det(double(a) / scale) * wide(scale) ** side, 64, like=a.dtype)


def test_a_determinant_overflows_only_if_it_is_so_large(af):
    assert number(af, "af_det", af.upload(np.diag([2.0**900, 2.0**900, 2.0**-900, -(2.0**-901)]))) == -0.5


@opinion("rank", dtype=FLOATS, shape=[*SIDES, (300, 200)], scale=[1, 100, 2.0**40], rank=[0, 1, 2, 4])
def test_rank(af, name, dtype, shape, scale, rank):
    a = sample((shape[0], rank), "s8")[..., 0, 0].astype("f8") @ sample((rank, shape[1]), "s8", 1)[..., 0, 0]
    x = af.upload((a * scale).astype(sample((1,), dtype).dtype))
    assert ask(af, name, C.c_uint, x, 1e-5) == np.linalg.matrix_rank(a)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_a_small_row_counts_beside_a_large_one(af, dtype):
    assert ask(af, "af_rank", C.c_uint, af.upload(np.diag([1e20, 1, 1e-9]).astype(dtype)), 1e-5) == 2


NORMS = {
    0: lambda x: x.sum(),
    1: lambda x: x.max(),
    2: lambda x: np.sqrt((x**2).sum()),
    3: lambda x: (x**9).sum() ** (1 / wide(9)),
    4: lambda x: x.sum(0).max(),
    5: lambda x: x.sum(1).max(),
    7: lambda x: ((x**9).sum(0) ** (1 / wide(3))).sum() ** (1 / wide(3)),
}


@opinion("norm", dtype=FLOATS, shape=SIDES[:5], kind=[*KINDS, "small"], norm=NORMS)
def test_norms(af, name, dtype, shape, kind, norm):
    a = sample(shape, dtype) * 2e-5 if kind == "small" else awkward(shape, dtype, kind)
    wanted = np.nan if np.isnan(a).any() else NORMS[norm](abs(wide(a)))
    agree(ask(af, name, C.c_double, af.upload(a), norm, 9, 3), wanted, 64, like=a.dtype)


def entries(shape, dtype, count):
    """In no order, and some in one place."""
    rng = np.random.default_rng(count)
    places = tuple(rng.integers(0, side, count, "i4") for side in shape)
    return sparse.coo_array((sample((count,), dtype).ravel(), places), shape)


def parts_of(matrix, storage):
    if storage == COO:
        return matrix.data, matrix.row, matrix.col
    lines, within = (matrix.row, matrix.col) if storage == CSR else (matrix.col, matrix.row)
    order = np.argsort(lines, kind="stable")
    starts = np.searchsorted(lines[order], range(matrix.shape[storage == CSC] + 1)).astype("i4")
    return matrix.data[order], *[starts, within[order]][:: 1 if storage == CSR else -1]


SPARSE = "create_sparse_array create_sparse_array_from_ptr create_sparse_array_from_dense sparse_convert_to"
SPARSE += " sparse_to_dense sparse_get_info sparse_get_values sparse_get_row_idx sparse_get_col_idx sparse_get_nnz"


@opinion(SPARSE + " sparse_get_storage", dtype=FLOATS[1:], shape=SIDES[:6], count=[1, 25], storage=[CSR, CSC, COO])
def test_sparse_matrices(af, name, dtype, shape, count, storage):
    given = entries(shape, dtype, count)
    parts, wanted = parts_of(given, storage), given.toarray()
    if name.endswith("ptr"):
        x = af.new(name, *shape, count, *[part.ctypes.data for part in parts], TYPE_CODE[dtype], storage, 1)
    elif name.endswith("from_dense"):
        x = af.new(name, af.upload(wanted), storage)
    else:
        x = af.new("af_create_sparse_array", *shape, *map(af.upload, parts), storage)
    if name.endswith("convert_to"):
        x = af.new(name, x, COO if storage == CSR else CSR)
    agree(af.new("af_sparse_to_dense", x), wanted[..., None, None], 16, 4)

    storage = ask(af, "af_sparse_get_storage", C.c_int, x)
    getters = [af.new(f"af_sparse_get_{part}", x) for part in ("values", "row_idx", "col_idx")]
    got = af.outputs(3, name, C.byref(C.c_int()), x) if name.endswith("info") else getters
    values, rows, columns = (part.host().ravel() for part in got)
    kind, indices = {CSR: (sparse.csr_array, (columns, rows)), CSC: (sparse.csc_array, (rows, columns))}.get(
        storage, (sparse.coo_array, ((rows, columns),))
    )
    agree(kind((values, *indices), shape).toarray(), wanted, 16, 4)
    assert ask(af, "af_sparse_get_nnz", C.c_longlong, x) == len(values)


@opinion("add sub mul matmul", dtype=FLOATS[1:], shape=SIDES[1:6], is_dense=[0, 1])
def test_sparse_arithmetic(af, name, dtype, shape, is_dense):
    a, b = entries(shape, dtype, 25), entries(shape[:: -1 if name == "af_matmul" else 1], dtype, 9)
    x, y = (af.new("af_create_sparse_array", *m.shape, *map(af.upload, parts_of(m, CSR)), CSR) for m in (a, b))
    got = af.new(name, x, af.upload(b.toarray()) if is_dense else y, *[0] * (1 + (name == "af_matmul")))
    got = af.new("af_sparse_to_dense", got) if ask(af, "af_is_sparse", C.c_bool, got) else got
    combine = {"af_add": np.add, "af_sub": np.subtract, "af_mul": np.multiply, "af_matmul": np.matmul}[name]
    agree(got, combine(double(a.toarray()), b.toarray())[..., None, None], 32, 8)
