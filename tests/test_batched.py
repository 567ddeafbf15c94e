"""Each matrix of a stack is factorized as it would be alone. Sides up to 32 are taken many at a time."""

import ctypes as C

import numpy as np
import pytest

from arrays import ARG, BATCH, FORMS, adjoint, assert_rounding, matrices, random_stack, refusal, stacked
from opinions import vouches_for

# Counts that fill neither a vector nor a group of threads. Few sizes, since each power of two compiles its own kernels.
SQUARES = [("f32", (7, 7, 23, 3)), ("c64", (32, 32, 3)), ("f32", (35, 35, 1, 2))]
STACKS = [*SQUARES, ("f32", (8, 3, 9)), ("c64", (17, 30, 2))]
UPPER, LOWER, UNIT = 32, 64, 128


def call(af, count, name, *args):
    args = [af.upload(stacked(arg)) if isinstance(arg, np.ndarray) else arg for arg in args]
    return [matrices(output) for output in af.outputs(count, name, *args)]


def assert_unitary(q):
    assert_rounding(adjoint(q) @ q, np.eye(q.shape[-1]))


def assert_solves(a, x, b):
    size = np.abs(x).max((-2, -1), keepdims=True).clip(1)
    assert_rounding(a @ x / size, b / size)


@pytest.mark.parametrize(("dtype", "shape"), STACKS, ids=str)
@vouches_for("afx_lu", "afx_lu_inplace")
def test_lu(af, dtype, shape):
    a = random_stack(shape, dtype)
    lower, upper, rows = call(af, 3, "afx_lu", a)
    assert_rounding(lower @ upper, np.take_along_axis(a, rows, -2))
    assert not np.triu(lower, 1).any() and not np.tril(upper, -1).any()
    assert np.abs(lower).max() < 1.42
    np.testing.assert_array_equal(matrices(af.new("afx_lu_inplace", both := af.upload(stacked(a)), False)), rows)
    np.testing.assert_array_equal(np.triu(matrices(both))[..., : upper.shape[-2], :], upper)


@pytest.mark.parametrize(("dtype", "shape"), STACKS, ids=str)
@vouches_for("afx_qr")
def test_qr_has_lapacks_form(af, dtype, shape):
    a = random_stack(shape, dtype)
    q, r, taus = call(af, 3, "afx_qr", a)
    assert_rounding(q @ r, a)
    assert_unitary(q)
    assert not np.tril(r, -1).any()
    assert_rounding(taus[..., 0], np.linalg.qr(a, "raw")[1], slack=10)


def assert_decomposes(af, a, scale=1):
    u, s, vt = call(af, 3, "afx_svd", a * scale)
    s, side = s / scale, s.shape[-2]
    assert_rounding(u[..., :side] @ (s * vt[..., :side, :]), a)
    assert_rounding(s[..., 0], np.linalg.svd(a, compute_uv=False), slack=4)
    assert_unitary(u)
    assert_unitary(vt)


@pytest.mark.parametrize(("dtype", "shape"), STACKS, ids=str)
@vouches_for("afx_svd")
def test_svd(af, dtype, shape):
    assert_decomposes(af, random_stack(shape, dtype))


@pytest.mark.parametrize("scale", [1, 1e-30, 1e30])
def test_svd_of_awkward_matrices(af, scale):
    a = random_stack((7, 7, 23, 3), "f32")
    a[0, 0], a[0, 1], a[0, 2] = 0, 1, np.eye(7)[::-1]
    a[1] = a[1, ..., :2] @ a[1, :, :2]
    a[2] *= np.logspace(0, -7, 7, dtype="f4")
    assert_decomposes(af, a, np.float32(scale))


@pytest.mark.parametrize("upper", [False, True])
@pytest.mark.parametrize(("dtype", "shape"), SQUARES, ids=str)
def test_cholesky_reads_one_triangle(af, dtype, shape, upper):
    a, info = random_stack(shape, dtype), C.c_int(-1)
    a = a @ adjoint(a) + np.eye(shape[0], dtype=a.dtype)
    [factor] = call(af, 1, "af_cholesky", C.byref(info), np.triu(a) if upper else np.tril(a), upper)
    assert_rounding(adjoint(factor) if upper else factor, np.linalg.cholesky(a))
    assert info.value == 0


@pytest.mark.parametrize(("dtype", "shape"), SQUARES, ids=str)
@vouches_for("afx_inverse")
def test_inverses_and_solutions(af, dtype, shape):
    a, b = random_stack(shape, dtype), random_stack((shape[0], 2, *shape[2:]), dtype, seed=1)
    assert_solves(a, *call(af, 1, "afx_inverse", a), np.eye(shape[0]))
    assert_solves(a, *call(af, 1, "af_solve", a, b, 0), b)
    assert_solves(np.triu(a), *call(af, 1, "af_solve", a, b, UPPER), b)
    assert_solves(np.tril(a, -1) + np.eye(shape[0], dtype=a.dtype), *call(af, 1, "af_solve", a, b, LOWER | UNIT), b)
    factors = af.upload(stacked(a))
    assert_solves(a, *call(af, 1, "af_solve_lu", factors, af.new("afx_lu_inplace", factors, True), b, 0), b)


@pytest.mark.parametrize(("dtype", "shape"), STACKS[-2:], ids=str)
def test_least_squares(af, dtype, shape):
    a, b = random_stack(shape, dtype), random_stack((shape[0], 2, shape[2]), dtype, seed=1)
    assert_rounding(*call(af, 1, "af_solve", a, b, 0), np.linalg.pinv(a) @ b, slack=10)


@pytest.mark.parametrize("form", FORMS)
def test_the_input_is_kept(af, form):
    a = random_stack((7, 7, 23, 3), "f32")
    given = FORMS[form](af, stacked(a))
    assert_solves(a, matrices(af.new("afx_inverse", given)), np.eye(7))
    np.testing.assert_array_equal(matrices(given), a)


@pytest.mark.parametrize("bad", [0, np.nan, np.inf])
def test_a_hopeless_matrix_spoils_no_other(af, bad):
    a, info = random_stack((7, 7, 23, 3), "f32"), C.c_int()
    a = a @ adjoint(a) + np.eye(7, dtype="f4")
    spoiled, others = a.copy(), np.arange(23) != 5
    spoiled[:, 5] = bad
    for count, name, before, after in [
        (1, "afx_inverse", [], []),
        (3, "afx_lu", [], []),
        (3, "afx_qr", [], []),
        (3, "afx_svd", [], []),
        (1, "af_cholesky", [C.byref(info)], [False]),
    ]:
        wanted, got = (call(af, count, name, *before, given, *after)[0] for given in (a, spoiled))
        np.testing.assert_array_equal(got[:, others], wanted[:, others], name)
        assert count == 3 or not np.isfinite(got[:, 5]).all()
    assert info.value == (2 if bad == np.inf else 1)


@pytest.mark.parametrize("shape", [(4, 4, 3), (4, 4, 1, 2)], ids=str)
@pytest.mark.parametrize(
    ("count", "name", "options", "code", "instead"),
    [
        (1, "af_inverse", [0], BATCH, "afx_inverse"),
        (3, "af_lu", [], BATCH, "afx_lu"),
        (1, "af_lu_inplace", [True], BATCH, "afx_lu_inplace"),
        (3, "af_qr", [], BATCH, "afx_qr"),
        (3, "af_svd", [], ARG, "afx_svd"),
        (3, "af_svd_inplace", [], ARG, "afx_svd"),
    ],
)
def test_a_refused_stack_is_told_where_to_go(af, shape, count, name, options, code, instead):
    got, message = refusal(af, call, af, count, name, random_stack(shape, "f32"), *options)
    assert got == code and f"{instead} takes a stack" in message
