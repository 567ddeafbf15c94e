"""Median filters, erosion and dilation."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from arrays import as_view, sample


def windows(data, window, **border):
    """The window around each element, flat along a fifth dimension."""
    window = (*window, 1, 1, 1)[:4]
    padded = np.pad(data, [(side // 2, (side - 1) // 2) for side in window], **border)
    return sliding_window_view(padded, window).reshape(*data.shape, -1)


MEDIANS = [
    ((2200, 70), (3, 3), "f32", 0),
    ((150, 90, 2), (3, 3), "u8", 1),
    ((150, 70), (5, 5), "f32", 1),
    ((20, 9), (4, 4), "s16", 0),
    ((1, 2, 2), (3, 3), "s32", 1),
    ((7, 12_000), (3, 3), "f32", 1),
    ((40, 30), (11, 11), "u16", 0),
    ((90, 100, 2), (17, 17), "f32", 1),
    ((5000, 2), (9,), "f64", 1),
    ((700, 2), (300,), "u32", 0),
    ((450, 310), (8, 8), "f64", 0),
    ((600, 460), (9, 9), "s8", 1),
    ((140_000, 2), (51,), "u16", 0),
]


@pytest.mark.parametrize(("shape", "window", "dtype", "reflect"), MEDIANS, ids=str)
def test_median(af, shape, window, dtype, reflect):
    data = sample(shape, dtype)
    wanted = np.median(windows(data, window, mode="reflect" if reflect else "constant"), -1).astype(data.dtype)
    got = af.new(f"af_medfilt{len(window)}", as_view(af, data), *window, reflect).host()
    np.testing.assert_array_equal(got, wanted, strict=True)


MASKS = [
    ((2200, 70), (5, 5), "f32"),
    ((150, 90, 2), (4, 3), "u8"),
    ((150, 90), (11, 40), "s16"),
    ((9, 30_000), (3, 4), "u8"),
    ((70, 20, 6, 2), (3, 2, 3), "s32"),
]


@pytest.mark.parametrize(("shape", "window", "dtype"), MASKS, ids=str)
@pytest.mark.parametrize("is_full", [True, False])
def test_erosion_and_dilation(af, shape, window, dtype, is_full):
    data, mask = sample(shape, dtype), np.maximum(sample(window, seed=1), is_full)
    lowest = {"f": -np.inf, "b": 0}[data.dtype.kind] if data.dtype.kind in "fb" else np.iinfo(data.dtype).min
    if len(window) == 2:
        borders = {"af_erode": {"mode": "edge"}, "af_dilate": {"constant_values": lowest}}
    else:
        limits = np.iinfo(data.dtype)
        borders = {"af_erode3": {"constant_values": limits.max}, "af_dilate3": {"constant_values": limits.min}}
    for (name, border), extreme in zip(borders.items(), (np.min, np.max)):
        wanted = extreme(windows(data, window, **border)[..., mask.ravel() > 0], -1)
        got = af.new(name, as_view(af, data), af.upload((mask > 0).astype("f4"))).host()
        np.testing.assert_array_equal(got, wanted, name, strict=True)


def test_a_square_may_be_far_larger_than_the_image(af):
    data = sample((9, 7))
    assert (af.new("af_minfilt", af.upload(data), 10**12, 10**12, 0).host() == data.min()).all()
    assert not af.new("af_medfilt2", af.upload(data), 10**12, 10**12, 0).host().any()
