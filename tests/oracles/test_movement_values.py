"""Making arrays, and moving their elements."""

import ctypes as C

import numpy as np

from afcall import NUMPY, TYPE_CODE, dims_of
from arrays import indexers, sample, sequences
from opinions import ALL, EMPTIES, REALS, SHAPES, agree, awkward, exact, opinion

BEFORE, AFTER = (2, 0, 1, 0), (9, 1, 0, 0)
PADDINGS = ["constant", "symmetric", "edge", "wrap"]


def triangle(cut, x, unit):
    ones = np.eye(*x.shape[:2], dtype=bool)[..., None, None]
    return np.where(ones & unit, 1, np.where(cut(np.ones(x.shape[:2], bool))[..., None, None], exact(x), 0))


MOVES = {
    "tile": ([(2, 1, 3, 1), (1, 2, 1, 2)], lambda x, *times: np.tile(x, times)),
    "shift": ([(1, -2, 0, 0), (-71, 8, 3, 1)], lambda x, *by: np.roll(x, by, (0, 1, 2, 3))),
    "reorder": ([(1, 0, 2, 3), (0, 2, 1, 3), (3, 2, 0, 1)], lambda x, *order: x.transpose(order)),
    "flip": ([(0,), (1,), (3,)], np.flip),
    "flat": ([()], lambda x: x.reshape((-1, 1, 1, 1), order="F")),
    "transpose": ([(False,), (True,)], lambda x, conjugate: (np.conj(exact(x)) if conjugate else x).swapaxes(0, 1)),
    "lower": ([(False,), (True,)], lambda x, unit: triangle(np.tril, x, unit)),
    "upper": ([(False,), (True,)], lambda x, unit: triangle(np.triu, x, unit)),
    "diag_extract": ([(0,), (1,), (4,), (-2,), (-6,)], lambda x, k: np.moveaxis(x.diagonal(k), 2, 0)[:, None]),
    "diff1": ([(0,), (1,), (2,)], lambda x, dim: np.diff(exact(x), 1, dim)),
    "diff2": ([(0,), (1,), (2,)], lambda x, dim: np.diff(exact(x), 2, dim)),
}


@opinion(MOVES, dtype=ALL, shape=[*SHAPES, *EMPTIES])
def test_moves(af, name, dtype, shape):
    data, (calls, reference) = awkward(shape, dtype, "plain" if "diff" in name else "special"), MOVES[name[3:]]
    for arguments in calls:
        agree(af.new(name, af.upload(data), *arguments), reference(data, *arguments), 4 * ("diff" in name), 1)


@opinion("moddims", dtype=ALL, shape=SHAPES)
def test_reshaping(af, name, dtype, shape):
    data = awkward(shape, dtype, "special")
    agree(af.new(name, af.upload(data), 4, dims_of(shape[::-1])), data.reshape(shape[::-1], order="F"), 0)


@opinion("transpose_inplace", dtype=ALL, side=[1, 9])
def test_transposing_in_place(af, name, dtype, side):
    data = sample((side, side, 2), dtype)
    af.call(name, x := af.upload(data), True)
    agree(x, np.conj(exact(data)).swapaxes(0, 1), 0)


@opinion("pad", dtype=ALL, shape=[*SHAPES, *EMPTIES], rule=range(4))
def test_padding(af, name, dtype, shape, rule):
    data = awkward(shape, dtype, "special")
    if data.size or not rule:
        got = af.new(name, af.upload(data), 4, dims_of(BEFORE), 4, dims_of(AFTER), rule)
        agree(got, np.pad(data, list(zip(BEFORE, AFTER)), PADDINGS[rule]), 0)


@opinion("diag_create", dtype=ALL, length=[1, 4], above=[0, 2, -3])
def test_diagonal_matrices(af, name, dtype, length, above):
    data = awkward((length, 2), dtype, "special")
    wanted = np.stack([np.diag(column, above) for column in data[..., 0, 0].T], 2)
    agree(af.new(name, af.upload(data), above), wanted[..., None], 0)


@opinion("join join_many", dtype=ALL, shape=SHAPES, dim=range(4))
def test_joins(af, name, dtype, shape, dim):
    parts = [awkward(shape[:dim] + (n,) + shape[dim + 1 :], dtype, "special", n) for n in (1, 3, 0, 2)]
    arrays = [af.upload(part) for part in parts]
    if name == "af_join":
        return agree(af.new(name, dim, *arrays[:2]), np.concatenate(parts[:2], dim), 0)
    handles = (C.c_void_p * 4)(*[array._as_parameter_ for array in arrays])
    agree(af.new(name, dim, 4, handles), np.concatenate(parts, dim), 0)


@opinion("identity range iota", dtype=ALL, shape=SHAPES)
def test_counting(af, name, dtype, shape):
    places, code = np.indices(shape), TYPE_CODE[dtype]
    arguments, wanted = {
        "af_identity": ((), places[0] == places[1]),
        "af_range": ((1,), places[1]),
        "af_iota": ((2, dims_of((2, 3))), np.tile(np.ravel_multi_index(places, shape, order="F"), (2, 3, 1, 1))),
    }[name]
    agree(af.new(name, 4, dims_of(shape), *arguments, code), wanted, 0)


@opinion("constant", dtype=ALL, value=[0, 0.5, 7.9, 256, 1e30, np.inf, -np.inf, -1e300])
def test_a_constant_is_the_number_cast(af, name, dtype, value):
    got, to = af.new(name, value, 1, dims_of([2]), TYPE_CODE[dtype]).host(), np.dtype(NUMPY[dtype])
    if to.kind in "iu" and value != 256:
        value = min(max(value, np.iinfo(to).min), np.iinfo(to).max)
    agree(got != 0 if dtype == "b8" else got, np.full((2, 1, 1, 1), value != 0 if dtype == "b8" else value), 1)


@opinion("constant_complex constant_long constant_ulong")
def test_wide_constants(af, name):
    arguments, value = {
        "af_constant_complex": ((1e300, -0.1, 1, dims_of([1]), TYPE_CODE["c64"]), 1e300 - 0.1j),
        "af_constant_long": ((1 - 2**63, 1, dims_of([1])), 1 - 2**63),
        "af_constant_ulong": ((2**64 - 1, 1, dims_of([1])), 2**64 - 1),
    }[name]
    assert af.new(name, *arguments).host().item() == value


CHOICES = [
    f"{verb}{kind}"
    for verb in ("select_scalar_r", "select_scalar_l", "replace_scalar")
    for kind in ("", "_long", "_ulong")
]


@opinion(["select", "replace", *CHOICES], dtype=ALL, shape=SHAPES)
def test_choosing(af, name, dtype, shape):
    mask, a, b = sample(shape, "b8", 2), awkward(shape, dtype, "special"), awkward(shape, dtype, "special", 1)
    other = af.upload(b)
    if "scalar" in name:
        b = other = 2**62 + 1 if "long" in name and dtype in ("s64", "u64") else 1
    if "replace" in name:
        af.call(name, got := af.upload(a), af.upload(mask), other)
    elif "scalar_l" in name:
        got, mask = af.new(name, af.upload(mask), other, af.upload(a)), ~mask
    else:
        got = af.new(name, af.upload(mask), af.upload(a), other)
    agree(got, np.where(mask, a, np.asarray(b).astype(a.dtype)), 0)


@opinion("index index_gen lookup assign_seq assign_gen", dtype=ALL, shape=SHAPES, numbers=["s32", "u64", "u8", "f32"])
def test_indexing(af, name, dtype, shape, numbers):
    data, rows = awkward(shape, dtype, "special"), np.arange(shape[0])[::-2]
    backwards, rest = (shape[0] - 1, rows[-1], -2), [(0, extent - 1, 1) for extent in shape[1:]]
    listed = af.upload(rows.astype(NUMPY[numbers]))
    picks = indexers(listed, *rest) if name.endswith("gen") else sequences(backwards, *rest)
    if name == "af_lookup":
        agree(af.new(name, af.upload(data), listed, 0), data[rows], 0)
    elif "index" in name:
        agree(af.new(name, af.upload(data), *picks), data[rows], 0)
    else:
        got = af.new(name, af.upload(data), *picks, af.upload(part := awkward(data[rows].shape, dtype, "huge", 1)))
        data[rows] = part
        agree(got, data, 0)


@opinion("where", dtype=[*REALS, "c32"], shape=[*SHAPES, *EMPTIES], kind=["tiny", "special"])
def test_where(af, name, dtype, shape, kind):
    data = awkward(shape, dtype, kind)
    agree(af.new(name, af.upload(data)), np.flatnonzero(data.ravel("F")).reshape(-1, 1, 1, 1))
