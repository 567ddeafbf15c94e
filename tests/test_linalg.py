"""Products agree with NumPy's, and factors multiply back to their matrix."""

import ctypes as C

import numpy as np
import pytest

from afcall import NUMPY
from arrays import (
    SPAN,
    adjoint,
    as_view,
    ask,
    assert_rounding,
    is_pocl,
    matrices,
    random_stack,
    refusal,
    sample,
    stacked,
)

TRANSFORMS = {0: lambda x: x, 1: lambda x: x.swapaxes(0, 1), 2: lambda x: x.swapaxes(0, 1).conj()}
SHAPES = [(1, 1), (7, 7), (40, 13), (13, 40), (150, 131), (700, 19), (35, 290)]
FLOATS = ["f32", "c64"]


def matrix(shape, dtype, seed=0):
    return sample(shape, dtype, seed)[:, :, 0, 0]


def host(*arrays):
    return [array.host()[:, :, 0, 0] for array in arrays]


def assert_near(got, wanted, slack=1):
    rounding = np.finfo(got.dtype).eps * 8 * max(got.shape) * max(1, np.abs(wanted).max())
    np.testing.assert_allclose(got, wanted, rtol=0, atol=rounding * slack)


def product(a, b):
    return np.einsum("ik...,kj...->ij...", a.astype("c16"), b.astype("c16"), optimize=True)


@pytest.mark.parametrize("dtype", ["f16", "f32", "c64"])
@pytest.mark.parametrize(
    ("m", "n", "k", "left", "right"),
    [
        (3, 5, 2, 0, 0),
        (2, 40, 4, 2, 2),
        (1, 1, 37, 2, 0),
        (1, 1, 5, 0, 2),
        (1, 70, 33, 2, 0),
        (67, 1, 129, 0, 1),
        (259, 131, 75, 1, 2),
        (3, 60_000, 3, 2, 0),
        (430, 410, 1, 0, 2),
        (401, 330, 301, 2, 1),
    ],
)
def test_products_of_views(af, dtype, m, n, k, left, right):
    if m > 400 and is_pocl(af):
        pytest.skip("this size is for cuBLAS, and slow on PoCL")
    a, b = sample((m, k, 2, 3), dtype), sample((k, n, 1, 3), dtype, seed=1)
    got = af.new("af_matmul", as_view(af, TRANSFORMS[left](a)), as_view(af, TRANSFORMS[right](b)), left, right).host()
    np.testing.assert_allclose(got, product(a, b), rtol=0, atol=np.finfo(got.dtype).eps * 4 * k)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(("m", "n", "left"), [(1, 1, 0), (37, 1, 0), (37, 2, 2), (3, 50, 0), (20, 33, 2)])
def test_products_of_many_terms(af, dtype, m, n, left):
    a, b = sample((m, 9001, 2), dtype), sample((9001, n, 2), dtype, seed=1)
    got = af.new("af_matmul", af.upload(TRANSFORMS[left](a)), af.upload(b), left, 0).host()
    np.testing.assert_allclose(got, product(a, b), rtol=0, atol=np.finfo(got.dtype).eps * 9001)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(("m", "n", "left", "right"), [(1, 30, 0, 0), (37, 5, 2, 0), (20, 33, 0, 1)])
def test_a_small_result_of_many_terms_is_scaled_into_a_view(af, dtype, m, n, left, right):
    a, b, c = sample((m, 70_001), dtype), sample((70_001, n), dtype, seed=1), sample((m, n), dtype, seed=2)
    (alpha, beta), target = np.array([[0.5], [-3]], a.dtype), as_view(af, c)
    factors = [as_view(af, TRANSFORMS[transform](x)) for x, transform in ((a, left), (b, right))]
    af.call("af_gemm", C.byref(target._as_parameter_), left, right, alpha.ctypes.data, *factors, beta.ctypes.data)
    np.testing.assert_allclose(target.host(), product(a, b) / 2 - 3 * c, rtol=0, atol=np.finfo(a.dtype).eps * 70_001)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("shape", [(60, 60), (90, 35), (35, 90)], ids=str)
def test_rank_on_both_sides_of_the_tolerance(af, dtype, shape):
    u, _, vt = np.linalg.svd(matrix(shape, dtype).astype("c16" if dtype == "c64" else "f8"), full_matrices=False)
    for least, lost in [(1, 0), (1.1e-2, 0), (0.9e-2, 1), (0, 1)]:
        a = (u * np.r_[np.ones(min(shape) - 1), least] @ vt).astype(NUMPY[dtype])
        assert ask(af, "af_rank", C.c_uint, af.upload(a), 1e-2) == min(shape) - lost


@pytest.mark.parametrize("dtype", ["f32", "f64"])
@pytest.mark.parametrize("left", [0, 1])
@pytest.mark.parametrize("shape", [(64, 2), (70, 1301), (9001, 67)], ids=str)
def test_a_matrix_times_a_vector(af, dtype, left, shape):
    a, x = sample(shape, dtype), sample((shape[1 - left],), dtype, seed=1)
    got = af.new("af_matmul", as_view(af, a), as_view(af, x), left, 0).host()
    np.testing.assert_allclose(got, product(TRANSFORMS[left](a), x), rtol=0, atol=np.finfo(got.dtype).eps * 4 * len(x))


def test_a_product_that_fills_the_largest_tiles(af):
    a, b = matrix((1700, 37), "f32"), matrix((37, 1500), "f32", 1)
    np.testing.assert_allclose(*host(af.new("af_matmul", af.upload(a), af.upload(b), 0, 0)), a @ b, atol=1e-5)


def test_gemm_accumulates_through_a_view(af):
    a, b, c = matrix((20, 9), "f32"), matrix((9, 30), "f32", 1), matrix((25, 30), "f32", 2)
    parent = af.upload(c)
    part = af.index(parent, (2, 21, 1), SPAN)
    alpha, beta = C.byref(C.c_float(2)), C.byref(C.c_float(-3))
    af.call("af_gemm", C.byref(part._as_parameter_), 0, 0, alpha, af.upload(a), af.upload(b), beta)
    c[2:22] = 2 * a @ b - 3 * c[2:22]
    assert_near(*host(parent), c)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_factors_multiply_back(af, shape, dtype):
    a, side = matrix(shape, dtype), min(shape)
    lower, upper, rows = host(*af.outputs(3, "af_lu", af.upload(a)))
    assert_near(lower @ upper, a[rows[:, 0]])
    assert not np.triu(lower, 1).any() and not np.tril(upper, -1).any()

    q, r, _ = host(*af.outputs(3, "af_qr", af.upload(a)))
    assert_near(q @ r, a)
    assert not np.tril(r, -1).any()

    af.upload(np.full((shape[0], shape[0]), np.nan, a.dtype))  # Dirties the pooled memory that `u` will get.
    u, s, vt = host(*af.outputs(3, "af_svd", af.upload(a)))
    assert_near(u[:, :side] * s.T @ vt[:side], a)
    for unitary in (q, u, vt):
        assert_near(unitary @ unitary.conj().T, np.eye(len(unitary)))

    positive = a @ a.conj().T + np.eye(shape[0], dtype=a.dtype)
    info = C.c_int(-1)
    [factor] = host(af.new("af_cholesky", C.byref(info), af.upload(positive), False))
    assert_near(factor @ factor.conj().T, positive)
    assert info.value == 0


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_solutions_are_the_shortest_least_squares(af, shape, dtype):
    a, b = matrix(shape, dtype), matrix((shape[0], 3), dtype, 1)
    inverse = np.linalg.pinv(a.astype("c16"))
    assert_near(*host(af.new("af_solve", af.upload(a), af.upload(b), 0)), inverse @ b, slack=10)
    assert_near(*host(af.new("af_pinverse", af.upload(a), 1e-7, 0)), inverse, slack=10)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("side", [33, 165])
def test_stacks_of_large_matrices(af, side, dtype):
    a, b = random_stack((side, side, 3), dtype), random_stack((side, 5, 3), dtype, 1)
    positive = a @ adjoint(a) / side + np.eye(side, dtype=a.dtype)
    upload = [af.upload(stacked(each)) for each in (a, b, positive)]
    x = matrices(af.new("af_solve", *upload[:2], 0))
    assert_rounding(a @ x, b, slack=np.abs(x).max())
    q, r, _ = map(matrices, af.outputs(3, "afx_qr", upload[0]))
    assert_rounding(q @ r, a)
    factor = matrices(af.new("af_cholesky", C.byref(C.c_int()), upload[2], True))
    assert_rounding(adjoint(factor) @ factor, positive)


@pytest.mark.parametrize("failure", [1, 32, 33, 90])
def test_cholesky_names_the_first_minor_that_fails(af, failure):
    a, info = np.eye(100, dtype="f4"), C.c_int()
    a[failure - 1, failure - 1] = a[95, 95] = -1
    af.new("af_cholesky", C.byref(info), af.upload(a), False)
    assert info.value == failure


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_reflectors_survive_extreme_scales(af, scale):
    a = matrix((300, 20), "f32")
    a[:, 7] = 0
    q, r, _ = host(*af.outputs(3, "af_qr", af.upload(a * np.float32(scale))))
    assert_near(q @ (r / np.float32(scale)), a)
    assert_near(q @ q.T, np.eye(300))


def test_rank_counts_singular_values(af):
    low = matrix((30, 4), "f64") @ matrix((4, 20), "f64", 1)
    assert ask(af, "af_rank", C.c_uint, af.upload(low), 1e-5) == 4


@pytest.mark.parametrize("bad", [0, np.nan, np.inf])
def test_hopeless_matrices_return(af, bad):
    a = af.upload(np.full((40, 40), bad, NUMPY["f32"]))
    assert not np.isfinite(af.new("af_inverse", a, 0).host()).all()
    values = af.outputs(3, "af_svd", a)[1].host()
    assert np.isnan(values).all() if bad else not values.any()
    assert af.outputs(3, "af_qr", a)[0].host().shape == (40, 40, 1, 1)
    info = C.c_int()
    factor = af.new("af_cholesky", C.byref(info), a, True).host()
    assert info.value > 0 or not np.isfinite(factor).all()


def test_norms_survive_extreme_scales(af):
    for scale in (1e-30, 1e30):
        vector = af.upload(np.array([3, 4], "f4") * np.float32(scale))
        assert ask(af, "af_norm", C.c_double, vector, 2, 0, 0) == pytest.approx(5 * scale, rel=1e-6, abs=0)


def test_the_spectral_norm_is_refused_as_in_arrayfire(af):
    code, message = refusal(af, ask, af, "af_norm", C.c_double, af.upload(sample((7, 5))), 6, 0, 0)
    assert code == 301 and "af_svd" in message
