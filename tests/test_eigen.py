"""Eigenpairs have residuals at rounding level, and NumPy's values."""

import ctypes as C

import numpy as np
import pytest

from afcall import AfError, Array
from arrays import ARG, SIZE, TYPE, adjoint, assert_rounding, is_pocl, matrices, random_stack, refusal, stacked
from opinions import vouches_for

STACKS = [("f32", (1, 1)), ("f32", (150, 150)), ("c64", (40, 40, 2)), ("f32", (6, 6, 37, 2)), ("c64", (8, 8, 5))]
STACKS += [("f64", (33, 33)), ("c32", (9, 9)), ("f64", (32, 32, 2))]
AWKWARD = {
    "zero": np.zeros((6, 6)),
    "identity": np.eye(6),
    "ones": np.ones((6, 6)),
    "opposite values": np.eye(6)[::-1],
    "graded": np.diag(np.logspace(0, -20, 6)),
}
UNSYMMETRIC = {"cycle": np.roll(np.eye(6), 1, 0), "defective": np.eye(6) + np.eye(6, k=1), "nilpotent": np.eye(6, k=1)}


def eigen(af, name, array, count=2):
    handles = [C.c_void_p(), C.c_void_p()]
    if code := af.raw(name)(C.byref(handles[0]), C.byref(handles[1]) if count == 2 else None, array):
        assert not any(handles)
        raise AfError(name, code)
    return [matrices(Array(af, handle.value)) for handle in handles[:count]]


def assert_hermitian_pairs(af, a, scale=1):
    unread = np.triu(np.full(a.shape[-2:], np.nan, a.dtype), 1)
    given = af.upload(stacked(np.tril(a * scale) + unread))
    values, vectors = eigen(af, "afx_eigh", given)
    assert values.dtype == a.real.dtype and vectors.dtype == a.dtype
    assert_rounding(a @ vectors, vectors * adjoint(values / scale))
    assert_rounding(adjoint(vectors) @ vectors, np.eye(a.shape[-1]))
    for found in (values, *eigen(af, "afx_eigh", given, 1)):
        assert_rounding(found / scale, np.linalg.eigvalsh(a)[..., None])


def assert_general_pairs(af, a, scale=1):
    given = af.upload(stacked(a * scale))
    values, vectors = eigen(af, "afx_eig", given)
    assert values.dtype == vectors.dtype == np.result_type(a, "c8")
    assert_rounding(a @ vectors, vectors * (values / scale).swapaxes(-1, -2))
    assert_rounding(np.linalg.norm(vectors, axis=-2, keepdims=True), 1)
    for found in (values, *eigen(af, "afx_eig", given, 1)):
        distances = np.abs(found / scale - np.linalg.eigvals(a)[..., None, :])
        for axis in (-1, -2):
            assert_rounding(distances.min(axis, keepdims=True), 0, slack=20)


@pytest.mark.parametrize(("dtype", "shape"), STACKS, ids=str)
@vouches_for("afx_eigh")
def test_hermitian(af, dtype, shape):
    if is_pocl(af) and dtype != "f32" and shape[2:] and shape[0] <= 32:
        pytest.skip("PoCL compiles slowly")
    a = random_stack(shape, dtype)
    assert_hermitian_pairs(af, a + adjoint(a))


@pytest.mark.parametrize(("dtype", "shape"), STACKS, ids=str)
@vouches_for("afx_eig")
def test_general(af, dtype, shape):
    assert_general_pairs(af, random_stack(shape, dtype))


@pytest.mark.parametrize("count", [1, 37])
@pytest.mark.parametrize("name", AWKWARD | UNSYMMETRIC)
def test_awkward_matrices(af, name, count):
    a = np.tile((AWKWARD | UNSYMMETRIC)[name].astype("f4"), (1, count, 1, 1))
    assert_general_pairs(af, a)
    assert_hermitian_pairs(af, a + adjoint(a))


@pytest.mark.parametrize("dtype", ["f4", "c16"])
def test_a_long_jordan_block(af, dtype):
    assert_general_pairs(af, np.array([[np.eye(60) + np.eye(60, k=1), np.diag(np.arange(60) / 60)]], dtype))


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_extreme_scales(af, scale):
    a = random_stack((6, 6), "f32")
    assert_general_pairs(af, a, np.float32(scale))
    assert_hermitian_pairs(af, a + adjoint(a), np.float32(scale))


@pytest.mark.parametrize("name", ["afx_eigh", "afx_eig"])
def test_bad_matrices_are_refused(af, name):
    for matrix, code, words in [
        (np.ones((3, 4), "f4"), SIZE, "square"),
        (np.ones((3, 3), "i4"), ARG, "s32"),
        (np.ones((3, 3), "f2"), TYPE, "f16"),
        (np.array([[1, 0], [np.nan, 1]], "f4"), ARG, "finite"),
        (np.array([[1, 0], [0, np.inf]], "f4"), ARG, "finite"),
    ]:
        got, message = refusal(af, eigen, af, name, af.upload(matrix))
        assert got == code and words in message
    assert getattr(af.dll, name)(None, None, af.upload(np.eye(2, dtype="f4"))) == ARG
    assert all(part.size == 0 for part in eigen(af, name, af.upload(np.zeros((0, 0), "f4"))))
