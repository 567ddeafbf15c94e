"""Reductions agree with NumPy at every aspect ratio."""

import numpy as np
import pytest

from arrays import FORMS, constant, sample, total

SHAPES = [(100_003, 3), (3, 100_003), (257, 130), (5, 7, 300, 3), (2, 2), (1024, 16, 4), (33, 2050)]
REFERENCES = {"sum": np.sum, "min": np.min, "max": np.max, "count": np.count_nonzero}


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("name", REFERENCES)
def test_along_each_dimension(af, name, shape):
    data = sample(shape, "s32")
    x = af.upload(data)
    for dim in range(len(shape)):
        np.testing.assert_array_equal(af.new(f"af_{name}", x, dim).host(), REFERENCES[name](data, dim, keepdims=True))
    assert af.new(f"af_{name}_all_array", x).host().item() == REFERENCES[name](data)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("dtype", ["f32", "c64"])
def test_float_sums_in_every_form(af, form, dtype):
    data = sample((301, 77, 5), dtype)
    for dim in range(3):
        got = af.new("af_sum", FORMS[form](af, data), dim).host()
        np.testing.assert_allclose(got, data.sum(dim, "c16", keepdims=True), atol=3e-5)


@pytest.mark.parametrize("count", [7, 28, 63, 65, 100, 256, 777])
def test_a_line_folds_alike_wherever_it_lies(af, count):
    line = sample((count,))
    lines = af.upload(np.tile(line, (1, 301, 1, 1)))
    sums = af.new("af_sum", lines, 0).host()
    np.testing.assert_array_equal(sums, sums.flat[0])
    np.testing.assert_allclose(sums, line.sum(dtype="f8"), atol=2e-5)
    greatest, places = af.outputs(2, "af_imax", lines, 0)
    np.testing.assert_array_equal(greatest.host(), line.max())
    np.testing.assert_array_equal(places.host(), line.argmax())


def test_a_sum_over_a_broadcast(af):
    points, centres = sample((16, 500)), sample((16, 1, 9), seed=1)
    gap = af.new("af_sub", af.upload(points), af.upload(centres), True)
    got = af.new("af_sum", af.new("af_mul", gap, gap, False), 0).host()
    np.testing.assert_allclose(got, ((points - centres) ** 2).sum(0, keepdims=True), rtol=1e-5)


def test_extremes_skip_nan(af):
    data = sample((40, 50))
    data[::3, ::2] = np.nan
    for name, reference in (("af_min", np.nanmin), ("af_max", np.nanmax)):
        np.testing.assert_array_equal(af.new(name, af.upload(data), 0).host(), reference(data, 0, keepdims=True))


def test_a_sum_of_many_ones_is_exact(af):
    assert total(af, constant(af, 1, [1 << 25])) == 1 << 25
    assert af.new("af_sum", constant(af, 1, [2, 1 << 25]), 1).host().ravel().tolist() == [1 << 25] * 2


@pytest.mark.parametrize("shape", [(32, 9001, 5), (700, 401, 3), (3, 100_003, 2)])
@pytest.mark.parametrize("dim", [0, 1])
def test_a_large_input_broadcast_in_laps(af, shape, dim):
    points, centres = sample(shape[:2], "s32"), sample((shape[0], 1, shape[2]), "s32", seed=1)
    products = af.new("af_mul", af.upload(points), af.upload(centres), True)
    np.testing.assert_array_equal(af.new("af_sum", products, dim).host(), (points * centres).sum(dim, keepdims=True))
