"""Corners and matches. `test_vision.py` vouches for the detectors whose answers no short formula gives."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage, signal

from opinions import FLOATS, REALS, agree, agree_as_pixels, awkward, exact, opinion, wide
from test_vision import detect, picture

SAD, SSD, SHD = 0, 3, 8


def peaks(responses, margin):
    ring = np.ones((3, 3), bool) ^ np.pad([[True]], 1)
    is_peak = responses > ndimage.maximum_filter(responses, footprint=ring)
    return np.pad(is_peak[margin:-margin, margin:-margin], margin)


@opinion("harris", dtype=["f32", "f64"], shape=[(50, 37), (24, 60)])
def test_harris(af, name, dtype, shape):
    image, bell = picture(shape).astype(f"f{int(dtype[1:]) // 8}"), signal.windows.gaussian(5, 1)
    dy, dx = np.gradient(image.astype("f8"))
    xx, xy, yy = (
        signal.convolve2d(p, np.outer(bell, bell), "same") / bell.sum() ** 2 for p in (dx * dx, dx * dy, dy * dy)
    )
    responses = xx * yy - xy**2 - 0.04 * (xx + yy) ** 2
    x, y = (peaks(responses, 4) & (responses >= 100)).T.nonzero()
    table, _ = detect(af, "harris", image, 0, 100, 1, 0, 0.04)
    assert len(x)
    np.testing.assert_allclose(table[:, :3], np.stack([x, y, responses[y, x]], 1), 1e-3)


@opinion("susan", dtype=["f32", "f64"], shape=[(50, 37), (24, 60)])
def test_susan(af, name, dtype, shape):
    image, disc = picture(shape).astype(f"f{int(dtype[1:]) // 8}"), np.hypot(*np.indices((7, 7)) - 3) < 3
    near = sliding_window_view(image.astype("f8"), (7, 7))
    responses = np.maximum(12 - (np.exp(-(((near - near[..., 3:4, 3:4]) / 20) ** 6)) * disc).sum((2, 3)), 0)
    columns, rows = peaks(responses, 1).T.nonzero()
    found = {(x, y): score for x, y, score, *_ in detect(af, "susan", image, 3, 20, 12, 1, 3)[0]}
    wanted = {(x + 3, y + 3): responses[x, y] for x, y in zip(rows, columns)}
    # Rounding decides a tie.
    assert len(found.keys() & wanted.keys()) >= 0.8 * len(found.keys() | wanted.keys()) > 0
    assert all(abs(score - responses[int(x) - 3, int(y) - 3]) < 1e-3 for (x, y), score in found.items())


@opinion("nearest_neighbour hamming_matcher", dtype=REALS, length=[1, 9], kind=["plain", "special"], measure=[SAD, SSD])
def test_neighbours(af, name, dtype, length, kind, measure):
    query, train = (awkward((length, count), dtype, "plain" if dtype in FLOATS else kind, count) for count in (4, 11))
    a, b = exact(query)[:, None, :, 0, 0], exact(train)[:, :, None, 0, 0]
    rows, got = af.outputs(2, name, af.upload(query), af.upload(train), 0, 7, *[measure] * ("near" in name))
    terms = abs(a - b) ** (1 + (measure == SSD)) if "near" in name else np.frompyfunc(int.bit_count, 1, 1)(a ^ b)
    distances = wide(terms.sum(0))[..., None, None]
    agree(np.take_along_axis(distances, rows.host().astype(int), 0), np.sort(distances, 0)[:7], 16, like="f4")
    agree_as_pixels(got, np.sort(distances, 0)[:7], 0, ulps=16)


@opinion("match_template", dtype=REALS, shape=[(9, 7, 2), (1, 4)], kind=["plain", "huge"], measure=[SAD, 1, SSD, 4])
def test_templates(af, name, dtype, shape, kind, measure):
    image, template = (awkward(size, dtype, "plain" if dtype in FLOATS else kind) for size in (shape, (3, 2)))
    patches = sliding_window_view(np.pad(wide(image), [(0, 2), (0, 1), (0, 0), (0, 0)]), (3, 2), (0, 1))
    differences = patches - wide(template[..., 0, 0])
    if measure % 3:
        differences = differences - differences.mean((4, 5), keepdims=True)
    wanted = (abs(differences) ** (1 + measure // 3)).sum((4, 5))
    floor = 1 if dtype[1:] == "32" or not measure % 3 else abs(wide(image)).max() * 8
    agree(af.new(name, af.upload(image), af.upload(template), measure), wanted, 32, wanted + floor)
