"""A recursive filter's output satisfies its difference equation."""

import numpy as np
import pytest

from arrays import sample


@pytest.mark.parametrize(
    ("shape", "order", "filters", "dtype"),
    [
        ((1003, 3), 2, 1, "f32"),
        ((5, 300), 7, 300, "c64"),
        ((700,), 300, 2, "f64"),
        ((90, 2), 20, 1, "c32"),
        ((9,), 0, 1, "f32"),
    ],
    ids=str,
)
def test_difference_equation(af, shape, order, filters, dtype):
    x, b = sample(shape, dtype), sample((4, filters), dtype, seed=1)
    a = sample((order + 1, filters), dtype, seed=2) / max(order, 1)
    a[0] += 3
    y = af.new("af_iir", af.upload(b), af.upload(a), af.upload(x)).host()
    assert (y.dtype, y.shape) == (x.dtype, (len(x), max(x.shape[1], filters), 1, 1))
    for n in range(y.shape[1]):
        a_n, b_n, x_n, y_n = (array[:, n % array.shape[1], 0, 0] for array in (a, b, x, y))
        sides = np.convolve(a_n, y_n)[: len(x)], np.convolve(b_n, x_n)[: len(x)]
        np.testing.assert_allclose(*sides, atol=100 * np.finfo(y.dtype).eps)
