"""What users of NumPy reach for, beside NumPy and SciPy."""

import bisect
import ctypes as C
import io
import math

import numpy as np
import pytest
from scipy import sparse, stats

from afcall import NUMPY, TYPE_CODE, dims_of
from arrays import ARG, FORMS, SIZE, TYPE, constant, is_pocl, refusal, sample
from opinions import vouches_for

ADD, MUL, MIN, MAX = range(4)
CSR, CSC, COO = 1, 2, 3
SPECIAL = [np.nan, np.inf, -np.inf, -0.0, 0.0]


def four(data):
    return data.reshape((*data.shape, 1, 1, 1, 1)[:4])


@pytest.mark.parametrize("name", ["lt", "ge", "eq", "and", "bitxor", "pow", "root", "mod", "hypot", "atan2", "cplx2"])
def test_binary_functions_broadcast(af, name):
    a, b = (abs(sample(shape, "s32" if name == "bitxor" else "f32")) for shape in [(5, 1, 2), (1, 3)])
    stretched = af.new(f"af_{name}", *map(af.upload, np.broadcast_arrays(a, b)), False)
    np.testing.assert_array_equal(af.new(f"af_{name}", af.upload(a), af.upload(b), False).host(), stretched.host())
    assert refusal(af, af.new, f"af_{name}", af.upload(a), af.upload(a[:3]), False)[0] == SIZE
    # Some functions know a constant when they see one.
    for value in 0, 1, 2:
        lazy = constant(af, value, b.shape, TYPE_CODE["s32" if name == "bitxor" else "f32"])
        wanted = af.new(f"af_{name}", af.upload(a), af.upload(np.full_like(b, value)), False).host()
        np.testing.assert_allclose(
            af.new(f"af_{name}", af.upload(a), lazy, False).host(), wanted, rtol=1e-6, strict=True
        )


@pytest.mark.parametrize(
    ("dtype", "op", "function", "dim", "form"),
    [
        ("f32", ADD, np.add, 0, "plain"),
        ("c64", ADD, np.add, 1, "view"),
        ("u8", ADD, np.add, 2, "lazy"),
        ("f64", MUL, np.multiply, 1, "plain"),
        ("f32", MIN, np.fmin, 1, "view"),
        ("s64", MAX, np.fmax, 0, "lazy"),
        ("f16", MAX, np.fmax, 2, "plain"),
    ],
)
@vouches_for("afx_accumulate_at")
def test_every_value_is_accumulated(af, dtype, op, function, dim, form):
    data, indices = sample((7, 6, 5), dtype), np.random.default_rng(1).integers(0, 4, 40).astype("i4")
    values = sample([40 if d == dim else n for d, n in enumerate(data.shape)], dtype, seed=2)
    if op in (MIN, MAX) and dtype[0] == "f":
        data[:, 0], values[0] = np.nan, np.nan
    for given in values, values[:1, :1, :1]:
        target, expected = FORMS[form](af, data), data.copy()
        function.at(expected, (slice(None),) * dim + (indices,), given)
        got = af.new("afx_accumulate_at", target, af.upload(indices), FORMS[form](af, given), dim, op)
        np.testing.assert_allclose(got.host(), expected, rtol=1e-5, atol=1e-5 * (dtype == "f32"))
        np.testing.assert_array_equal(target.host(), data)


@pytest.mark.parametrize(("places", "width"), [(1, 1), (256, 3), (257, 1), (70_000, 1)])
@pytest.mark.parametrize(
    ("op", "function", "dtype"), [(ADD, np.add, "s32"), (ADD, np.add, "u64"), (MIN, np.fmin, "f32")]
)
def test_many_values_are_accumulated(af, places, width, op, function, dtype):
    indices = np.append(np.random.default_rng(places).integers(0, places, 100_000), places - 1).astype("i4")
    expected, values = sample((width, places), dtype), sample((width, len(indices)), dtype, seed=1)
    got = af.new("afx_accumulate_at", af.upload(expected), af.upload(indices), af.upload(values), 1, op).host()
    function.at(expected, (slice(None), indices), values)
    np.testing.assert_array_equal(got, expected)


@pytest.mark.parametrize(("places", "count"), [(1, 9), (300, 5000), (20_000, 60_000)])
def test_accumulated_floats_keep_their_own_scale(af, places, count):
    """Each element has one magnitude, from the least subnormal to near overflow, and half of the values go to one."""
    rng = np.random.default_rng(places)
    indices = np.where(rng.random(count) < 0.5, 0, rng.integers(0, places, count)).astype("i4")
    scales = 2.0 ** rng.integers(-149, 108, places)
    data, values = (
        (rng.normal(size=places) * scales).astype("f4"),
        (rng.normal(size=count) * scales[indices]).astype("f4"),
    )
    terms = [[old] for old in data.tolist()]
    for index, value in zip(indices, values.tolist()):
        terms[index].append(value)
    first, second = (
        af.new("afx_accumulate_at", *map(af.upload, (data, indices, values)), 0, ADD).host().ravel() for _ in range(2)
    )
    np.testing.assert_allclose(first, np.float32([math.fsum(own) for own in terms]), rtol=2e-7)
    np.testing.assert_array_equal(first, second)


def test_accumulated_infinities_and_zeros(af):
    inf, most = np.inf, np.finfo("f4").max
    cases = [  # the element, its values and the total
        (1, [inf, 2, inf], inf),
        (1, [-inf, most], -inf),
        (1, [inf, -inf], np.nan),
        (inf, [-inf], np.nan),
        (1, [np.nan, 1], np.nan),
        (most, [most], inf),
        (most, [most, -most], most),
        (0, [1e-45, 1e-45], 3e-45),
        (-0.0, [], -0.0),
    ]
    data, values, totals = zip(*cases)
    indices = np.repeat(np.arange(len(cases), dtype="i4"), [len(own) for own in values])
    operands = np.float32(data), indices, np.concatenate(values).astype("f4")
    got = af.new("afx_accumulate_at", *map(af.upload, operands), 0, ADD).host().ravel()
    np.testing.assert_array_equal(got, np.float32(totals))
    assert np.signbit(got[-1])


def test_accumulating_is_the_adjoint_of_a_lookup(af):
    indices, weights = np.arange(-9, 14, dtype="i4"), sample((23,), "s32")
    places = af.new("af_lookup", af.upload(np.arange(5, dtype="i4")), af.upload(indices), 0).host().ravel()
    got = af.new("afx_accumulate_at", af.upload(np.zeros(5, "i4")), af.upload(indices), af.upload(weights), 0, ADD)
    np.testing.assert_array_equal(got.host().ravel(), np.bincount(places, weights.ravel()))


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize(
    ("dtype", "other", "length"),
    [("f32", "f64", 300), ("f32", "f32", 64), ("u32", "s32", 37), ("s8", "f32", 1), ("f16", "f16", 9)],
)
@vouches_for("afx_search_sorted")
def test_search_sorted(af, side, dtype, other, length):
    line, values = sample((length,), dtype).ravel(), sample((20, 3), other, seed=1)
    values[:, 1] = line[0]
    if dtype == "f32":
        line[-5:], values[:5, 0, 0, 0] = SPECIAL, SPECIAL
    for kept in np.sort(line), line[:0]:
        got = af.new("afx_search_sorted", af.upload(kept), af.upload(values), side == "right").host()
        assert got.dtype == np.uint32
        np.testing.assert_array_equal(got, np.searchsorted(kept, values, side))


@pytest.mark.parametrize(("dtype", "other"), [("u1", "i8"), ("i8", "u8"), ("u8", "i2"), ("i4", "u4")])
def test_search_for_integers_of_another_type(af, dtype, other):
    def ends(kind):
        return [np.iinfo(kind).min, 0, 1, 1, np.iinfo(kind).max]

    line, values = ends(dtype), ends(other) * 1000
    got = af.new("afx_search_sorted", af.upload(np.array(line, dtype)), af.upload(np.array(values, other)), True)
    assert got.host().ravel().tolist() == [bisect.bisect_right(line, value) for value in values]


def quantiles(af, data, shares, dim):
    return af.new("afx_quantile", af.upload(data), len(shares), (C.c_double * len(shares))(*shares), dim).host()


@pytest.mark.parametrize(("dtype", "dim"), [("f32", 0), ("f64", 1), ("s32", 2), ("u8", 3)])
@vouches_for("afx_quantile")
def test_quantiles(af, dtype, dim):
    data, shares = sample((33, 10, 4), dtype), [0.5, 0, 1, 0.123, 0.99]
    if dtype[0] == "f":
        data[3, 2, 1], data[5, 5, 0] = np.nan, -np.nan
    expected = np.moveaxis(np.quantile(data.astype("f8"), shares, dim), 0, dim)
    got = quantiles(af, data, shares, dim)
    assert got.dtype == ("f8" if dtype == "f64" else "f4")
    np.testing.assert_allclose(got, expected, rtol=1e-6, atol=1e-14 if dtype == "f64" else 1e-6)


def test_quantiles_of_extremes(af):
    assert quantiles(af, np.array([-3e38, 3e38], "f4"), [0.5], 0).item() == 0
    assert quantiles(af, np.array([1, 2, np.inf], "f4"), [0.5, 0.75, 1], 0).ravel().tolist() == [2, np.inf, np.inf]


EXTENTS = dict(zip("ijklbc", [5, 4, 3, 6, 2, 1]))
SUBSCRIPTS = "ij ji ii ii->i ijk->kj iji->ij ijkl-> ij,jk ij,kj->ki ijb,jkb->bik i,j i,i ij,ij->ij ib,ib->b ijk,jl->"
SUBSCRIPTS += " ijkl,lkbc->cbji iij,jkk->ki ,ij ijkl,ji"


@pytest.mark.parametrize("subscripts", SUBSCRIPTS.split())
@vouches_for("afx_einsum")
def test_einsum(af, subscripts):
    shapes = [[EXTENTS[letter] for letter in term] for term in subscripts.split("->")[0].split(",")]
    for dtype, form in [("f32", "plain"), ("c64", "view"), ("s16", "lazy")]:
        data = [sample(shape or [1], dtype, seed) for seed, shape in enumerate(shapes)]
        plain = [x.reshape(shape).astype("i4" if dtype == "s16" else x.dtype) for x, shape in zip(data, shapes)]
        expected = four(np.asarray(np.einsum(subscripts, *plain)))
        got = af.new("afx_einsum", subscripts.encode(), *[*(FORMS[form](af, x) for x in data), None][:2]).host()
        assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
        np.testing.assert_allclose(got, expected, atol=1e-5 if dtype == "f32" else 1e-13)


def test_einsum_of_no_terms_is_zero(af):
    got = af.new("afx_einsum", b"ij,jk", af.upload(np.ones((2, 0), "f4")), af.upload(np.ones((0, 3), "f4")))
    np.testing.assert_array_equal(got.host(), np.zeros((2, 3, 1, 1)))


def integers(low, high, dtype, count=6000, engine=None):
    return ["afx_random_integers", C.c_int64(low), C.c_int64(high), 1, dims_of([count]), TYPE_CODE[dtype], engine]


@pytest.mark.parametrize(
    ("low", "high", "dtype", "digits"),
    [
        (-3, 3, "s8", 4),
        (4, 1000, "u16", 3),
        (0, 3 << 30, "u32", 1),
        (-(3 << 61), 3 << 61, "s64", 1),
        (2**62, 2**62 + 60000, "u64", 2),
    ],
)
@vouches_for("afx_random_integers")
def test_random_integers_are_digits_of_the_uniform_bits(af, low, high, dtype, digits):
    af.call("af_set_seed", 5)
    got = af.new(*integers(low, high, dtype)).host().ravel()
    af.call("af_set_seed", 5)
    span, draw = high - low, ["af_randu", 1, dims_of([6000 // digits]), TYPE_CODE["u64"]]
    upper, lower = (af.new(*draw).host().ravel().tolist() for _ in range(2))
    fractions = [(a << 64) + b * (span > 2**32) for a, b in zip(upper, lower)]
    wanted = [low + (f * span ** (place + 1) >> 128) % span for place in range(digits) for f in fractions]
    assert got.dtype == NUMPY[dtype] and got.tolist() == wanted
    assert stats.chisquare(np.bincount([(n - low) * 6 // (high - low) for n in got.tolist()])).pvalue > 1e-4


def test_a_long_accumulation_loses_nothing(af):
    count = 1000 if is_pocl(af) else (1 << 24) + 8
    zeros = af.new("af_constant", 0, 1, dims_of([count]), TYPE_CODE["s32"])
    assert (
        af.new("afx_accumulate_at", af.upload(np.float32([0])), zeros, af.upload(np.float32([1])), 0, ADD).host()
        == count
    )


@vouches_for("afx_random_permutation")
def test_random_permutations(af):
    af.call("af_set_seed", 5)
    first, second, none = (af.new("afx_random_permutation", C.c_int64(n), None).host().ravel() for n in (5000, 5000, 0))
    assert sorted(first) == sorted(second) == list(range(5000)) and none.size == 0
    assert np.abs(np.triu(np.corrcoef([first, second, np.arange(5000)]), 1)).max() < 0.06


def as_sparse(af, matrix, storage=CSR):
    matrix = matrix.tocoo() if storage == COO else matrix.tocsc() if storage == CSC else matrix.tocsr()
    indices = (
        (matrix.row, matrix.col) if storage == COO else (matrix.indptr, matrix.indices)[:: 1 if storage == CSR else -1]
    )
    parts = [af.upload(matrix.data), *(af.upload(part.astype("i4")) for part in indices)]
    return af.new("af_create_sparse_array", *matrix.shape, *parts, storage)


@pytest.mark.parametrize(
    ("dtype", "density", "formats"), [("f32", 0.1, (CSR, CSR)), ("c64", 0.02, (COO, CSC)), ("f64", 0.001, (CSC, COO))]
)
@vouches_for("afx_sparse_matmul")
def test_product_of_sparse_matrices(af, dtype, density, formats):
    a, b = (sparse.random(*shape, density, dtype=NUMPY[dtype], random_state=3) for shape in [(40, 70), (70, 30)])
    got = af.new("afx_sparse_matmul", as_sparse(af, a, formats[0]), as_sparse(af, b, formats[1]))
    expected = (a @ b).tocsr().sorted_indices()
    for name, part in [("values", expected.data), ("row_idx", expected.indptr), ("col_idx", expected.indices)]:
        np.testing.assert_allclose(af.new(f"af_sparse_get_{name}", got).host().ravel(), part, rtol=1e-6)


def load(af, path):
    return af.new("afx_load_npy", bytes(path)).host()


@pytest.mark.parametrize("dtype", NUMPY)
@vouches_for("afx_save_npy", "afx_load_npy")
def test_npy_files(af, tmp_path, dtype):
    data, path = sample((5, 1, 3), dtype)[..., 0], tmp_path / "größe %s.npy"
    for form in FORMS.values():
        af.call("afx_save_npy", bytes(path), form(af, four(data)))
        np.testing.assert_array_equal(np.load(path), data, strict=True)
    for order, ends, version in [("C", "<", 1), ("C", ">", 2), ("F", "<", 3), ("F", ">", 1)]:
        with path.open("wb") as file:
            np.lib.format.write_array(file, data.astype(data.dtype.newbyteorder(ends), order), (version, 0))
        np.testing.assert_array_equal(load(af, path), four(data))


@pytest.mark.parametrize("shape", [(), (1,), (0,), (3, 0), (2, 3, 4, 5), (1500, 1500)], ids=str)
def test_npy_shapes(af, tmp_path, shape):
    data = np.random.default_rng(0).random(shape, "f4")
    np.save(path := tmp_path / "a.npy", data)
    af.call("afx_save_npy", bytes(path), af.new("afx_load_npy", bytes(path)))
    np.testing.assert_array_equal(four(np.load(path)), four(data), strict=True)


def saved(data):
    np.save(file := io.BytesIO(), data)
    return file.getvalue()


def with_shape(text):
    header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': {text}}}\n".encode()
    return b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header


BAD_FILES = {
    "no .npy": (b"1,2,3\n", ARG),
    "versions 1 to 3": (b"\x93NUMPY\2\0\xff\xff\xff\xff", ARG),
    "cut short": (saved(np.ones(9))[:-1], ARG),
    "damaged": (saved(np.ones(9))[:40], ARG),
    "records": (saved(np.zeros(2, [("x", "f4")])), ARG),
    "not numbers": (with_shape("(" * 3000 + ")" * 3000), ARG),
    "counted": (with_shape("(4294967296, 4294967296)"), ARG),
    "<U4": (saved(np.array(["text"])), TYPE),
    "|O": (saved(np.array([None])), TYPE),
    "5 dimensions": (saved(np.ones([2] * 5)), SIZE),
}


@pytest.mark.parametrize("words", BAD_FILES)
def test_bad_npy_files(af, tmp_path, words):
    (path := tmp_path / "a.npy").write_bytes(BAD_FILES[words][0])
    code, message = refusal(af, af.new, "afx_load_npy", bytes(path))
    assert code == BAD_FILES[words][1] and words in message and "a.npy" in message


def test_damaged_npy_headers_are_no_internal_error(af, tmp_path):
    whole, path, rng = saved(np.ones((3, 4), "f4")), tmp_path / "a.npy", np.random.default_rng(0)
    for at, byte in zip(rng.integers(6, 72, 300), rng.choice(list(b"\0\xff0199-(),'L"), 300)):
        path.write_bytes(whole[:at] + bytes([byte]) + whole[at + 1 :])
        handle = C.c_void_p()
        assert af.dll.afx_load_npy(C.byref(handle), bytes(path)) in (0, ARG, SIZE, TYPE)
        af.call("af_release_array", handle)


def test_refusals_name_the_argument(af):
    a, z, n = (af.upload(sample(shape, dtype)) for shape, dtype in [((3, 4), "f32"), ((3,), "c32"), ((2,), "s32")])
    wide = as_sparse(af, sparse.eye(3, 4, dtype="f4"))
    for code, words, *call in [
        (SIZE, "values is", "afx_accumulate_at", a, n, a, 0, ADD),
        (TYPE, "indices is c32", "afx_accumulate_at", a, z, a, 0, ADD),
        (TYPE, "in is c32", "afx_accumulate_at", z, n, z, 0, MAX),
        (SIZE, "sorted is", "afx_search_sorted", a, a, 0),
        (TYPE, "values is c32", "afx_search_sorted", n, z, 0),
        (ARG, "shares[1] is NaN", "afx_quantile", a, 2, (C.c_double * 2)(0, np.nan), 0),
        (ARG, '"ij,j"', "afx_einsum", b"ij,j", a, None),
        (ARG, '"ij->ii"', "afx_einsum", b"ij->ii", a, None),
        (ARG, '"ij->k"', "afx_einsum", b"ij->k", a, None),
        (ARG, '"...i"', "afx_einsum", b"...i", a, None),
        (SIZE, "lhs is", "afx_einsum", b"i", a, None),
        (SIZE, "j is also 4", "afx_einsum", b"ij,jk", a, a),
        (ARG, "low is 3", *integers(3, 3, "s32")),
        (ARG, "low is -1", *integers(-1, 3, "u64")),
        (ARG, "high is 257", *integers(0, 257, "u8")),
        (TYPE, "type is f32", *integers(0, 2, "f32")),
        (SIZE, "4 columns", "afx_sparse_matmul", wide, wide),
        (ARG, "rhs is a dense", "afx_sparse_matmul", wide, a),
    ]:
        got, message = refusal(af, af.new, *call)
        assert got == code and words in message, message
