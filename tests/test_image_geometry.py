"""Colour spaces, warps and patches."""

import colorsys
import ctypes as C

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from arrays import ARG, SIZE, as_view, is_pocl, refusal, sample

NEAREST, LINEAR, BILINEAR, BILINEAR_COSINE, BICUBIC_SPLINE = 0, 1, 2, 6, 9


def test_hsv(af):
    # Quarters, so that there are grays, blacks and ties between channels.
    rgb = (sample((9, 30, 3, 2), "u8") % 5 / 4).astype("f4")
    hsv = af.new("af_rgb2hsv", as_view(af, rgb))
    np.testing.assert_allclose(hsv.host(), np.apply_along_axis(lambda c: colorsys.rgb_to_hsv(*c), 2, rgb), atol=1e-6)
    np.testing.assert_allclose(af.new("af_hsv2rgb", hsv).host(), rgb, atol=1e-6)


def test_ycbcr_and_gray_in_a_batch(af):
    rgb = abs(sample((9, 7, 3, 2)))
    bt601 = [[65.481, 128.553, 24.966], [-37.797, -74.203, 112], [112, -93.786, -18.214]]
    ycbcr = af.new("af_rgb2ycbcr", af.upload(rgb), 601)
    np.testing.assert_allclose(ycbcr.host(), np.einsum("ck,ijkn->ijcn", bt601, rgb) + [[16], [128], [128]], atol=1e-3)
    np.testing.assert_allclose(af.new("af_ycbcr2rgb", ycbcr, 601).host(), rgb, atol=1e-5)
    gray = sample((9, 7, 1, 2), "u8")
    wanted = gray * np.array([[2], [0.5], [3]], "f4")
    np.testing.assert_array_equal(af.new("af_gray2rgb", af.upload(gray), 2, 0.5, 3).host(), wanted, strict=True)


@pytest.mark.parametrize(("columns", "method"), [(2, BILINEAR), (3, BICUBIC_SPLINE)])
def test_a_forward_transform_moves_each_place_by_its_matrix(af, columns, method):
    # Both methods reproduce a ramp, so each pixel of these two ramps says where it came from.
    ramps = np.moveaxis(np.indices((40, 30), "f4"), 0, 2)[..., None]
    matrices = np.eye(3)[..., None, None] + sample((3, 3, 1, 2)) * np.array([0.2, 0.2, 2])[:, None, None, None]
    matrices[:, 2] = np.array([0.002, -0.001, 1] if columns == 3 else [0, 0, 1])[:, None, None]
    given = as_view(af, matrices[:, :columns].astype("f4"))
    got = af.new("af_transform", as_view(af, ramps), given, 35, 33, method, False).host()
    for n in range(2):
        source = np.stack([*np.indices((35, 33)), np.ones((35, 33))], 2) @ np.linalg.inv(matrices[:, :, 0, n])
        source = source[..., :2] / source[..., 2:]
        inside, outside = ((source > 1) & (source < [38, 28])).all(2), ((source < -0.01) | (source > [40, 30])).any(2)
        assert inside.sum() > 500 and outside.any()
        np.testing.assert_allclose(got[..., n][inside], source[inside], atol=1e-3)
        assert not got[..., n][outside].any()


def test_quarter_turns_are_exact(af):
    data = sample((13, 8, 2), "s64") * (2**50 + 1)
    for turns in (1, 2, -1):
        got = af.new("af_rotate", af.upload(data), turns * np.pi / 2, False, NEAREST).host()
        np.testing.assert_array_equal(got, np.rot90(data, turns), strict=True)


def test_the_cosine_method_eases(af):
    step = np.array([[0, 0], [1, 1]], "f4")
    got = af.new("af_resize", af.upload(step), 8, 2, BILINEAR_COSINE).host()[:5, 0, 0, 0]
    np.testing.assert_allclose(got, (1 - np.cos(np.linspace(0, np.pi, 5))) / 2, atol=1e-6)


def test_results_go_through_a_view_into_its_parent(af):
    data, parent = sample((4, 3)), af.upload(np.ones((4, 5), "f4"))
    target, identity = af.index(parent, (0, 3, 1), (1, 3, 1)), af.upload(np.eye(3, 2, dtype="f4"))
    out = C.byref(target._as_parameter_)
    af.call("af_transform_v2", out, af.upload(data), identity, 0, 0, NEAREST, True)
    af.call("af_wrap_v2", out, af.upload(data), 4, 3, 4, 1, 1, 1, 0, 0, True)
    wanted = np.pad(2 * data, [(0, 0), (1, 1), (0, 0), (0, 0)], constant_values=1)
    np.testing.assert_array_equal(parent.host(), wanted)
    assert refusal(af, af.call, "af_transform_v2", out, parent, identity, 0, 0, NEAREST, True)[0] == SIZE


@pytest.mark.parametrize(("stride", "is_column"), [((1, 2), True), ((5, 10**15), False)], ids=str)
def test_wrap_is_the_adjoint_of_unwrap(af, stride, is_column):
    data, geometry = sample((23, 17, 2, 3), "s32"), (4, 3, *stride, 2, 1, is_column)
    padded = np.pad(data, [(2, 2), (1, 1), (0, 0), (0, 0)])
    windows = sliding_window_view(padded, (4, 3), (0, 1))[:: stride[0], :: stride[1]]
    wanted = windows.transpose(4, 5, 0, 1, 2, 3).reshape(12, -1, 2, 3, order="F")
    wanted = wanted if is_column else wanted.swapaxes(0, 1)
    np.testing.assert_array_equal(af.new("af_unwrap", as_view(af, data), *geometry).host(), wanted, strict=True)
    other = sample(wanted.shape, "s32", seed=1)
    wrapped = af.new("af_wrap", as_view(af, other), 23, 17, *geometry).host()
    np.testing.assert_array_equal((wrapped * data).sum((0, 1)), (other * wanted).sum((0, 1)))


def test_wrap_adds_each_window_in_its_place(af):
    rng = np.random.default_rng(0)
    for case in range(8 if is_pocl(af) else 40):
        size, stride, padding = rng.integers(1, 30, 2), rng.choice([1, 1, 2, 3, 7, 40], 2), rng.choice([0, 0, 1, 9], 2)
        stride = stride if case % 2 else np.ones(2, int)
        window = np.minimum(rng.choice([1, 2, 3, 5, 99], 2), size + 2 * padding)
        counts, is_column = (size + 2 * padding - window) // stride + 1, bool(rng.integers(2))
        parts, wanted = rng.integers(-50, 50, (*window, *counts, 2), "i4"), np.zeros((*(size + 2 * padding), 2), "i4")
        for place in np.ndindex(*counts):
            wanted[tuple(map(slice, place * stride, place * stride + window))] += parts[:, :, place[0], place[1]]
        matrix = parts.reshape(window.prod(), -1, 2, order="F")
        geometry = np.r_[size, window, stride, padding].tolist()
        got = af.new("af_wrap", af.upload(matrix if is_column else matrix.swapaxes(0, 1)), *geometry, is_column).host()
        np.testing.assert_array_equal(got[..., 0], wanted[tuple(map(slice, padding, padding + size))], str(geometry))


def test_refusals(af):
    image, most = af.upload(sample((6, 5))), 2**63 - 1
    for code, name, *arguments in [
        (ARG, "af_resize", image, 3, 3, LINEAR),
        (SIZE, "af_resize", image, 0, 3, NEAREST),
        (101, "af_resize", image, most, most, NEAREST),
        (SIZE, "af_translate", image, 1, 1, -2, 3, NEAREST),
        (SIZE, "af_scale", image, 0, 2, 0, 0, NEAREST),
        (ARG, "af_rotate", image, np.nan, True, NEAREST),
        (ARG, "af_transform", None, image, 0, 0, NEAREST, True),
        (ARG, "af_unwrap", image, 7, 2, 1, 1, 0, 0, True),
        (101, "af_unwrap", image, most, most, 1, 1, most - 1, most - 1, True),
        (SIZE, "af_wrap", image, most, most, most, 2, 1, 1, most, -most, True),
        (ARG, "af_rgb2hsv", image),
        (301, "af_color_space", image, 2, 0),
    ]:
        assert refusal(af, af.new, name, *arguments)[0] == code, name
