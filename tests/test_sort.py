"""Sorting, medians, top k and sets against NumPy, at sizes around every network, tile and task."""

import ctypes as C

import numpy as np
import pytest

from afcall import NUMPY
from arrays import ARG, FORMS, REAL_TYPES, SIZE, TYPE, ask, refusal, sample

NOT_SUPPORTED = 301
LEAST, GREATEST = 1, 2
LENGTHS = [
    1,
    2,
    3,
    7,
    8,
    9,
    16,
    17,
    33,
    64,
    127,
    129,
    255,
    256,
    257,
    513,
    1024,
    2049,
    4095,
    4096,
    4097,
    6144,
    6145,
    12288,
]
# One run that all threads share, a few, and enough for each to take its own.
SHAPES = [(n, 3) for n in LENGTHS] + [(2, 9001), (37, 700), (65536, 1), (65537, 3), (300_001, 1), (4100, 70)]


def keys(shape, dtype, seed=0):
    """Any bits at all, with many ties, the extremes, and both zeros."""
    rng, shape, kind = np.random.default_rng(seed), (*shape, 1, 1, 1)[:4], np.dtype(NUMPY[dtype])
    if dtype == "b8":
        return sample(shape, dtype, seed)
    values = np.frombuffer(rng.bytes(np.prod(shape) * kind.itemsize), kind).reshape(shape)
    if dtype[0] == "f":
        special = [0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan, 1, np.nextafter(kind.type(1), kind.type(2))]
    else:
        special = [np.iinfo(kind).min, np.iinfo(kind).max, np.iinfo(kind).max - 1, 0, 1, 2]
    return np.where(rng.random(shape) < 0.3, rng.choice(np.array(special, kind), shape), values)


def stable_order(data, dim, ascending):
    with np.errstate(invalid="ignore"):
        return np.argsort(data if ascending else -data if data.dtype.kind == "f" else ~data, dim, kind="stable")


def assert_same_bits(got, expected):
    assert got.shape == expected.shape
    assert got.tobytes() == expected.tobytes()


def check_sorts(af, data, dim, ascending, form="plain"):
    order, array = stable_order(data, dim, ascending), FORMS[form](af, data)
    expected = np.take_along_axis(data, order, dim)
    np.testing.assert_array_equal(af.new("af_sort", array, dim, ascending).host(), expected)
    values, indices = af.outputs(2, "af_sort_index", array, dim, ascending)
    np.testing.assert_array_equal(indices.host(), order.astype("u4"), strict=True)
    assert_same_bits(values.host(), expected)
    assert_same_bits(array.host(), data)


@pytest.mark.parametrize("dtype", ["f32", "f64"])
def test_runs_of_every_length_are_sorted_stably(af, dtype):
    for seed, shape in enumerate(SHAPES):
        check_sorts(af, keys(shape, dtype, seed), 0, ascending=seed % 2 == 0)


@pytest.mark.parametrize("dtype", REAL_TYPES)
def test_every_type_is_sorted_both_ways(af, dtype):
    for shape in [(100, 3), (5000, 2), (70_000, 1)]:
        for ascending in (True, False):
            check_sorts(af, keys(shape, dtype), 0, ascending)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("dim", range(4))
def test_any_dimension_of_any_form_is_sorted(af, dim, form):
    check_sorts(af, keys((5, 40, 3, 18), "f32"), dim, True, form)


@pytest.mark.parametrize("dtype", ["u8", "s16", "f32", "s64"])
def test_long_rows_and_parts_of_buffers_are_sorted(af, dtype):
    data = keys((3, 9000), dtype)
    check_sorts(af, data, 1, False)
    check_sorts(af, data[:1], 1, True)
    for columns in (data, data.swapaxes(0, 1)):
        part = af.index(af.upload(columns), (1, 1, 0), (1, 2, 1))
        np.testing.assert_array_equal(af.new("af_sort", part, 0, True).host(), np.sort(columns[:, 1:3], 0))


def test_patterns_are_sorted(af):
    n = np.arange(200_000).reshape(-1, 1, 1, 1)
    for data in [n, -n, n * 0, n % 2, n % 3125, abs(n - 100_000), np.where(n == 5, 2**62, n % 1000)]:
        check_sorts(af, data, 0, True)


@pytest.mark.parametrize(("key_type", "value_type"), [("f32", "u8"), ("u8", "c64"), ("s64", "f16"), ("f32", "c32")])
def test_values_follow_their_keys(af, key_type, value_type):
    for shape, dim in [((300, 7), 0), ((7, 300), 1), ((9001, 2), 0), ((2, 1, 9001), 2)]:
        data, values = keys(shape, key_type), sample(shape, value_type)
        got = af.outputs(2, "af_sort_by_key", af.upload(data), af.upload(values), dim, False)
        for array, source in zip(got, (data, values)):
            assert_same_bits(array.host(), np.take_along_axis(source, stable_order(data, dim, False), dim))


@pytest.mark.parametrize("dtype", ["f32", "f64", "s16", "u8"])
def test_medians_of_every_length(af, dtype):
    for seed, shape in enumerate(SHAPES[1:]):
        data = sample(shape, dtype, seed)
        expected = np.median(data.astype("f8" if dtype == "f64" else "f4"), 0, keepdims=True)
        np.testing.assert_array_equal(af.new("af_median", af.upload(data), 0).host(), expected, strict=True)
        assert ask(af, "af_median_all", C.c_double, None, af.upload(data)) == np.median(data.astype("f8"))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("dim", range(4))
def test_medians_along_any_dimension(af, dim, form):
    data = sample((5, 40, 3, 18))
    got = af.new("af_median", FORMS[form](af, data), dim).host()
    np.testing.assert_array_equal(got, np.median(data, dim, keepdims=True))


def test_medians_of_extreme_numbers(af):
    data = np.array([[3e38, 3e38, 3e38, 0], [1e-45] * 4, [1, np.nan, 3, 2], [np.inf, np.inf, 0, np.inf]], "f4")
    got = af.new("af_median", af.upload(data), 1).host().ravel()
    np.testing.assert_array_equal(got, np.array([3e38, 1e-45, 2.5, np.inf], "f4"))


@pytest.mark.parametrize("dtype", ["f32", "s32"])
@pytest.mark.parametrize(("shape", "k"), [((9, 4), 9), ((1000, 3, 2), 7), ((5003, 1), 256), ((300_007, 2), 1)])
def test_top_k_is_the_front_of_a_stable_sort(af, dtype, shape, k):
    data = sample(shape, dtype)
    if dtype == "f32":
        data[::5] = data[: shape[0] // 3] = np.nan
    for order in (LEAST, GREATEST):
        values, rows = af.outputs(2, "af_topk", af.upload(data), k, 0, order)
        expected = stable_order(data, 0, order == LEAST)[:k]
        np.testing.assert_array_equal(rows.host(), expected.astype("u4"), strict=True)
        assert_same_bits(values.host(), np.take_along_axis(data, expected, 0))


@pytest.mark.parametrize("shapes", [((1,), (1, 30)), ((1, 1, 500), (9000,))])
def test_sets(af, shapes):
    a, b = (np.random.default_rng(n).integers(0, 2000, shape).astype("i4") for n, shape in enumerate(shapes))
    first, second = af.upload(a), af.upload(b)
    unique = af.new("af_set_unique", second, False)
    for got, expected in [
        (unique, np.unique(b)),
        (af.new("af_set_unique", af.upload(np.sort(b.ravel())), True), np.unique(b)),
        (af.new("af_set_union", first, second, False), np.union1d(a, b)),
        (af.new("af_set_intersect", first, second, False), np.intersect1d(a, b)),
        (af.new("af_set_intersect", unique, unique, True), np.unique(b)),
    ]:
        np.testing.assert_array_equal(got.host(), expected.reshape(-1, 1, 1, 1), strict=True)


def test_bad_arguments_are_refused(af):
    matrix, column, empty = (af.upload(sample(shape)) for shape in [(300, 4), (5,), (0,)])
    complex_column, integers = af.upload(sample((5,), "c32")), af.upload(sample((5,), "s64"))
    for code, count, name, *args in [
        (ARG, 1, "af_sort", matrix, 4, True),
        (TYPE, 2, "af_sort_index", complex_column, 0, True),
        (SIZE, 2, "af_sort_by_key", matrix, column, 0, True),
        (ARG, 1, "af_median", matrix, -1),
        (ARG, 1, "af_median", empty, 0),
        (TYPE, 1, "af_median", integers, 0),
        *[(ARG, 2, "af_topk", matrix, k, 0, LEAST) for k in (-1, 0, 257)],
        (ARG, 2, "af_topk", column, 6, 0, LEAST),
        (ARG, 2, "af_topk", column, 1, 4, LEAST),
        (NOT_SUPPORTED, 2, "af_topk", matrix, 2, 1, LEAST),
        (ARG, 1, "af_set_unique", matrix, False),
        (ARG, 1, "af_set_union", column, integers, False),
        (TYPE, 1, "af_set_intersect", complex_column, complex_column, False),
    ]:
        assert refusal(af, af.outputs, count, name, *args)[0] == code, name
    assert af.new("af_sort", empty, 0, True).host().size == 0
