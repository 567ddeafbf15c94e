"""Reading and writing parts of arrays: values, sharing, cost and refusals."""

import ctypes as C

import numpy as np
import pytest

from afcall import TYPE_CODE, dims_of
from arrays import ARG, SIZE, SPAN, ask, assign_in_place, constant, indexers, memory, refusal, sample, sequences, total


def random_slice(rng, extent):
    begin, end = (int(n) for n in rng.integers(0, extent, 2))
    step = int(rng.integers(1, 3)) * (1 if begin <= end else -1)
    return (begin, end - extent, step), np.arange(begin, end + np.sign(step), step)


def test_slices_read_and_write_as_in_numpy(af):
    rng, data = np.random.default_rng(1), sample((9, 8, 7), "s32")
    x = af.upload(data)
    for n in range(12):
        ranges, picked = zip(*[random_slice(rng, extent) for extent in data.shape[:3]])
        np.testing.assert_array_equal(af.index(x, *ranges).host(), data[np.ix_(*picked)])
        data[np.ix_(*picked)] = values = sample([len(p) for p in picked], "s32", seed=n)
        x = af.new("af_assign_seq", x, *sequences(*ranges), af.upload(values))
    np.testing.assert_array_equal(x.host(), data)


def test_arrays_of_coordinates(af):
    data, rows = sample((6, 5)), np.array([4, 0, 2], "u4")
    values, x, picks = sample((3, 2), seed=1), af.upload(data), [af.upload(rows), (3, 1, -2)]
    np.testing.assert_array_equal(af.new("af_index_gen", x, *indexers(*picks)).host(), data[rows][:, [3, 1]])
    data[np.ix_(rows, [3, 1])] = values
    np.testing.assert_array_equal(af.new("af_assign_gen", x, *indexers(*picks), af.upload(values)).host(), data)


@pytest.mark.parametrize("dtype", ["u8", "f32", "c64"])
@pytest.mark.parametrize("rows", [5, 16, 41])
def test_whole_columns_are_written_by_their_numbers(af, dtype, rows):
    data, columns = sample((rows, 60), dtype), np.array([59, 3, 4, 5, 6, 0, 20, 22, 21, 23, 58], "i4")
    x, picks, values = af.upload(data), af.upload(columns), sample((rows, len(columns)), dtype, seed=1)
    data[:, columns] = values
    written = af.new("af_assign_gen", x, *indexers(SPAN, picks), af.upload(values))
    np.testing.assert_array_equal(written.host(), data)


def test_coordinates_that_only_begin_and_end_like_a_run(af):
    data, places, values = sample((50,)), np.array([7, 9, 8, *range(10, 23)], "i4"), sample((16,), seed=1)
    picks = af.upload(places)
    written = af.new("af_assign_gen", af.upload(data), *indexers(picks), af.upload(values))
    data[places] = values
    np.testing.assert_array_equal(written.host(), data)


def test_wild_coordinates_stay_inside(af):
    parent = af.upload(np.zeros(12, "f4"))
    inner, wild = af.index(parent, (4, 7, 1)), af.upload(np.array([-(1 << 62), -1, 4, 1 << 62], "i8"))
    assign_in_place(af, inner, [wild], constant(af, 1, [4]))
    assert total(af, inner) == total(af, parent) > 0
    assert total(af, af.new("af_lookup", inner, wild, 0)) == 4


def test_only_a_shared_array_is_copied(af):
    x, one = af.upload(sample((64, 64))), constant(af, 1, [64])
    before = memory(af)[3]
    x = af.new("af_assign_seq", x, *sequences(SPAN, (3, 3, 1)), one)
    flat = af.new("af_assign_seq", x, *sequences((0, 63, 1)), one)
    assert memory(af)[3] == before and x.host()[:, 0].sum() == 64
    copy = af.new("af_assign_seq", flat, *sequences(SPAN, (5, 5, 1)), one)
    assert memory(af)[3] == before + 1 and copy.host()[:, 5].sum() == 64 != x.host()[:, 5].sum()


def test_an_overlapping_source_is_read_first(af):
    data = sample((5000,))
    x = af.upload(data)
    assign_in_place(af, x, [(1, -1, 1)], af.index(x, (0, -2, 1)))
    np.testing.assert_array_equal(x.host()[1:], data[:-1])


def test_a_refused_assignment_changes_nothing(af):
    data = sample((4, 4))
    x, rows = af.upload(data), af.upload(np.array([0, 1], "i4"))
    for picks, source, code in (
        ([(0, 4, 1), SPAN], constant(af, 1, [5, 4]), SIZE),
        ([(0, 1, 1), SPAN], constant(af, 1, [3, 4]), SIZE),
        ([rows, SPAN], constant(af, 1, [2, 4], TYPE_CODE["s32"]), ARG),
    ):
        assert refusal(af, assign_in_place, af, x, picks, source)[0] == code
    np.testing.assert_array_equal(x.host(), data)


def test_views_say_where_they_lie(af):
    x = af.upload(sample((10, 8)))
    column, row = af.index(x, SPAN, (2, 2, 1)), af.index(x, (3, 3, 1), SPAN)
    assert [ask(af, "af_get_offset", C.c_longlong, a) for a in (x, column, row)] == [0, 20, 3]
    assert [ask(af, "af_is_linear", C.c_bool, a) for a in (x, column, row)] == [True, True, False]
    assert [ask(af, "af_is_owner", C.c_bool, a) for a in (x, column, row)] == [True, False, False]
    assert ask(af, "af_get_raw_ptr", C.c_void_p, row) == ask(af, "af_get_raw_ptr", C.c_void_p, x)
    assert [ask(af, "af_get_allocated_bytes", C.c_size_t, a) for a in (row, constant(af, 1, [9]))] == [1024, 0]


def test_a_strided_array(af):
    data = np.arange(40, dtype="f4")
    x = af.new("af_create_strided_array", data.ctypes.data, 2, 2, dims_of([3, 4]), dims_of([1, 10]), 0, 1)
    np.testing.assert_array_equal(x.host()[:, :, 0, 0], data.reshape(4, 10).T[2:5])


def test_generators_and_lookups_fuse(af):
    x, rows = af.upload(sample((256, 256))), af.upload(np.arange(256, dtype="u4"))
    af.call("af_device_gc")
    before = memory(af)[0]
    for lazy in (
        af.new("af_tile", x, 2, 2, 1, 1),
        af.new("af_range", 2, dims_of([256, 256]), 1, 0),
        af.new("af_flip", x, 0),
        af.new("af_shift", x, 1, 2, 0, 0),
        af.new("af_lookup", x, rows, 1),
    ):
        total(af, lazy)
    del lazy
    assert memory(af)[0] - before <= 3 * 1024, "only the sum, and what is worked out once for each index"


@pytest.mark.parametrize("dtype", ["u8", "s16", "f32", "f64", "c64"])
def test_transposes_cross_their_tiles(af, dtype):
    for shape, order in (
        ((531, 600), (1, 0, 2, 3)),
        ((64, 5, 48, 3), (2, 3, 0, 1)),
        ((3, 1000), (1, 0, 2, 3)),
        ((23, 93), (1, 0, 2, 3)),
    ):
        data = sample(shape, dtype)
        np.testing.assert_array_equal(af.new("af_reorder", af.upload(data), *order).host(), data.transpose(order))


def test_a_transpose_in_place_conjugates_the_diagonal(af):
    data = sample((9, 9), "c32")
    af.call("af_transpose_inplace", x := af.upload(data), True)
    np.testing.assert_array_equal(x.host(), data.swapaxes(0, 1).conj())


@pytest.mark.parametrize("length", [1, 63, 8193, 300_007])
def test_where(af, length):
    for share in (0, 0.01, 0.07, 0.5, 0.99, 1):
        data = (sample((length,)) + 1) / 2 < share
        np.testing.assert_array_equal(af.new("af_where", af.upload(data)).host().ravel(), np.flatnonzero(data))


@pytest.mark.lengthy
def test_more_than_2_to_the_31_elements(af):
    length, u8 = (1 << 31) + 1000, TYPE_CODE["u8"]
    x = constant(af, 1, [length], u8)
    if af.raw("af_eval")(x) == 101:
        pytest.skip("the device cannot allocate 2 GiB at once")
    x = af.new("af_assign_seq", x, *sequences((length - 10, length - 1, 1)), constant(af, 3, [10], u8))
    assign_in_place(af, x, [last := af.upload(np.array([length - 1], "i8"))], constant(af, 7, [1], u8))
    assert af.index(x, (length - 11, length - 9, 1)).host().ravel().tolist() == [1, 3, 3]
    assert total(af, af.new("af_lookup", x, last, 0)) == 7
    assert total(af, x) == length + 9 * 2 + 6
    del x
    af.call("af_device_gc")
