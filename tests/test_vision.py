"""Corners, descriptors, matching, and the warp that matches reveal."""

import ctypes as C

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from afcall import TYPE_CODE, Array
from arrays import ARG, FORMS, SIZE, TYPE, as_view, ask, memory, refusal, sample
from opinions import opinion, vouches_for

COLUMNS = ["xpos", "ypos", "score", "orientation", "size"]
SAD, SSD, SHD = 0, 3, 8
RANSAC, LMEDS = 0, 1
SIFT = (3, 0.04, 10, 1.6, True, 1 / 256, 0.05)
DETECTORS = {
    "fast": (20, 9, True, 0.05, 3),
    "harris": (500, 1e5, 1, 0, 0.04),
    "susan": (3, 32, 10, 0.05, 3),
    "orb": (20, 400, 1.2, 4, True),
    "sift": SIFT,
    "gloh": SIFT,
}
DESCRIPTOR_LENGTHS = {"orb": 8, "sift": 128, "gloh": 272}


def detect(af, name, image, *arguments):
    """A row of five numbers for each feature, and the descriptors if there are any."""
    features, descriptors = C.c_void_p(), C.c_void_p()
    outputs = [features, descriptors] if name in DESCRIPTOR_LENGTHS else [features]
    image = af.upload(image) if isinstance(image, np.ndarray) else image
    af.call(f"af_{name}", *map(C.byref, outputs), image, *(arguments or DETECTORS[name]))
    table = np.stack([af.new(f"af_get_features_{column}", features).host().ravel() for column in COLUMNS], 1)
    assert len(table) == ask(af, "af_get_features_num", C.c_longlong, features)
    af.call("af_release_features", features)
    return table, Array(af, descriptors.value)


def project(matrix, points):
    mapped = np.concatenate([points, np.ones_like(points[..., :1])], -1) @ matrix.T
    return mapped[..., :2] / mapped[..., 2:]


def picture(shape, warp=None):
    """Overlapping rectangles with soft edges, drawn exactly as they look after `warp`."""
    rng, points = np.random.default_rng(1), np.stack(np.indices(shape)[::-1], -1).astype(float)
    if warp is not None:
        points = project(np.linalg.inv(warp), points)
    image = np.full(shape, 128.0)
    for _ in range(shape[0] * shape[1] // 250):
        angle, centre = rng.uniform(0, np.pi), rng.uniform(0, shape[::-1])
        turned = (points - centre) @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
        cover = np.clip(rng.uniform(3, 14, 2) - abs(turned), 0, 1).prod(-1)
        image += cover * (rng.uniform(0, 255) - image)
    return image.astype("f4")


def homography(af, sources, destinations, estimator=RANSAC, dtype="f64", iterations=1000):
    matrix, inliers = C.c_void_p(), C.c_int(-1)
    columns = [af.upload(column.astype("f4")) for column in (*sources.T, *destinations.T)]
    af.call("af_homography", C.byref(matrix), C.byref(inliers), *columns, estimator, 3, iterations, TYPE_CODE[dtype])
    return Array(af, matrix.value).host()[:, :, 0, 0].T, inliers.value


WARP = np.array([[0.95, -0.55, 70], [0.5, 1.0, -60], [2e-4, -1e-4, 1]])


@pytest.mark.lengthy
@opinion("orb sift gloh")
def test_matched_features_recover_a_warp(af, name):
    name, measure = name[3:], SHD if name == "af_orb" else SSD
    (before, query), (after, train) = (detect(af, name, picture((192, 256), warp)) for warp in (None, WARP))
    assert query.describe()[1] == [DESCRIPTOR_LENGTHS[name], len(before), 1, 1]
    nearest, distances = (
        a.host()[:, :, 0, 0] for a in af.outputs(2, "af_nearest_neighbour", query, train, 0, 2, measure)
    )
    clear = distances[0] < 0.7 * distances[1]
    matrix, inliers = homography(af, before[clear, :2], after[nearest[0, clear], :2])
    assert inliers >= max(40, 0.7 * clear.sum())
    probes = np.array([[60, 50], [200, 50], [60, 140], [200, 140]], float)
    np.testing.assert_allclose(project(matrix, probes), project(WARP, probes), atol=1)


@pytest.mark.parametrize("arc", [9, 12, 16])
@vouches_for("af_fast")
def test_fast_is_the_segment_test(af, arc):
    image = sample((61, 35), "u8")[:, :, 0, 0]
    down = [-3, -3, -2, -1, 0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3]
    patches = sliding_window_view(image.astype(int), (7, 7))
    ring = patches[:, :, np.add(down, 3), np.roll(down, 4) + 3] - patches[:, :, 3, 3, None]
    excess = np.maximum([ring - 10, -ring - 10], 0)
    is_corner = sliding_window_view(np.tile(excess > 0, 2), arc, -1).all(-1).any((0, -1))
    scores = np.pad(excess.sum(-1).max(0) * is_corner, 3)
    is_peak = np.pad((sliding_window_view(scores, (3, 3)) >= scores[1:-1, 1:-1, None, None]).sum((2, 3)) == 1, 1)
    for only_peaks, wanted in enumerate([scores > 0, np.pad(is_peak[5:-4, 5:-4], (5, 4))]):
        y, x = wanted.nonzero()
        table, _ = detect(af, "fast", image, 10, arc, only_peaks, 1, 3)
        np.testing.assert_array_equal(table, np.stack([x, y, scores[y, x], 0 * x, 0 * x + 1], 1))
    assert len(detect(af, "fast", image, 10, arc, False, 0.001, 0)[0]) == 3


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("harris", ()), ("harris", (0, 1e5, 0, 3, 0.04)), ("harris", (4, 0, 1, 4, 0.04)), ("susan", ())],
    ids=str,
)
def test_a_rectangle_has_four_corners(af, name, arguments):
    image = np.pad(np.full((20, 40), 200, "f4"), [(10, 15), (20, 12)])
    table, _ = detect(af, name, image, *arguments)
    found = table[:, 1::-1] if name == "susan" else table[:, :2]
    np.testing.assert_allclose(sorted(found.tolist()), [[20, 10], [20, 29], [59, 10], [59, 29]], atol=1)


@pytest.mark.parametrize("name", DETECTORS)
def test_no_features_is_an_ordinary_case(af, name):
    for image in (np.zeros((64, 64), "f4"), picture((64, 64))[:4, :3], picture((64, 64))[:1]):
        table, descriptors = detect(af, name, image)
        assert table.shape == (0, 5)
        if name in DESCRIPTOR_LENGTHS:
            dtype, dims = descriptors.describe()
            assert dims == [DESCRIPTOR_LENGTHS[name], 0, 1, 1]
            matches = af.outputs(
                2, "af_nearest_neighbour", descriptors, af.upload(sample((dims[0], 3), dtype)), 0, 2, SSD
            )
            assert [match.host().size for match in matches] == [0, 0]


@pytest.mark.lengthy
@pytest.mark.parametrize("name", ["fast", "harris", "susan", "orb", "sift"])
def test_every_form_gives_the_same_features(af, name):
    plain, *others = (detect(af, name, form(af, picture((192, 256))[..., None, None]))[0] for form in FORMS.values())
    assert len(plain)
    for other in others:
        np.testing.assert_array_equal(other, plain)


@pytest.mark.lengthy
@pytest.mark.parametrize("name", ["orb", "sift"])
def test_pixels_that_are_not_finite_do_no_harm(af, name):
    image = picture((192, 256))
    image[30, 31], image[12, 50] = np.nan, np.inf
    assert np.isfinite(detect(af, name, image)[0][:, :2]).all()


@pytest.mark.lengthy
def test_sift_finds_a_blob_between_two_pixels(af):
    y, x = np.indices((64, 64))
    blob = 250 * np.exp(-((x - 30.5) ** 2 + (y - 33) ** 2) / 18)
    table, _ = detect(af, "sift", blob.astype("f4"), 3, 0.04, 10, 1.6, False, 1 / 256, 0.05)
    assert len(table) and np.allclose(table[:, :2], [30.5, 33], atol=0.01)


@pytest.mark.parametrize("most", [1, 5, 60])
def test_orb_keeps_no_more_than_it_is_asked_for(af, most):
    assert len(detect(af, "orb", picture((192, 256)), 20, most, 1.2, 4, True)[0]) == most


REFUSALS = [
    ("fast", 0, 0, "thr is 0"),
    ("fast", 1, 17, "arc_length is 17"),
    ("harris", 2, 9, "sigma is 9"),
    ("susan", 0, 4, "radius is 4"),
    ("susan", 3, 1.5, "feature_ratio is 1.5"),
    ("orb", 2, 1, "scl_fctr is 1"),
    ("sift", 0, 2**32 - 1, "n_layers is 4294967295"),
    ("gloh", 3, np.nan, "init_sigma is NaN"),
]


@pytest.mark.parametrize(("name", "position", "value", "words"), REFUSALS)
def test_a_bad_parameter_is_named(af, name, position, value, words):
    arguments = list(DETECTORS[name])
    arguments[position] = value
    code, message = refusal(af, detect, af, name, sample((20, 20)), *arguments)
    assert code == ARG and words in message


@pytest.mark.parametrize("name", DETECTORS)
def test_a_detector_takes_one_real_matrix(af, name):
    for shape in ((20,), (20, 20, 3), (0, 20)):
        assert refusal(af, detect, af, name, sample(shape))[0] == (SIZE if name in ("fast", "harris") else ARG)
    assert refusal(af, detect, af, name, sample((20, 20), "c32"))[0] == TYPE


@pytest.mark.parametrize("releases_loans", ["never", "first", "last"])
def test_features_lend_their_columns(af, releases_loans):
    before, features, loan = memory(af)[3], C.c_void_p(), C.c_void_p()
    af.call("af_fast", C.byref(features), af.upload(picture((64, 64))), *DETECTORS["fast"])
    second = ask(af, "af_retain_features", C.c_void_p, features)
    af.call("af_get_features_xpos", C.byref(loan), features)
    kept = af.new("af_retain_array", loan)
    if releases_loans == "first":
        af.call("af_release_array", loan)
        np.testing.assert_array_equal(af.new("af_get_features_xpos", features).host(), kept.host())
    af.call("af_release_features", features)
    if releases_loans == "last":
        af.call("af_release_array", loan)
    for name, stale in [("af_retain_array", loan), ("af_retain_features", features), ("af_retain_features", kept)]:
        assert "released" in refusal(af, af.new, name, stale)[1]
    np.testing.assert_array_equal(af.new("af_get_features_xpos", second).host(), kept.host())
    af.call("af_release_features", second)
    del kept, stale
    assert memory(af)[3] == before


@pytest.mark.parametrize(
    ("dtype", "measure", "dim", "known", "queries"),
    [
        ("f32", SSD, 0, 900, 11),
        ("u64", SHD, 1, 700, 9),
        ("s16", SAD, 0, 40, 3),
        ("u8", SAD, 1, 1, 4),
        ("u32", SHD, 0, 2**20, 17),
    ],
)
def test_nearest_neighbours(af, dtype, measure, dim, known, queries):
    query, train = (sample((count, 3), dtype, seed)[:, :, 0, 0] for seed, count in enumerate((queries, known)))
    if measure == SHD:
        query, train = (a * (np.iinfo(a.dtype).max // 101) for a in (query, train))
        wanted = np.stack([np.bitwise_count(train ^ row).sum(1) for row in query], 1)
    else:
        wanted = (abs(train[:, None].astype(float) - query) ** (2 if measure == SSD else 1)).sum(2)
    count, arrays = min(known, 5), [as_view(af, (a if dim else a.T)[..., None, None]) for a in (query, train)]
    nearest, distances = (
        a.host()[:, :, 0, 0] for a in af.outputs(2, "af_nearest_neighbour", *arrays, dim, count, measure)
    )
    order = np.argsort(wanted, 0, kind="stable")[:count]
    np.testing.assert_array_equal(nearest, order)
    np.testing.assert_allclose(distances, np.take_along_axis(wanted, order, 0), 1e-5)


@pytest.mark.parametrize("measure", range(6))
def test_match_template(af, measure):
    image, template = sample((9, 14, 2, 2)) + 2, sample((11, 3), seed=1) + 2
    patches, flat = (
        sliding_window_view(np.pad(image, [(0, 10), (0, 2), (0, 0), (0, 0)]), (11, 3), (0, 1)),
        template[:, :, 0, 0],
    )
    means = patches.mean((4, 5), keepdims=True)
    differences = patches - [flat, flat - flat.mean() + means, flat / flat.mean() * means][measure % 3]
    got = af.new("af_match_template", as_view(af, image), as_view(af, template), measure).host()
    np.testing.assert_allclose(got, (abs(differences) ** (1 + measure // 3)).sum((4, 5)), 1e-4)


@pytest.mark.lengthy
def test_a_large_template_is_found_where_it_was_cut(af):
    image = sample((256, 520))
    got = af.new("af_match_template", af.upload(image), af.upload(image[90:160, 450:514]), SSD).host()
    assert got.shape == image.shape and np.argwhere(got == 0).tolist() == [[90, 450, 0, 0]]


def test_a_gaussian_may_be_far_wider_than_the_image(af):
    image, side = sample((5, 4)), 2001
    weights = np.exp(-0.5 * ((np.arange(side) - side // 2) / (side / 4)) ** 2)
    got = af.new("af_dog", af.upload(image), side // 2, 0).host()
    np.testing.assert_allclose(got, image.sum() / weights.sum() ** 2 - image, atol=2e-7)
    assert refusal(af, af.new, "af_dog", af.upload(image), 1, -1)[0] == ARG


@pytest.mark.parametrize(("estimator", "wrong", "dtype"), [(RANSAC, 140, "f32"), (LMEDS, 80, "f64")])
@vouches_for("af_homography")
def test_homography_ignores_wrong_matches(af, estimator, wrong, dtype):
    rng = np.random.default_rng(0)
    sources = rng.uniform(0, 500, (200, 2))
    destinations = project(WARP, sources) + rng.normal(0, 0.2, (200, 2))
    destinations[:wrong] += rng.uniform(20, 200, (wrong, 2)) * rng.choice([-1, 1], (wrong, 2))
    matrix, inliers = homography(af, sources, destinations, estimator, dtype, 2**32 - 1)
    assert inliers == 200 - wrong and matrix.itemsize == int(dtype[1:]) // 8
    np.testing.assert_allclose(project(matrix, sources), project(WARP, sources), atol=0.4)


@pytest.mark.parametrize("estimator", [RANSAC, LMEDS])
def test_homography_needs_four_points_that_span_the_plane(af, estimator):
    square = np.array([[0, 0], [90, 0], [0, 90], [90, 90]], float)
    matrix, inliers = homography(af, square, project(WARP, square), estimator)
    assert inliers == 4
    np.testing.assert_allclose(matrix, WARP, 1e-3)
    for points in (square[:3], np.arange(20.0).reshape(10, 2), square * np.nan):
        matrix, inliers = homography(af, points, points, estimator)
        assert inliers == 0 and not matrix.any()
    assert refusal(af, homography, af, square, square[:3])[0] == ARG


@pytest.mark.parametrize(("dtype", "measure"), [("f32", SSD), ("f64", SAD)])
def test_distances_between_long_descriptors(af, dtype, measure):
    query, train = (sample((301, count), dtype, seed)[:, :, 0, 0] for seed, count in enumerate((7, 131)))
    wanted = (abs(train[:, :, None].astype(float) - query[:, None]) ** (2 if measure == SSD else 1)).sum(0)
    _, distances = af.outputs(2, "af_nearest_neighbour", af.upload(query), af.upload(train), 0, 131, measure)
    np.testing.assert_allclose(distances.host()[:, :, 0, 0], np.sort(wanted, 0), 1e-5)
