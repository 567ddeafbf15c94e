"""Transforms, convolutions, filters and interpolation."""

import ctypes as C

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy import interpolate, signal

from afcall import dims_of
from arrays import sample
from opinions import ALL, FLOATS, REALS, agree, agree_as_pixels, awkward, exact, opinion, wide

NEAREST, LINEAR, LOWER, SPLINE = 0, 1, 4, 8
SAME, FULL, AUTO, SPATIAL, FREQUENCY = 0, 1, 0, 1, 2
RANKS = ["", "2", "3"]
TRANSFORMS = [f"{way}fft{rank}{form}" for way in ("", "i") for rank in RANKS for form in ("", "_inplace")]
TRANSFORMS += [f"fft{rank}_{form}" for rank in RANKS for form in ("r2c", "c2r")]


@opinion(TRANSFORMS, dtype=FLOATS, shape=[(7, 4, 3, 2), (1, 1, 2), (2, 1, 17)], sizes=[(0, 0, 0), (0, 6, 2), (9, 0, 0)])
def test_transforms(af, name, dtype, shape, sizes):
    data, axes = sample(shape, dtype), range(int(name.split("fft")[1].split("_")[0] or 1))
    x, sizes = af.upload(data), sizes[: len(axes)]
    lengths = [extent if "inplace" in name else size or extent for size, extent in zip(sizes, shape)]
    if name.endswith("c2r"):
        lengths = [2 * shape[0] - 1, *shape[1 : len(axes)]]
        got, wanted = af.new(name, x, 0.5, True), np.fft.irfftn(wide(data), lengths[::-1], axes[::-1], "forward")
    elif name.endswith("r2c"):
        got, wanted = af.new(name, x, 0.5, *sizes), np.fft.rfftn(wide(data), lengths[::-1], axes[::-1])
    else:
        got = x if "inplace" in name and not af.call(name, x, 0.5) else af.new(name, x, 0.5, *sizes)
        transform, norm = (np.fft.ifftn, "forward") if "ifft" in name else (np.fft.fftn, "backward")
        wanted = transform(wide(data), lengths, axes, norm)
    agree(got, wanted / 2, 16, abs(wanted).max())


def convolved(x, taps, mode):
    """By the definition, over every dimension; a filter's centre is after its middle."""
    windows = sliding_window_view(np.pad(x, [(n - 1, n - 1) for n in taps.shape]), taps.shape)
    full = (windows * np.flip(taps)).sum((4, 5, 6, 7))
    return full if mode == FULL else full[tuple(slice(n // 2, n // 2 + m) for m, n in zip(x.shape, taps.shape))]


CONVOLUTIONS = [f"{way}convolve{rank}" for way in ("", "fft_") for rank in "123"] + ["convolve2_sep", "fir"]


@opinion(
    CONVOLUTIONS,
    dtype=[name for name in ALL if name != "b8"],
    weights=["f32", "s16", "c32"],
    shape=[(9, 6, 3, 2), (5, 1, 1), (1, 4, 1)],
    kind=["plain", "flat"],
    mode=[SAME, FULL],
)
def test_convolutions(af, name, dtype, weights, shape, kind, mode):
    data, rank = awkward(shape, dtype, kind), 1 if name == "af_fir" else int(name.split("convolve")[1][0])
    taps = sample((4, 3, 2)[:rank], weights, 1)
    if name.endswith("sep"):
        column, row = taps[:, :1], taps[:1]
        got, taps = af.new(name, af.upload(column), af.upload(row), af.upload(data), mode), wide(column) * wide(row)
    elif name == "af_fir":
        got, mode = af.new(name, af.upload(taps), af.upload(data)), FULL
    else:
        got = af.new(name, af.upload(data), af.upload(taps), mode, *[AUTO] * ("fft" not in name))
    wanted = convolved(wide(data), wide(taps), mode)[: shape[0] if name == "af_fir" else None]
    scale = abs(wide(data)).max() * abs(wide(taps)).sum()
    if dtype[1:] == "64" and dtype not in FLOATS and weights == "s16" and "fft" not in name:
        if kind == "plain":
            agree(got, wanted)
    else:
        agree_as_pixels(got, wanted, 0.55 + float(scale) * 2.0**-49, ulps=8, scale=scale)


def test_wide_integers_convolve_exactly(af):
    data, taps = np.array([2**62 + 1, 5, -(2**61) - 1], "i8"), np.array([1, -1], "i1")
    got = af.new("af_convolve1", af.upload(data), af.upload(taps), FULL, AUTO).host().ravel()
    assert got.tolist() == np.convolve(exact(data), exact(taps)).tolist()


@pytest.mark.parametrize(("shape", "window"), [((9000, 1), (1200, 1)), ((150, 130), (41, 41))], ids=str)
@pytest.mark.parametrize(("level", "spike"), [(1, 1), (1, np.nan), (1, 1e12), (0, 1e12), (1, 1e37)])
def test_a_long_filter_reaches_only_its_windows(af, shape, window, level, spike):
    data, taps = (2 + sample(shape)) * level, 2 + sample(window, seed=1)
    clean = signal.fftconvolve(data.astype("f8"), taps.astype("f8"))
    data[0, 0] = spike
    got = af.new("af_convolve2", af.upload(data), af.upload(taps), FULL, AUTO).host()
    agree(got[window[0] :], clean[window[0] :], 64, clean.max())
    assert np.isnan(got[0, 0]) if np.isnan(spike) else abs(got[0, 0] / (spike * taps[0, 0]) - 1) < 1e-2


@opinion("iir", dtype=FLOATS, shape=[(1, 1), (40, 3)], order=[0, 1, 3])
def test_recursive_filters(af, name, dtype, shape, order):
    x, b, a = sample(shape, dtype), sample((3,), dtype, 1), sample((order + 1,), dtype, 2)
    a[0] = 4
    wanted = signal.lfilter(wide(b).ravel(), wide(a).ravel(), wide(x), 0)
    agree(af.new(name, *map(af.upload, (b, a, x))), wanted, 16, 1)


def test_an_integer_filter_keeps_its_quotient(af):
    b, a, x = (af.upload(np.array(values, "i4")) for values in ([1, 1], [2], [10, 20, 40]))
    assert af.new("af_iir", b, a, x).host().ravel().tolist() == [5, 15, 30]


@opinion("medfilt medfilt1 medfilt2", dtype=REALS, shape=[(9, 7, 2), (1, 6)], kind=["plain", "huge"], reflect=[0, 1])
def test_median_filters(af, name, dtype, shape, kind, reflect):
    data, window = awkward(shape, dtype, kind), (5, 1) if name.endswith("1") else (3, 3)
    padded = np.pad(data, [(n // 2, n // 2) for n in (*window, 0, 0)], "reflect" if reflect else "constant")
    got = af.new(name, af.upload(data), *window[: 1 + (window[1] > 1)], reflect)
    agree(got, np.median(sliding_window_view(wide(padded), window, (0, 1)), (4, 5)), 0)


def interpolated(data, at, dim, method):
    """Zero off the grid. A spline's slopes are central differences, with the ends repeated."""
    count, x = data.shape[dim], data.astype("c16")
    if method in (NEAREST, LOWER) or count == 1:
        values = x.take(np.clip(np.floor(at + 0.5 * (method == NEAREST)), 0, count - 1).astype(int), dim)
    elif method == LINEAR:
        values = interpolate.make_interp_spline(range(count), x, 1, axis=dim)(at)
    else:
        padded = x.take([0, *range(count), -1], dim)
        slopes = (padded.take(range(2, count + 2), dim) - padded.take(range(count), dim)) / 2
        values = interpolate.CubicHermiteSpline(range(count), x, slopes, dim)(at)
    return np.where(((0 <= at) & (at <= count - 1)).reshape([-1 if d == dim else 1 for d in range(4)]), values, 0)


APPROXIMATIONS = [f"approx{rank}{grid}{form}" for rank in "12" for grid in ("", "_uniform") for form in ("", "_v2")]


@opinion(APPROXIMATIONS, dtype=FLOATS, shape=[(7, 5, 2), (1, 3)], method=[NEAREST, LINEAR, LOWER, SPLINE])
def test_interpolation(af, name, dtype, shape, method):
    data, at = sample(shape, dtype), np.array([-0.25, 0, 0.75, 1, 2, 3.25, 4, 5.75, 6, 6.25])
    is_uniform, rank, arguments = "uniform" in name and dtype != "f16", int(name[9]), []
    start, step = (0.3, 0.1) if is_uniform else (0, 1)
    for dim, grid in enumerate(np.meshgrid(*[at] * rank, indexing="ij")):
        arguments += [
            af.upload((start + step * grid).astype(data.real.dtype)),
            *[dim, start, step] * ("uniform" in name),
        ]
    wanted = interpolated(data, at, 0, method)
    wanted = interpolated(wanted, at, 1, method) if rank == 2 else wanted
    agree(af.new(name, af.upload(data), *arguments, method, 0), wanted, 64, 1)


@pytest.mark.parametrize("method", [LINEAR, 3, 5, SPLINE])
def test_a_sample_is_itself_whatever_its_neighbours(af, method):
    data = np.array([1, np.nan, 3, np.inf, 5], "f4")
    got = af.new("af_approx1", af.upload(data), af.upload(np.arange(5, dtype="f4")), method, 0)
    np.testing.assert_array_equal(got.host().ravel(), data)


@opinion("convolve2_nn convolve2_gradient_nn", dtype=FLOATS, shape=[(9, 8, 3, 2), (3, 1, 1, 1)], stride=[1, 2])
def test_layers(af, name, dtype, shape, stride):
    data, filters = sample(shape, dtype), sample((3, 2, shape[2], 4), dtype, 1)
    steps = 2, dims_of([stride, 1]), 2, dims_of([1, 1]), 2, dims_of([1, 2])

    def layer(x, w):
        patches = sliding_window_view(np.pad(wide(x), [(1, 1), (1, 1), (0, 0), (0, 0)]), (3, 3), (0, 1))
        return np.einsum("xycnij,ijcf->xyfn", patches[::stride, ..., ::2], wide(w)[::-1, ::-1])

    output = af.new("af_convolve2_nn", af.upload(data), af.upload(filters), *steps)
    agree(output, layer(data, filters), 8, 6 * shape[2])
    if "gradient" in name:
        incoming = sample(output.describe()[1], dtype, 2)
        inputs = *map(af.upload, (incoming, data, filters)), output, *steps
        of_filter, of_signal, of_bias = (af.new(name, *inputs, which).host() for which in (1, 2, 3))
        # Each gradient is the adjoint of the layer, so their products with any direction match.
        x, w = sample(data.shape, dtype, 3), sample(filters.shape, dtype, 4)
        for gradient, direction, moved in [(of_signal, x, layer(x, filters)), (of_filter, w, layer(data, w))]:
            agree((wide(gradient) * direction).sum(), (moved * incoming).sum(), 8, abs(moved).sum(), data.dtype)
        agree(of_bias, wide(incoming).sum((0, 1, 3), keepdims=True), 8, incoming.size)


def test_a_result_goes_into_the_given_array(af):
    target, data = af.upload(sample((2,))), af.upload(np.array([1, 3], "f4"))
    af.call("af_approx1_v2", C.byref(target._as_parameter_), data, af.upload(np.array([0.5, 1], "f4")), LINEAR, 0)
    assert target.host().ravel().tolist() == [2, 3]
