"""Scans and reductions by key agree with NumPy at sizes that cross every tile and launch boundary."""

import numpy as np
import pytest

from arrays import constant, sample

SHAPES = [(1,), (4097,), (8193, 3), (3, 70_001), (2_200_003,), (257, 130, 3), (5000, 70), (2, 2, 5, 9)]
UFUNCS = [np.add, np.multiply, np.minimum, np.maximum]


def scanned_by_key(keys, data, dim, inclusive):
    """Sums, as the plain running sum less its value where each run begins."""
    sums, position = data.cumsum(dim), np.indices(data.shape)[dim]
    heads = (position == 0) | (keys != np.roll(keys, 1, dim))
    start = np.maximum.accumulate(np.where(heads, position, 0), dim)
    return sums - np.take_along_axis(sums - data, start, dim) - (0 if inclusive else data)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_sums_along_each_dimension(af, shape):
    data = sample(shape, "s32")
    x = af.upload(data)
    for dim in range(len(shape)):
        np.testing.assert_array_equal(af.new("af_accum", x, dim).host(), data.cumsum(dim))
        np.testing.assert_array_equal(af.new("af_scan", x, dim, 0, False).host(), data.cumsum(dim) - data)


@pytest.mark.parametrize("op", range(1, 4))
def test_other_operations(af, op):
    data = sample((9001, 40), "s64") | 1
    for dim in range(2):
        got = af.new("af_scan", af.upload(data), dim, op, True).host()
        np.testing.assert_array_equal(got, UFUNCS[op].accumulate(data, dim))


@pytest.mark.parametrize("shape", SHAPES[1:7], ids=str)
@pytest.mark.parametrize("run", [3, 20_000])
def test_by_key(af, shape, run):
    data = sample(shape, "s32")
    for dim in range(len(shape)):
        keys = (np.random.default_rng(dim).random(data.shape) < 1 / run).cumsum(dim).astype("i4")
        for inclusive in (True, False):
            got = af.new("af_scan_by_key", af.upload(keys), af.upload(data), dim, 0, inclusive).host()
            np.testing.assert_array_equal(got, scanned_by_key(keys, data, dim, inclusive))
        line = np.moveaxis(keys, dim, 0)[:, 0, 0, 0]
        starts = np.flatnonzero(np.diff(line, prepend=-1))
        found, sums = af.outputs(2, "af_sum_by_key", af.upload(line), af.upload(data), dim)
        np.testing.assert_array_equal(found.host().ravel(), line[starts])
        np.testing.assert_array_equal(sums.host(), np.add.reduceat(data, starts, dim))


def test_a_long_float_scan_keeps_counting(af):
    for shape, dim in (([1 << 25], 0), ([2, 1 << 25], 1)):
        sums = af.new("af_accum", constant(af, 1, shape), dim)
        assert af.index(sums, (-1, -1, 1)).host().item() == 1 << 25


@pytest.mark.parametrize("dtype", ["f32", "c64"])
def test_a_float_scan_is_repeatable(af, dtype):
    data = sample((3_000_001,), dtype)
    first, *others = (af.new("af_accum", af.upload(data), 0).host() for _ in range(3))
    np.testing.assert_allclose(first, data.cumsum(0, "c16"), atol=0.01)
    assert all((other == first).all() for other in others)
