"""Fourier transforms, and convolution by them, agree with NumPy at awkward lengths."""

import numpy as np
import pytest

from afcall import dims_of
from arrays import FORMS, SPAN, sample

SUFFIX = {1: "", 2: "2", 3: "3"}

# A rank and a shape: every radix, several passes, primes short and long, ones, and a batch past 65,535.
CASES = [
    (1, (1, 3), "c32"),
    (1, (4096, 3), "c32"),
    (1, (2 * 3 * 5 * 7 * 11 * 13, 2), "c64"),
    (1, (3, 70_001), "c32"),
    (1, (65_537,), "c32"),
    (2, (17, 2048, 2), "c32"),
    (3, (6, 19, 19, 2), "c64"),
]


def assert_close(got, wanted):
    assert got.shape == wanted.shape
    assert np.linalg.norm(got - wanted) <= 16 * np.finfo(got.dtype).eps * np.linalg.norm(wanted)


def spectrum(data, rank):
    return np.fft.fftn(data.astype("c16"), axes=range(rank))


@pytest.mark.parametrize(("rank", "shape", "dtype"), CASES, ids=str)
def test_there_and_back(af, rank, shape, dtype):
    data, name = sample(shape, dtype), f"fft{SUFFIX[rank]}"
    given = af.upload(data)
    result = af.new(f"af_{name}", given, 2, *[0] * rank)
    assert_close(result.host(), 2 * spectrum(data, rank))
    np.testing.assert_array_equal(given.host(), data)
    af.call(f"af_i{name}_inplace", result, 0.5 / np.prod(shape[:rank]))
    assert_close(result.host(), data)


@pytest.mark.parametrize(
    ("rank", "shape", "dtype"),
    [(1, (1, 2), "f32"), (1, (10_000, 3), "f32"), (2, (23, 6, 2), "f64"), (3, (4, 3, 3, 2), "f32")],
    ids=str,
)
def test_real_transforms(af, rank, shape, dtype):
    data, name, rows = sample(shape, dtype), f"af_fft{SUFFIX[rank]}", shape[0] // 2 + 1
    # The view begins at an odd element.
    given = af.index(af.upload(np.append(data.dtype.type(0), data.ravel("F"))), (1, data.size, 1))
    given = af.new("af_moddims", given, 4, dims_of(data.shape))
    half = af.new(f"{name}_r2c", given, 1, *[0] * rank).host()
    assert_close(half, spectrum(data, rank)[:rows])
    # No real array has this spectrum.
    arbitrary = half + sample(half.shape, "c32")
    given = af.upload(arbitrary)
    back = af.new(f"{name}_c2r", given, 1 / np.prod(shape[:rank]), shape[0] % 2)
    assert_close(back.host(), np.fft.irfftn(arbitrary.astype("c16"), shape[:rank][::-1], range(rank)[::-1]))
    np.testing.assert_array_equal(given.host(), arbitrary)


@pytest.mark.parametrize("form", FORMS)
def test_padding_and_cutting(af, form):
    data = sample((5, 9, 2))
    result = af.new("af_ifft2", FORMS[form](af, data), 1 / 32, 8, 4)
    assert_close(result.host(), np.fft.ifft2(data.astype("f8"), (8, 4), (0, 1)))


@pytest.mark.parametrize("part", [(SPAN, (1, 2, 1)), ((2, 5, 1), SPAN)], ids=["contiguous", "strided"])
def test_in_place_through_a_view(af, part):
    data = sample((8, 4), "c32")
    whole = af.upload(data)
    earlier = af.new("af_conjg", whole)
    af.call("af_fft_inplace", af.index(whole, *part), 1)
    np.testing.assert_array_equal(earlier.host(), data.conj())
    where = tuple(slice(None) if axis == SPAN else slice(axis[0], axis[1] + 1) for axis in part)
    data[where] = spectrum(data[where], 1)
    assert_close(whole.host(), data)


def test_any_size_of_plan_cache(af):
    data = sample((8, 4), "c32")
    for size in (0, 1, 16):
        af.call("af_set_fft_plan_cache_size", size)
        assert_close(af.new("af_fft2", af.upload(data), 1, 0, 0).host(), spectrum(data, 2))


@pytest.mark.parametrize(
    ("rank", "shape", "filter_shape", "dtype"),
    [(1, (20, 1, 2), (45, 3), "c32"), (2, (11, 6, 2), (4, 3, 1, 2), "f32"), (1, (100, 2), (21,), "s32")],
    ids=str,
)
def test_convolution(af, rank, shape, filter_shape, dtype):
    signal, taps = sample(shape, dtype), sample(filter_shape, dtype, seed=1)
    if dtype == "s32":
        signal *= 9973
    full = sum(
        np.pad(signal, [(n, filter_shape[d] - 1 - n) for d, n in enumerate(at)] + [(0, 0)] * (4 - rank))
        * taps[tuple(slice(n, n + 1) for n in at)]
        for at in np.ndindex(filter_shape[:rank])
    )
    same = full[tuple(slice(n // 2, n // 2 + m) for m, n in zip(shape[:rank], filter_shape))]
    for mode, wanted in enumerate([same, full]):
        got = af.new(f"af_fft_convolve{rank}", af.upload(signal), af.upload(taps), mode).host()
        np.testing.assert_allclose(got, wanted, rtol=0, atol=2e-5, strict=True)
