"""Smoothing, edges, regions and deconvolution."""

import time

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from arrays import ARG, SIZE, as_view, refusal, sample

S32, MANUAL, OTSU, QUADRATIC, LANDWEBER, RICHARDSON_LUCY, TIKHONOV = 5, 0, 1, 1, 1, 2, 1


def windows(data, radius, mode):
    padded = np.pad(data, [(radius, radius)] * 2 + [(0, 0)] * 2, mode)
    return sliding_window_view(padded, (2 * radius + 1,) * 2, (0, 1))


@pytest.mark.parametrize("shape", [(70, 9, 2, 2), (1, 2)], ids=str)
def test_derivatives(af, shape):
    data = sample(shape, "u8")
    weights = np.outer([-1, 0, 1], [1, 2, 1])
    for got, along in zip(af.outputs(2, "af_sobel_operator", as_view(af, data), 3), (weights, weights.T)):
        np.testing.assert_array_equal(got.host(), (windows(data, 1, "reflect") * along).sum((4, 5)))
    data = data.astype("f4")
    for dim, got in enumerate(af.outputs(2, "af_gradient", as_view(af, data))):
        np.testing.assert_array_equal(got.host(), np.gradient(data, axis=dim) if shape[dim] > 1 else 0)


def test_bilateral(af):
    data, spatial = sample((70, 3, 2, 2)), np.exp(-(np.arange(-4, 5) ** 2) / 18)
    near = windows(data, 4, "edge")
    weights = np.outer(spatial, spatial) * np.exp(-2 * (near - data[..., None, None]) ** 2)
    image = as_view(af, data)
    got = af.new("af_bilateral", image, 3, 0.5, False).host()
    np.testing.assert_allclose(got, np.average(near, (4, 5), weights), atol=1e-5)
    np.testing.assert_allclose(af.new("af_bilateral", image, 3, 0, False).host(), data, 1e-6)


def test_mean_shift_flattens_each_side_of_an_edge(af):
    sides = np.where(np.arange(24) < 12, 40, 160)[:, None, None, None] + np.array([[0, 50], [20, 0], [40, 9]])
    noisy = (sides + sample((24, 20, 3, 2), "u8") % 11 - 5).astype("u1")
    # The window is wider than the image, and the iterations end when nothing moves.
    got = af.new("af_mean_shift", as_view(af, noisy), 1e9, 30, 2**32 - 1, True).host()
    assert abs(got - sides).max() <= 1


def test_diffusion_smooths_noise_and_keeps_an_edge(af):
    clean = np.where(np.arange(40) < 20, 0, 100)[:, None, None, None]
    noisy = (clean + 3 * sample((40, 30))).astype("f4")
    got = af.new("af_anisotropic_diffusion", af.upload(noisy), 0.125, 0.3, 4, QUADRATIC, 0).host()
    assert (got - clean)[1:18, 1:-1].std() < 1 and abs(got - clean).max() < 5
    assert noisy.min() <= got.min() and got.max() <= noisy.max()
    flat = np.full_like(noisy, 7)
    assert (af.new("af_anisotropic_diffusion", af.upload(flat), 0.125, 0.3, 1, QUADRATIC, 0).host() == 7).all()


def flooded(mask, connectivity):
    steps = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if connectivity == 8 or not i * j]
    labels, left, count = np.zeros(mask.shape, "i4"), set(zip(*mask.nonzero())), 0
    for j, i in zip(*mask.T.nonzero()):
        stack, count = [(i, j)], count + ((i, j) in left)
        while stack:
            if (at := stack.pop()) in left:
                left.remove(at)
                labels[at] = count
                stack += [(at[0] + i, at[1] + j) for i, j in steps]
    return labels


@pytest.mark.parametrize(("connectivity", "density"), [(4, 0.6), (8, 0.4), (8, 0.9), (4, 0)])
def test_regions(af, connectivity, density):
    for shape in [(190, 130), (1, 50)]:
        mask = abs(sample(shape)) < density
        got = af.new("af_regions", as_view(af, mask.astype(sample((1,), "b8").dtype)), connectivity, S32).host()
        np.testing.assert_array_equal(got[..., 0, 0], flooded(mask[..., 0, 0], connectivity), strict=True)


def test_a_spiral_is_one_region_and_takes_no_longer_than_noise(af):
    def seconds(mask):
        image, start = af.upload(mask.astype(sample((1,), "b8").dtype)), time.perf_counter()
        return af.new("af_regions", image, 4, S32).host().max(), time.perf_counter() - start

    i, j = np.indices((2001, 2001))
    ring = np.minimum(np.minimum(i, j), 2000 - np.maximum(i, j))
    # Each ring is cut below its first corner, and bridged to the next.
    spiral = (ring % 2 == 0) ^ ((i == j + 1) & (i <= 1000))
    _, ordinary = seconds(sample(spiral.shape) < 0)
    count, taken = seconds(spiral)
    assert count == 1 and taken < 10 * ordinary + 1


@pytest.mark.parametrize("threshold", [MANUAL, OTSU])
@pytest.mark.parametrize("white", [255, 1])
def test_canny_outlines_a_disc_in_each_image(af, threshold, white):
    distance = np.hypot(*(np.indices((60, 50)) - 25))
    disc = np.clip(15.5 - distance, 0, 1) * white
    images = np.stack([disc, 0 * disc, disc], 2).astype("f4")
    edges = af.new("af_canny", af.upload(images), threshold, 0.2, 0.6, 3, False).host()[..., 0] != 0
    assert 80 < edges[..., 0].sum() < 130 and abs(distance[edges[..., 0]] - 15).max() < 1
    assert not edges[..., 1].any() and (edges[..., 2] == edges[..., 0]).all()


def test_a_region_grows_from_each_seed_and_not_round_the_edges(af):
    image = 10 + sample((30, 20), "u8") % 5
    image[8:12] = image[18:22] = 200
    seeds = [af.upload(np.array(at, "u4")) for at in ([0, 15], [19, 3])]
    got = af.new("af_confidence_cc", af.upload(image), *seeds, 2, 3, 2**31 - 1, 9).host()
    np.testing.assert_array_equal(got, np.where((image < 200) & (np.arange(30) < 22)[:, None, None, None], 9, 0))


def test_deconvolution_sharpens(af):
    sharp = np.full((27, 25, 1, 1), 10, "f4")
    sharp[8:15, 9:20] = 100
    kernel = af.new("af_gaussian_kernel", 5, 5, 1, 1)
    blurred = (windows(sharp, 2, "edge") * kernel.host()[..., 0, 0]).sum((4, 5))
    for name, *arguments in [
        ("af_iterative_deconv", 50, 1, RICHARDSON_LUCY),
        ("af_iterative_deconv", 101, 1, LANDWEBER),
        ("af_inverse_deconv", 1e-3, TIKHONOV),
    ]:
        got = af.new(name, af.upload(blurred), kernel, *arguments).host()
        assert np.linalg.norm(got - sharp) < 0.6 * np.linalg.norm(blurred - sharp), arguments


def test_totals(af):
    data, (rows, columns) = sample((9, 7, 2, 2), "s16"), np.indices((9, 7, 1, 1))[:2]
    np.testing.assert_array_equal(af.new("af_sat", af.upload(data)).host(), data.cumsum(0).cumsum(1))
    wanted = np.concatenate([(data * weight).sum((0, 1), keepdims=True) for weight in (1, rows, rows * columns)])
    np.testing.assert_array_equal(af.new("af_moments", af.upload(data), 0b1011).host(), wanted)


def test_refusals(af):
    image, seed = af.upload(sample((6, 5))), af.upload(np.array([5], "u4"))
    for code, name, *arguments in [
        (SIZE, "af_gaussian_kernel", -1, 3, 0, 0),
        (SIZE, "af_canny", af.upload(sample((4, 9))), MANUAL, 0.1, 0.3, 3, False),
        (ARG, "af_confidence_cc", image, seed, seed, 1, 1, 1, 1),
        (ARG, "af_mean_shift", image, np.nan, 1, 1, False),
        (ARG, "af_anisotropic_diffusion", image, 0.1, 0, 1, 0, 0),
        (ARG, "af_inverse_deconv", image, image, np.inf, 0),
        (ARG, "af_moments", image, 0),
    ]:
        assert refusal(af, af.new, name, *arguments)[0] == code, name
