"""Interpolation agrees with its kernels' formulas."""

import ctypes as C

import numpy as np
import pytest

from arrays import ARG, SPAN, refusal, sample

NEAREST, LINEAR, CUBIC, LOWER, COSINE, SPLINE = 0, 1, 3, 4, 5, 8


def keys(a):
    return lambda d: np.where(
        abs(d) < 1,
        np.polyval([a + 2, -a - 3, 0, 1], abs(d)),
        np.polyval([a, -5 * a, 8 * a, -4 * a], abs(d)) * (abs(d) < 2),
    )


# The weight of a sample that lies a distance before the position.
KERNELS = {
    NEAREST: lambda d: (d >= -0.5) & (d < 0.5),
    LOWER: lambda d: (d >= 0) & (d < 1),
    LINEAR: lambda d: np.maximum(1 - abs(d), 0),
    COSINE: lambda d: (1 + np.cos(np.pi * d)) / 2 * (abs(d) < 1),
    CUBIC: keys(-1),
    SPLINE: keys(-0.5),
}


def weights(method, positions, length):
    """One row for each position. The first and last samples repeat beyond the ends."""
    around = np.arange(-2, length + 2)
    return KERNELS[method](positions[:, None] - around) @ np.eye(length)[around.clip(0, length - 1)]


@pytest.mark.parametrize("method", KERNELS)
def test_along_one_dimension(af, method):
    data, at = sample((3, 9, 2), "f64"), np.array([0, 8, 0.5, 7.75, 3.25, 4, -0.25, 8.25, np.inf, np.nan])
    got = af.new("af_approx1_uniform", af.upload(data), af.upload(3 - 2 * at[None]), 1, 3, -2, method, 7).host()
    np.testing.assert_allclose(got[:, :6], np.einsum("pj,ijkl->ipkl", weights(method, at[:6], 9), data), atol=1e-12)
    assert (got[:, 6:] == 7).all()


@pytest.mark.parametrize("method", KERNELS)
def test_along_two_dimensions(af, method):
    data = sample((7, 5, 2), "c32")
    x, y = abs(sample((6, 4))) * 6, abs(sample((6, 4), seed=1)) * 4
    got = af.new("af_approx2", af.upload(data), af.upload(x), af.upload(y), method, 0).host()
    wanted = np.einsum("pi,pj,ijkl->pkl", weights(method, x.ravel(), 7), weights(method, y.ravel(), 5), data)
    np.testing.assert_allclose(got, wanted.reshape(got.shape), atol=1e-5)


def test_into_a_view_of_the_input(af):
    data = sample((4, 3))
    whole, backwards = af.upload(data), af.upload(np.array([3, 2, 1, 0], "f4"))
    column = af.index(whole, SPAN, (1, 1, 1))
    af.call("af_approx1_v2", C.byref(column._as_parameter_), column, backwards, LINEAR, 0)
    data[:, 1] = data[::-1, 1]
    np.testing.assert_array_equal(whole.host(), data)


def test_a_dimension_cannot_be_named_twice(af):
    square = af.upload(sample((3, 3)))
    assert refusal(af, af.new, "af_approx2_uniform", square, square, 1, 0, 1, square, 1, 0, 1, LINEAR, 0)[0] == ARG
