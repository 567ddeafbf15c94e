"""Lazy expressions give the values that NumPy gives, however they are laid out, cut or shared."""

import ctypes as C
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from afcall import BACKENDS, TYPE_CODE, dims_of
from arrays import FORMS, SPAN, ask, assign_in_place, constant, memory, sample, total

SHAPES = [(1,), (7,), (3, 1001), (1025, 5), (4, 1, 33, 3), (70_001,), (512, 300)]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_values(af, form):
    for shape in SHAPES:
        a, b = sample(shape, seed=1), sample(shape, seed=2)
        x, y = FORMS[form](af, a), FORMS[form](af, b)
        result = af.new("af_add", af.new("af_mul", x, y, False), x, False)
        np.testing.assert_array_equal(result.host(), a * b + a)


@pytest.mark.parametrize("seed", range(8))
def test_broadcasting(af, seed):
    rng = np.random.default_rng(seed)
    full = rng.choice([2, 3, 8, 37], 4)
    a, b = (sample(np.where(rng.random(4) < 0.5, full, 1), "s32", seed + n) for n in (0, 1))
    np.testing.assert_array_equal(af.new("af_sub", af.upload(a), af.upload(b), True).host(), a - b)


@pytest.mark.parametrize("dtype", ["u8", "f16", "f32", "c64"])
def test_tiles(af, dtype):
    for shape, repeats in [((3, 5), (700, 2, 1, 1)), ((1, 130), (9, 3, 2, 1)), ((260, 1, 2), (2, 3, 1, 2))]:
        data = sample(shape, dtype)
        np.testing.assert_array_equal(af.new("af_tile", af.upload(data), *repeats).host(), np.tile(data, repeats))


def test_a_long_chain_needs_no_eval(af):
    x, one = af.upload(np.arange(10, dtype="i4")), constant(af, 1, [10], TYPE_CODE["s32"])
    for _ in range(3000):
        x = af.new("af_add", x, one, False)
    np.testing.assert_array_equal(x.host().ravel(), np.arange(10) + 3000)


def test_many_inputs_need_no_eval(af):
    parts = [sample((100,), "s32", seed) for seed in range(100)]
    result = af.upload(parts[0])
    for part in parts[1:]:
        result = af.new("af_add", result, af.upload(part), False)
    np.testing.assert_array_equal(result.host(), sum(parts))


def test_a_lazy_array_keeps_the_values_of_its_inputs(af):
    data, zeros = sample((50,)), np.zeros(50, "f4")
    x = af.upload(data)
    other_name, doubled = af.new("af_retain_array", x), af.new("af_add", x, x, False)
    af.call("af_write_array", x, zeros.ctypes.data, zeros.nbytes, 1)
    np.testing.assert_array_equal(doubled.host(), data * 2)
    assert not other_name.host().any()


LONG_READS = {
    "a product": (lambda af, x: af.new("af_transpose", x, False), lambda af, y: af.new("af_matmul", y, y, 0, 0)),
    "a scan": (lambda af, x: af.new("af_abs", x), lambda af, y: af.new("af_accum", af.new("af_lgamma", y), 1)),
    "a copy": (lambda af, x: af.new("af_tile", x, 1, 1, 8, 1), lambda af, y: af.new("af_copy_array", y)),
}


@pytest.mark.parametrize("read", LONG_READS)
def test_another_threads_read_outlasts_the_lazy_array_that_began_it(af, backend, read):
    """Once the lazy array is stored, no expression holds its input, but the read still does."""
    (derive, use), data = LONG_READS[read], abs(sample((500, 500) if backend == "cpu" else (60, 60)))
    wanted, zeros = use(af, derive(af, af.upload(data))).host(), af.upload(0 * data)
    with ThreadPoolExecutor(1, initializer=af.call, initargs=("af_set_backend", BACKENDS[backend])) as other:
        for pause in np.geomspace(1e-5, 1e-3, 12):
            x = af.upload(data)
            y = derive(af, x)
            reading = other.submit(use, af, y)
            time.sleep(pause)
            af.call("af_eval", y)
            assign_in_place(af, x, [SPAN, SPAN], zeros)
            np.testing.assert_array_equal(reading.result().host(), wanted)


def test_a_part_of_a_join_keeps_its_values_while_another_thread_overwrites_the_piece(af, backend):
    data = sample((1000, 1000) if backend == "cpu" else (60, 60))
    rest, zeros, first_column = af.upload(data), af.upload(0 * data[:, :1]), (0, 0, 1)
    with ThreadPoolExecutor(1, initializer=af.call, initargs=("af_set_backend", BACKENDS[backend])) as other:
        for pause in np.geomspace(1e-5, 1e-3, 12):
            x = af.upload(data)
            joined = af.new("af_join", 1, x, af.new("af_lgamma", rest))
            other.submit(assign_in_place, af, x, [SPAN, first_column], zeros).result()
            storing = other.submit(af.call, "af_eval", joined)
            time.sleep(pause)
            part = af.index(joined, (-1, 0, -1), first_column)
            storing.result()
            np.testing.assert_array_equal(part.host(), data[::-1, :1])


def test_summing_an_expression_stores_no_array(af):
    a, b, c = (sample((1 << 20,), seed=seed) for seed in range(3))
    x, y, z = map(af.upload, (a, b, c))
    af.call("af_device_gc")
    before = memory(af)[0]
    result = total(af, af.new("af_add", af.new("af_mul", x, y, False), z, False))
    assert memory(af)[0] - before <= 1024
    assert result == pytest.approx((a.astype("f8") * b + c).sum(), abs=0.01)


def test_several_outputs_in_one_pass(af):
    data = sample((33, 40))
    x = af.upload(data)
    square = af.new("af_mul", x, x, False)
    cube = af.new("af_mul", square, x, False)
    assert ask(af, "af_get_data_ref_count", C.c_int, cube) == 0
    af.call("af_eval_multiple", 2, (C.c_void_p * 2)(square._as_parameter_, cube._as_parameter_))
    assert [ask(af, "af_get_data_ref_count", C.c_int, array) for array in (square, cube)] == [1, 1]
    np.testing.assert_array_equal(cube.host(), data * data * data)


@pytest.mark.parametrize("dtype", ["i1", "i4", "i8"])
def test_integer_division_never_traps(af, dtype):
    least = np.iinfo(dtype).min
    x, y = af.upload(np.array([7, least, -7], dtype)), af.upload(np.array([0, -1, 2], dtype))
    assert af.new("af_div", x, y, False).host().ravel().tolist() == [0, least, -3]
    assert af.new("af_mod", x, y, False).host().ravel().tolist() == [0, 0, -1]


@pytest.mark.parametrize("dtype", ["i1", "i4", "i8"])
def test_a_remainder_finds_the_one_value_beyond_its_divisor(af, dtype):
    divisors = np.full(3000, 50, dtype)
    for place, stray in (0, 50), (2, -50), (1000, 49), (1500, 127), (2999, -77):
        data = (np.arange(3000) % 50).astype(dtype)
        data[place] = stray
        found = af.new("af_mod", af.upload(data), af.upload(divisors), False).host()
        np.testing.assert_array_equal(found.ravel(), np.fmod(data, divisors))


@pytest.mark.parametrize(
    "name",
    [
        "sqrt",
        "exp",
        "log",
        "sin",
        "cos",
        "tan",
        "sinh",
        "cosh",
        "tanh",
        "asin",
        "acos",
        "atan",
        "asinh",
        "acosh",
        "atanh",
    ],
)
def test_complex_functions(af, name):
    data = np.concatenate([sample((200,), "c64") * scale for scale in (1e-4, 1, 30)])
    reference = getattr(np, "arc" + name[1:] if name[0] == "a" else name)
    np.testing.assert_allclose(af.new(f"af_{name}", af.upload(data)).host(), reference(data), rtol=1e-12)


def test_randu_starts_as_arrayfire_does(af, backend):
    def draw():
        af.call("af_set_backend", BACKENDS[backend])
        return af.new("af_randu", 1, dims_of([5]), 0).host().ravel()

    with ThreadPoolExecutor(1) as fresh_thread:
        first = fresh_thread.submit(draw).result()
    np.testing.assert_allclose(first, [0.6010, 0.0278, 0.9806, 0.2126, 0.0655], atol=5e-5)


def test_answers_that_arrayfire_gets_wrong(af):
    def values(name, *args):
        return af.new(name, *[af.upload(a) if isinstance(a, np.ndarray) else a for a in args]).host().ravel().tolist()

    assert values("af_cast", np.array([256, 0, -3], "i2"), TYPE_CODE["b8"]) == [1, 0, 1]
    assert values("af_select_scalar_r_long", np.array([False]), np.array([0]), 2**62 + 1) == [2**62 + 1]
    assert values("af_root", np.array([2], "i4"), np.array([9.0]), False) == pytest.approx([3])
    assert values("af_root", np.array([2 + 0j]), np.array([-9 + 0j]), False) == pytest.approx([3j])
    assert np.isnan(values("af_rsqrt", np.array([-np.inf]))).all()


@pytest.mark.parametrize("shape", [(1029, 23), (2500, 11)])
def test_a_stencil_over_long_columns(af, shape):
    data = sample(shape, "s32")
    whole, (rows, columns) = af.upload(data), shape
    parts = (
        af.index(whole, (1, rows - 1, 1), (0, columns - 2, 1)),
        af.index(whole, (0, rows - 2, 1), (1, columns - 1, 1)),
    )
    np.testing.assert_array_equal(af.new("af_sub", *parts, False).host(), data[1:, :-1] - data[:-1, 1:])


@pytest.mark.parametrize("dtype", ["f32", "u8", "f64", "c32"])
@pytest.mark.parametrize("shape", [(16, 1100), (20000,), (132, 50, 3)], ids=str)
def test_columns_shifted_by_one_under_each_edge_rule(af, shape, dtype):
    data = sample(shape, dtype)
    x, rows, zeros = af.upload(data), shape[0], [(0, 0)] * 3

    def moved():
        for by in (1, -1):
            yield af.new("af_shift", x, by, 1, 0, 0), np.roll(data, (by, 1), (0, 1))
            for rule, mode in enumerate(["constant", "symmetric", "edge"]):
                padded = af.new("af_pad", x, 4, dims_of([1, 0, 0, 0]), 4, dims_of([1, 0, 0, 0]), rule)
                part = af.index(padded, (1 + by, rows + by, 1), SPAN, SPAN)
                yield part, np.pad(data, [(1, 1), *zeros], mode)[1 + by : rows + 1 + by]

    for array, expected in moved():
        np.testing.assert_array_equal(af.new("af_add", array, x, False).host(), expected + data)
    for dim in (0, 1):
        array, expected = next(moved())
        total = af.new("af_sum", af.new("af_mul", array, x, False), dim).host()
        np.testing.assert_allclose(total, (expected * data).sum(dim, total.dtype, keepdims=True), atol=2e-3)


@pytest.mark.parametrize("rows", [1, 3, 100, 130, 300, 520, 2100])
def test_moved_columns_meet_broadcast_ones(af, rows):
    """How columns are read, whether copied, kept or in place, depends on their length and on what is beside them."""
    data, column, row = sample((rows, 11, 5), "s32"), sample((rows,), "s32", 1), sample((1, 11, 5), "s32", 2)
    x, margins = af.upload(data), [dims_of(sides) for sides in ([0, 2, 0, 0], [0, 1, 0, 0])]
    for moved, wanted in [
        (af.new("af_shift", x, 0, 4, 0, 0), np.roll(data, 4, 1)),
        (af.new("af_shift", x, 0, -30, 2, 0), np.roll(data, (-30, 2), (1, 2))),
        (af.new("af_shift", x, 1, 0, -1, 0), np.roll(data, (1, -1), (0, 2))),
        (af.new("af_tile", af.upload(data[:, :, :1]), 1, 1, 5, 1), data[:, :, :1]),
        (
            af.new("af_pad", af.upload(data[:, :8]), 4, margins[0], 4, margins[1], 0),
            np.pad(data[:, :8], [(0, 0), (2, 1), (0, 0), (0, 0)]),
        ),
    ]:
        got = af.new("af_mul", af.new("af_add", moved, af.upload(column), True), af.upload(row), True)
        np.testing.assert_array_equal(af.new("af_sum", got, 0).host(), ((wanted + column) * row).sum(0, keepdims=True))
        np.testing.assert_array_equal(got.host(), (wanted + column) * row)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_a_zero_is_divided_as_ieee_says(af, dtype):
    info = np.finfo(dtype)
    sizes = np.array([0, info.smallest_subnormal, info.tiny, 3, info.max, np.inf], dtype)
    divisors, zeros = np.r_[sizes, -sizes, np.nan].astype(dtype)[:, None], np.array([[0.0, -0.0]], dtype)
    got = af.new("af_div", af.upload(zeros), af.upload(divisors), False).host()[..., 0, 0]
    with np.errstate(invalid="ignore"):
        wanted = zeros / divisors
    np.testing.assert_array_equal(got, wanted)
    np.testing.assert_array_equal(np.signbit(got)[wanted == 0], np.signbit(wanted)[wanted == 0])
