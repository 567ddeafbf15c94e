"""A recursive filter's output satisfies its difference equation."""

import numpy as np
import pytest
from scipy import signal

from arrays import sample


@pytest.mark.parametrize(
    ("shape", "order", "filters", "dtype"),
    [
        ((1003, 3), 2, 1, "f32"),
        ((5, 300), 7, 300, "c64"),
        ((700,), 300, 2, "f64"),
        ((90, 2), 20, 1, "c32"),
        ((9,), 0, 1, "f32"),
        ((5003, 2), 5, 2, "f32"),
        ((2100,), 2, 3, "c64"),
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


@pytest.mark.parametrize(("order", "cut"), [(2, 0.001), (4, 0.05), (8, 0.2)])
def test_a_long_narrow_filter_is_as_exact_as_a_plain_loop(af, order, cut):
    x, (b, a) = sample((20_000,)).ravel(), (taps.astype("f4") for taps in signal.butter(order, cut))
    wanted = signal.lfilter(b.astype("f8"), a.astype("f8"), x.astype("f8"))
    got = af.new("af_iir", *map(af.upload, (b, a, x))).host().ravel()
    assert np.abs(got - wanted).max() <= 4 * np.abs(signal.lfilter(b, a, x) - wanted).max()


def test_an_unstable_filter_is_silent_before_its_input(af):
    x = (np.arange(9000) == 8990).astype("f4")
    got = af.new("af_iir", *map(af.upload, (np.float32([1]), np.float32([1, -2]), x))).host().ravel()
    np.testing.assert_array_equal(got, np.concatenate([np.zeros(8990), 2.0 ** np.arange(10)]))
