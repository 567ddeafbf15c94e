"""Warps, filters, colours and totals of images."""

import colorsys
import ctypes as C

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage, signal

from afcall import TYPE_CODE
from arrays import TYPE, refusal, sample
from opinions import ALL, FLOATS, REALS, agree, agree_as_pixels, awkward, exact, opinion, wide

NEAREST, BILINEAR, LOWER, BICUBIC = 0, 2, 4, 7
NUMBERS = [name for name in REALS if name != "b8"]
IMAGES = [(9, 7, 2, 1), (1, 6, 1, 1), (5, 1, 3, 1)]
LEVELS = ["plain", "flat", "huge"]


def pixels(shape, dtype, kind, seed=0):
    """Huge floats are only so large that their squares fit."""
    if kind == "huge" and dtype in FLOATS:
        return sample(shape, dtype, seed) * (100 if dtype == "f16" else 1e12)
    return awkward(shape, dtype, kind, seed)


def windows(data, radius, mode):
    padded = np.pad(wide(data), [(radius, radius)] * 2 + [(0, 0)] * 2, mode)
    return sliding_window_view(padded, (2 * radius + 1,) * 2, (0, 1))


def blended(data, at, method):
    """Keys's cubic has the slope -1. The edges repeat."""

    def weights(coordinates, extent):
        taps = np.floor(coordinates)[..., None] + np.arange(-1, 3)
        d = abs(taps - coordinates[..., None])
        cubic = np.where(d < 1, d**3 - 2 * d**2 + 1, -(d**3) + 5 * d**2 - 8 * d + 4)
        return np.clip(taps, 0, extent - 1).astype(int), cubic if method == BICUBIC else np.maximum(1 - d, 0)

    (rows, down), (columns, across) = weights(at[0], data.shape[0]), weights(at[1], data.shape[1])
    return np.einsum("xyi,xyj,xyijcn->xycn", down, across, wide(data)[rows[..., :, None], columns[..., None, :]])


TURN, SHEAR = np.array([[np.cos(0.5), np.sin(0.5)], [-np.sin(0.5), np.cos(0.5)]]), np.tan(np.float32(0.3))
MATRIX = np.array([[0.75, 0.25], [-0.125, 1.5], [0.5, -0.25]], "f4")
# The arguments before the method, the result's size, and the map from a result's pixel to the image.
WARPS = {
    "resize": lambda h, w: ((20, 4), (20, 4), np.diag([h / 20, w / 4]), 0),
    "scale": lambda h, w: ((3, 0, 0, 10), (3 * h, 10), np.diag([1 / 3, w / 10]), 0),
    "translate": lambda h, w: ((-1.25, 0.5, 0, 9), (h, 9), np.eye(2), (-1.25, 0.5)),
    "skew": lambda h, w: ((0.3, 0, 0, 0), (h, w), [[1, -SHEAR], [0, 1]], 0),
    "rotate": lambda h, w: ((0.5, True), (h, w), TURN.round(3), ((np.eye(2) - TURN) @ (h - 1, w - 1) / 2).round(3)),
    "transform": lambda h, w: ((MATRIX, 8, 5), (8, 5), MATRIX[:2].T, MATRIX[2]),
    "transform_v2": lambda h, w: ((MATRIX, 0, 0), (h, w), MATRIX[:2].T, MATRIX[2]),
}


@opinion(WARPS, dtype=[*NUMBERS, "c32"], shape=IMAGES, kind=[*LEVELS, "special"], method=[BILINEAR, BICUBIC])
def test_warps(af, name, dtype, shape, kind, method):
    data = pixels(shape, dtype, "plain" if kind == "special" and dtype in FLOATS else kind)
    arguments, size, matrix, offset = WARPS[name[3:]](*shape[:2])
    at = np.moveaxis(np.moveaxis(np.indices(size), 0, -1) @ np.transpose(matrix) + offset, -1, 0)
    is_inside = (at[0] > -1e-4) & (at[1] > -1e-4) & (at[0] < shape[0]) & (at[1] < shape[1])
    wanted, scale = blended(data, at, method) * is_inside[..., None, None], abs(wide(data)).max()
    arguments = [af.upload(a) if isinstance(a, np.ndarray) else a for a in arguments]
    got = af.new(name, af.upload(data), *arguments, method, *[name != "af_skew"] * ("skew" in name or "form" in name))
    # The place is only as exact as an f32; and a bilinear blend is truncated.
    slack = 0.51 + float(np.ptp(wide(data).real)) * 1e-5 + 0.5 * (method == BILINEAR)
    agree_as_pixels(
        got,
        wanted,
        0.1 if kind == "flat" else slack,
        ulps=2**30 if name == "af_skew" and dtype == "f64" else 64,
        scale=scale,
    )


@pytest.mark.parametrize(("old", "new"), [(3, 21), (49, 7), (10, 110), (1, 2**24 + 8)])
def test_resizing_picks_the_pixel_below(af, old, new):
    old = old if old > 1 else new
    got = af.new("af_resize", af.upload(np.arange(old, dtype="i4")), new, 1, LOWER).host().ravel()
    np.testing.assert_array_equal(got, np.arange(new) * old // new)


def test_a_scaled_size_is_not_short(af):
    for factor, rows in [(0.7, 70), (0.9, 90), (3, 300), (7, 700), (1.3, 130), (0.999, 99)]:
        assert af.new("af_scale", af.upload(sample((100, 2))), factor, 1, 0, 0, NEAREST).describe()[1][:2] == [rows, 2]


@pytest.mark.parametrize("side", [40, 70, 90, 900])
def test_a_rotation_is_right_to_a_tenth_of_a_pixel(af, side):
    places, centre = np.indices((side, side)), (side - 1) / 2
    for angle in (0.5, 2.0345):
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        wanted = np.einsum("ij,jxy->xyi", turn, places - centre) + centre
        got = af.new("af_rotate", af.upload(np.moveaxis(places, 0, -1).astype("f4")), angle, True, BILINEAR).host()
        is_inside = ((1 < wanted) & (wanted < side - 2)).all(-1)
        assert np.linalg.norm(got[..., 0] - wanted, axis=-1)[is_inside].max() < 0.1


@pytest.mark.parametrize("angles", [(0.3, 0), (0, -0.2), (0.2, 0.1)])
def test_an_inverse_skew_undoes_a_skew(af, angles):
    places = np.moveaxis(np.indices((60, 60)), 0, -1).astype("f4")
    there = af.new("af_skew", af.upload(places), *angles, 0, 0, BILINEAR, False)
    back = af.new("af_skew", there, *angles, 0, 0, BILINEAR, True).host()[..., 0]
    np.testing.assert_allclose(back[20:35, 20:35], places[20:35, 20:35], atol=1e-3)


@opinion("transform_coordinates", dtype=FLOATS)
def test_corners(af, name, dtype):
    matrix = sample((3, 3), dtype) + np.diag([0, 0, 40]).astype("f2")[..., None, None]
    moved = np.array([[0, 0, 1], [0, 5, 1], [9, 5, 1], [9, 0, 1]]) @ wide(matrix[..., 0, 0])
    agree(af.new(name, af.upload(matrix), 5, 9), (moved[:, :2] / moved[:, 2:])[..., None, None], 8, 1)


@opinion("erode dilate erode3 dilate3 minfilt maxfilt", dtype=REALS, shape=IMAGES, kind=LEVELS, weight=[1, 0.5, 256])
def test_morphology(af, name, dtype, shape, kind, weight):
    data, mask = pixels(shape, dtype, kind), np.ones((3, 3, 3 if "3" in name else 1, 1), bool)
    if "filt" in name:
        got = af.new(name, af.upload(data), 3, 3, 0)
    else:
        mask[0, 0] = False
        got = af.new(name, af.upload(data), af.upload((mask * weight).astype("f4")))
    is_least = "erode" in name or "min" in name
    border = {"mode": "nearest"} if name == "af_erode" else {"mode": "constant", "cval": np.nan}
    agree(got, ndimage.generic_filter(data.astype("f8"), np.nanmin if is_least else np.nanmax, None, mask, **border), 0)


@opinion("gradient sobel_operator", dtype=ALL, shape=IMAGES, kind=["plain", "flat"])
def test_derivatives(af, name, dtype, shape, kind):
    data = pixels(shape, dtype, kind)
    for dim, got in enumerate(af.outputs(2, name, af.upload(data), *[3] * ("sobel" in name))):
        if name == "af_gradient":
            agree(got, np.gradient(wide(data), axis=dim) if shape[dim] > 1 else 0 * data, 4, 1)
        else:
            weights = np.outer(*[[-1, 0, 1], [1, 2, 1]][:: -1 if dim else 1])
            agree(got, (windows(data, 1, "reflect") * weights).sum((4, 5)), 8, 4)


@opinion("bilateral", dtype=REALS, shape=IMAGES, kind=LEVELS, sigma=[1.5, 11.9])
def test_bilateral(af, name, dtype, shape, kind, sigma):
    data, radius = pixels(shape, dtype, kind), int(1.5 * sigma)
    near, bell = windows(data, radius, "edge"), np.exp(-0.5 * (np.arange(-radius, radius + 1) / np.float32(sigma)) ** 2)
    weights = np.outer(bell, bell) * np.exp(-0.5 * ((near - wide(data)[..., None, None]) / 2) ** 2)
    got = af.new(name, af.upload(data), sigma, 2, False)
    agree(got, (near * weights).sum((4, 5)) / weights.sum((4, 5)), 16 * (kind != "flat") + 1, abs(wide(data)).max())


@opinion("mean_shift", dtype=NUMBERS, shape=IMAGES, kind=["plain", "flat"])
def test_one_step_of_mean_shift(af, name, dtype, shape, kind):
    data, sigma = pixels(shape, dtype, kind), 0.5 if dtype in FLOATS else 30
    near = windows(data, 3, "constant")
    is_similar = (abs(near - wide(data)[..., None, None]) <= sigma) * windows(np.ones(shape), 3, "constant")
    wanted = (near * is_similar).sum((4, 5)) / is_similar.sum((4, 5))
    agree_as_pixels(af.new(name, af.upload(data), 2, sigma, 1, False), wanted, ulps=16, scale=1)


@opinion("anisotropic_diffusion", dtype=REALS, kind=["plain", "flat"], flux=[1, 2])
def test_a_short_step_of_diffusion(af, name, dtype, kind, flux):
    """Perona and Malik's scheme, with the gradient taken halfway to each neighbour."""
    data, step = pixels((8, 7), dtype, kind), 2.0**-9
    x, near = wide(data), windows(data, 1, "edge")
    energy = 2 * sum(slope**2 for slope in np.gradient(x, axis=(0, 1))).mean() + 1e-300
    change = 0
    for side in [np.rot90(near, turns, (4, 5)) for turns in range(4)]:
        rise, across = side[..., 0, 1] - x, (side[..., :2, 2] - side[..., :2, 0]).sum(-1) / 4
        hindrance = (rise**2 + across**2) / energy
        change = change + step * rise * (1 / (1 + hindrance) if flux == 1 else np.exp(-hindrance))
    change[[0, -1]] = change[:, [0, -1]] = 0
    got = af.new(name, af.upload(data), step, 1, 1, flux, 1).host()
    assert abs(got - x - change).max() <= 0.02 * abs(change).max() + abs(x).max() * np.finfo(got.dtype).eps


@opinion("gaussian_kernel", sides=[(1, 1), (4, 1), (5, 8)], sigmas=[(0, 0), (0.01, 3), (1e30, 1)])
def test_gaussian_weights(af, name, sides, sigmas):
    squares = [((np.arange(side) - (side - 1) / 2) / (sigma or side / 4)) ** 2 for side, sigma in zip(sides, sigmas)]
    wanted = np.outer(*[np.exp(-0.5 * (square - square.min())) for square in squares])
    agree(af.new(name, *sides, *sigmas), (wanted / wanted.sum())[..., None, None], 32)


@opinion("dog", dtype=REALS, shape=IMAGES, kind=LEVELS)
def test_differences_of_gaussians(af, name, dtype, shape, kind):
    data = pixels(shape, dtype, kind)
    bells = [signal.windows.gaussian(side, side / 4) for side in (3, 7)]
    a, b = ((windows(data, len(w) // 2, "constant") * np.outer(w, w)).sum((4, 5)) / w.sum() ** 2 for w in bells)
    agree(af.new(name, af.upload(data), 1, 3), a - b, 16, abs(wide(data)).max())


@opinion("inverse_deconv iterative_deconv", dtype=REALS, method=range(3))
def test_deconvolution(af, name, dtype, method):
    """By matrices. 12 x 9 is the padded image, on which the blur wraps round."""
    data, blur = abs(sample((9, 6), dtype)) + 1, abs(sample((3, 3), seed=1)[..., 0, 0]) / 5
    y = np.pad(data[..., 0, 0].astype("f8"), [(1, 2), (1, 2)], "edge").ravel()
    h = np.stack(
        [ndimage.convolve(unit.reshape(12, 9), blur.astype("f8"), mode="wrap").ravel() for unit in np.eye(108)], 1
    )
    if name == "af_inverse_deconv":
        got = af.new(name, af.upload(data), af.upload(blur), 0.125, method)
        x = np.linalg.solve(h.T @ h + np.eye(108) / 8, h.T @ y)
    else:
        got, x = af.new(name, af.upload(data), af.upload(blur), 5, 0.5, method), y
        for _ in range(5):
            x = x * (h.T @ (y / (h @ x))) if method == 2 else x + 0.5 * h.T @ (y - h @ x)
    agree(got, x.reshape(12, 9, 1, 1)[1:-2, 1:-2], 64, y.max())


LUMA = np.array([0.299, 0.587, 0.114])
TO_YCBCR = np.array([219 * LUMA, 112 * ([0, 0, 1] - LUMA) / (1 - LUMA[2]), 112 * ([1, 0, 0] - LUMA) / (1 - LUMA[0])])
COLOURS = {
    "rgb2hsv": ((), lambda rgb: colorsys.rgb_to_hsv(*rgb)),
    "hsv2rgb": ((), lambda hsv: colorsys.hsv_to_rgb(*hsv)),
    "color_space": ((2, 1), lambda rgb: colorsys.rgb_to_hsv(*rgb)),
    "rgb2ycbcr": ((601,), lambda rgb: TO_YCBCR @ rgb + [16, 128, 128]),
    "ycbcr2rgb": ((601,), lambda ycc: np.linalg.solve(TO_YCBCR, ycc - [16, 128, 128])),
    "rgb2gray": ((0.25, 0.5, 0.125), lambda rgb: [rgb @ [0.25, 0.5, 0.125]]),
    "gray2rgb": ((0.25, 0.5, 2), lambda gray: gray * [0.25, 0.5, 2]),
}


@opinion(COLOURS, dtype=NUMBERS, shape=[(4, 5), (1, 1)], kind=["plain", "flat"])
def test_colours(af, name, dtype, shape, kind):
    data, (arguments, convert) = abs(pixels((*shape, 1 if "gray2" in name else 3), dtype, kind)), COLOURS[name[3:]]
    wanted = np.apply_along_axis(convert, 2, data.astype("f8"))
    agree(af.new(name, af.upload(data), *arguments), wanted, 32, max(1, abs(wanted).max()))


@opinion("unwrap wrap wrap_v2", dtype=ALL, shape=IMAGES, is_column=[0, 1])
def test_patches(af, name, dtype, shape, is_column):
    data, steps = sample(shape, dtype), (3, 2, 2, 1, 1, 1, is_column)
    numbers = np.pad(np.arange(1, data.size + 1).reshape(shape), [(1, 1), (1, 1), (0, 0), (0, 0)])
    numbers = sliding_window_view(numbers, (3, 2), (0, 1))[::2].transpose(4, 5, 0, 1, 2, 3)
    numbers = numbers.reshape((6, -1, *shape[2:]), order="F").swapaxes(0, 1 - is_column)
    if name == "af_unwrap":
        return agree(af.new(name, af.upload(data), *steps), np.append(0, exact(data))[numbers], 0)
    patches, wanted = sample(numbers.shape, dtype), np.zeros(data.size + 1, exact(data).dtype)
    np.add.at(wanted, numbers, exact(patches))
    agree(af.new(name, af.upload(patches), *shape[:2], *steps), wanted[1:].reshape(shape), 4, 4)


@opinion("sat", dtype=REALS, shape=IMAGES, kind=LEVELS)
def test_summed_areas(af, name, dtype, shape, kind):
    data = pixels(shape, dtype, kind)
    agree(af.new(name, af.upload(data)), exact(data).cumsum(0).cumsum(1), 16, abs(wide(data)).sum())


@opinion("moments moments_all", dtype=REALS, shape=[(9, 7), (1, 1)], kind=LEVELS)
def test_moments(af, name, dtype, shape, kind):
    data, (rows, columns) = pixels(shape, dtype, kind), np.indices(shape)
    terms = wide(data[..., 0, 0]) * np.array([rows**0, rows, columns, rows * columns])
    if name == "af_moments":
        got = af.new(name, af.upload(data), 15).host().ravel()
    else:
        af.call(name, got := (C.c_double * 4)(), af.upload(data), 15)
    agree(got, terms.sum((1, 2)), 16, abs(terms).sum((1, 2)))


@opinion("hist_equal", dtype=NUMBERS, shape=IMAGES, counts=["u4", "f4"])
def test_equalizing(af, name, dtype, shape, counts):
    data = sample(shape, "u8").astype(sample((1,), dtype).dtype)
    histogram = np.bincount(np.minimum(data, 89).astype(int).ravel(), minlength=90)
    below = histogram.cumsum() - histogram[0]
    wanted = (below * 89 / below[-1])[np.minimum(data, 89).astype(int)]
    agree_as_pixels(af.new(name, af.upload(data), af.upload(histogram.astype(counts))), wanted)


@opinion("regions", dtype=REALS, shape=[(30, 21), (1, 9)], connectivity=[4, 8])
def test_regions(af, name, dtype, shape, connectivity):
    mask = sample(shape, "b8")
    wanted, _ = ndimage.label(mask[..., 0, 0].T, ndimage.generate_binary_structure(2, connectivity // 4))
    agree(af.new(name, af.upload(mask), connectivity, TYPE_CODE[dtype]), wanted.T[..., None, None], 0)


def test_too_many_regions_for_the_type_are_refused(af):
    board = af.upload(np.indices((300, 300)).sum(0) % 2 == 0)
    assert af.new("af_regions", board, 4, TYPE_CODE["u16"]).host().max() == 45000
    assert refusal(af, af.new, "af_regions", board, 4, TYPE_CODE["s16"])[0] == TYPE


@opinion("confidence_cc", dtype=REALS, kind=LEVELS)
def test_growing_a_region(af, name, dtype, kind):
    data = pixels((12, 9), dtype, kind)
    x = wide(data[..., 0, 0])
    mean, deviation = x[3:6, 2:5].mean(), x[3:6, 2:5].std(ddof=1)
    is_within = (x >= min(mean - deviation, x[4, 3])) & (x <= max(mean + deviation, x[4, 3]))
    labels, _ = ndimage.label(is_within, np.ones((3, 3)))
    seeds = [af.upload(np.array([at], "u4")) for at in (4, 3)]
    agree(af.new(name, af.upload(data), *seeds, 1, 1, 0, 200), 200 * (labels == labels[4, 3])[..., None, None], 0)


@opinion("canny", dtype=REALS, threshold=[0, 1], level=[0, 1])
def test_edges_lie_on_a_step_and_nowhere_on_the_flat(af, name, dtype, threshold, level):
    data = np.full((24, 20, 1, 1), 100 * level).astype(sample((1,), dtype).dtype)
    assert not af.new(name, af.upload(data), threshold, 0.2, 0.6, 3, False).host().any()
    data[12:], data[11] = 120, 60 + 50 * level
    rows, columns, *_ = af.new(name, af.upload(data), threshold, 0.2, 0.6, 3, False).host().nonzero()
    assert set(rows) == {11} and len(columns) >= 16
