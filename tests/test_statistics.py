"""Moments, indexed extremes and histograms agree with NumPy."""

import ctypes as C

import numpy as np
import pytest

from arrays import ask, constant, memory, sample

SHAPES = [(100_003, 3), (3, 100_003), (257, 130), (12, 7, 300), (4100, 140)]
POPULATION, SAMPLE = 2, 1


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_variance_survives_a_large_mean(af, shape):
    data = sample(shape) + np.float32(1000)
    for dim in range(len(shape)):
        mean, variance = (a.host() for a in af.outputs(2, "af_meanvar", af.upload(data), None, SAMPLE, dim))
        np.testing.assert_allclose(mean, data.mean(dim, "f8", keepdims=True), rtol=1e-6)
        np.testing.assert_allclose(variance, data.var(dim, "f8", ddof=1, keepdims=True), atol=2e-4)


def test_weights_count_in_the_variance(af):
    data, weights = sample((300, 20), "f64"), abs(sample((300, 20), "f64", seed=1))
    weights[:40] = 0
    mean, variance = af.outputs(2, "af_meanvar", af.upload(data), af.upload(weights), POPULATION, 0)
    wanted = np.average(data, 0, weights, keepdims=True)
    np.testing.assert_allclose(mean.host(), wanted)
    np.testing.assert_allclose(variance.host(), np.average((data - wanted) ** 2, 0, weights, keepdims=True))


def test_an_infinite_mean(af):
    for others, wanted in (([1, 2], np.inf), ([-np.inf, 1], np.nan)):
        for values in ([np.inf, *others], [*others, np.inf]):
            np.testing.assert_equal(ask(af, "af_mean_all", C.c_double, None, af.upload(np.array(values, "f4"))), wanted)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_indexed_extremes(af, shape):
    data = sample(shape, "s64") + (1 << 62)
    for dim, extent in enumerate(shape):
        value, index = (a.host() for a in af.outputs(2, "af_imax", af.upload(data), dim))
        np.testing.assert_array_equal(value, data.max(dim, keepdims=True))
        np.testing.assert_array_equal(index, data.argmax(dim, keepdims=True))
        index = af.outputs(2, "af_imin", af.upload(data), dim)[1].host()
        np.testing.assert_array_equal(index, extent - 1 - np.flip(data, dim).argmin(dim, keepdims=True))


def test_nan_is_replaced_in_a_dimension_of_one(af):
    got = af.new("af_sum_nan", af.upload(np.array([np.nan, 1], "f4")), 1, 5).host()
    assert got.ravel().tolist() == [5, 1]


@pytest.mark.parametrize(("shape", "bins"), [((1_000_003,), 64), ((5, 7, 300, 2), 8), ((700, 600, 2), 1 << 14)])
def test_histogram(af, shape, bins):
    data = np.round(sample(shape) * 4096) / np.float32(2048)
    numbers = np.clip((data + 1) * bins / 2, 0, bins - 1).astype(int).reshape(-1, 1, *data.shape[2:])
    wanted = np.apply_along_axis(np.bincount, 0, numbers, minlength=bins)
    np.testing.assert_array_equal(af.new("af_histogram", af.upload(data), bins, -1, 1).host(), wanted)


def test_a_histogram_counts_infinity_but_not_nan(af):
    x = af.upload(np.array([np.nan, -np.inf, np.inf, 0.6], "f4"))
    assert af.new("af_histogram", x, 4, 0, 1).host().ravel().tolist() == [1, 0, 1, 1]


@pytest.mark.parametrize(
    ("name", "outputs", "arguments"),
    [("var_v2", 1, (2, 0)), ("imin", 2, (0,)), ("histogram", 1, (9, 0, 1)), ("where", 1, ()), ("product", 1, (0,))],
)
def test_a_lazy_input_is_not_stored(af, name, outputs, arguments):
    lazy = af.new("af_mul", af.upload(sample((1 << 16,))), constant(af, 0, [1 << 16]), False)
    af.call("af_device_gc")
    before = memory(af)[0]
    af.outputs(outputs, f"af_{name}", lazy, *arguments)
    assert memory(af)[0] - before < 1 << 13


@pytest.mark.parametrize("dtype", ["f32", "f64"])
def test_extremes_of_long_lines_with_ties_and_gaps(af, dtype):
    data = np.round(sample((70_001, 4), dtype) * 3000)
    data[:50_000, 1], data[::2, 2], data[:, 3] = np.nan, np.nan, np.inf
    value, index = (a.host().ravel() for a in af.outputs(2, "af_imax", af.upload(data), 0))
    np.testing.assert_array_equal(value, np.nanmax(data, 0).ravel())
    np.testing.assert_array_equal(index, np.nanargmax(data, 0).ravel())
    index = af.outputs(2, "af_imin", af.upload(data), 0)[1].host().ravel()
    np.testing.assert_array_equal(index, len(data) - 1 - np.nanargmin(data[::-1], 0).ravel())
