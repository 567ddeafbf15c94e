"""Convolution, and the layers of neural networks with their gradients."""

import ctypes as C
import itertools

import numpy as np
import pytest

from afcall import dims_of
from arrays import ARG, SIZE, as_view, ask, is_pocl, refusal, sample

AUTO, SPATIAL, FREQUENCY = range(3)
FILTER, DATA = 1, 2


def convolved(signal, kernel, rank, expand):
    """By shifting and adding, in double precision."""
    sides, taps = signal.shape[:rank], kernel.shape[:rank]
    batch = np.broadcast_shapes(signal.shape[rank:], kernel.shape[rank:])
    full = np.zeros([n + k - 1 for n, k in zip(sides, taps)] + list(batch), np.result_type(signal, "f8"))
    for tap in np.ndindex(taps):
        full[tuple(slice(t, t + n) for t, n in zip(tap, sides))] += signal * kernel[tap].astype(full.dtype)
    return full if expand else full[tuple(slice(k // 2, k // 2 + n) for k, n in zip(taps, sides))]


CONVOLUTIONS = [
    (1, (7001, 2), (8,), "f32"),
    (1, (5000,), (71,), "f64"),
    (1, (40, 30, 2), (5,), "c32"),
    (1, (300, 3, 2), (4, 3, 2), "f32"),
    (1, (3,), (9, 2, 1, 2), "f32"),
    (2, (2200, 110), (5, 5), "f32"),
    (2, (150, 90, 2), (11, 20), "f32"),
    (2, (21, 300), (2, 3, 2), "c64"),
    (2, (3, 9000), (5, 4), "f32"),
    (2, (28, 28, 3, 7), (3, 3, 3, 7), "f64"),
    (3, (5, 700, 4), (2, 3, 3), "f32"),
    (3, (140, 40, 5, 2), (3, 4, 2), "f32"),
    (2, (2048, 2050), (3, 3), "f32"),
    (2, (1025, 1030, 4), (2, 3, 4), "f64"),
    (1, (1 << 21,), (4, 2), "f32"),
]


@pytest.mark.parametrize(("rank", "shape", "taps", "dtype"), CONVOLUTIONS, ids=str)
def test_direct_convolution(af, rank, shape, taps, dtype):
    signal, kernel = sample(shape, dtype), sample(taps, dtype, seed=1)
    for expand in (0, 1):
        got = af.new(f"af_convolve{rank}", as_view(af, signal), as_view(af, kernel), expand, SPATIAL).host()
        assert got.dtype == signal.dtype
        np.testing.assert_allclose(got, convolved(signal, kernel, rank, expand), atol=1e-12 if "64" in dtype else 3e-5)


def test_batches_broadcast_both_ways(af):
    signal, kernel = sample((1000, 3)), sample((3, 1, 2), seed=1)
    arrays = af.upload(signal), af.upload(kernel)
    for domain in (AUTO, FREQUENCY):
        got = af.new("af_convolve1", *arrays, 0, domain).host()
        np.testing.assert_allclose(got, convolved(signal, kernel, 1, False), atol=1e-4)
    assert refusal(af, af.new, "af_convolve1", *arrays, 0, SPATIAL)[0] == ARG


@pytest.mark.parametrize(
    ("shape", "taps", "dtype"),
    [
        ((70_001,), (1025,), "f32"),
        ((20_000, 2), (30, 1, 3), "c64"),
        ((16_384, 1, 1, 2), (1,), "f64"),
        ((33_000, 2), (513, 2), "s16"),
    ],
    ids=str,
)
def test_a_long_signal_goes_in_blocks(af, shape, taps, dtype):
    signal, kernel = sample(shape, dtype), sample(taps, dtype, seed=1)
    if dtype == "s16":
        kernel = np.sign(kernel)
    for expand in (0, 1):
        got = af.new("af_convolve1", as_view(af, signal), as_view(af, kernel), expand, FREQUENCY).host()
        assert got.dtype == signal.dtype
        np.testing.assert_allclose(got, convolved(signal, kernel, 1, expand), atol=1e-12 if "64" in dtype else 1e-4)


def test_an_infinity_reaches_only_its_windows(af):
    signal, kernel = sample((150, 90)), np.abs(sample((11, 20), seed=1))
    signal[70, 40] = np.inf
    got = af.new("af_convolve2", af.upload(signal), af.upload(kernel), 0, SPATIAL).host()
    assert np.isposinf(got).sum() == kernel.size == (~np.isfinite(got)).sum()


def test_separable_filters_keep_their_fractions_on_integers(af):
    image, down, across = sample((70, 40), "u8"), np.array([0.25, 0.5, 0.25], "f4"), np.array([0.5, 0.5], "f4")
    filters = [af.upload(taps.reshape(-1, 1, 1, 1)) for taps in (down, across)]
    wanted = (convolved(image, np.outer(down, across)[..., None, None], 2, True) + 0.5).astype("u1")
    np.testing.assert_array_equal(af.new("af_convolve2_sep", *filters, af.upload(image), 1).host(), wanted, strict=True)


def test_a_mask_convolves_to_counts(af):
    mask, ones = sample((20, 9), "b8"), np.ones((3, 3, 1, 1), "f4")
    signal, line, wanted = af.upload(mask), af.upload(ones[:, :1]), convolved(mask, ones, 2, False)
    results = [af.new("af_convolve2", signal, af.upload(ones), 0, domain) for domain in (SPATIAL, FREQUENCY)]
    for result in [*results, af.new("af_convolve2_sep", line, line, signal, 0)]:
        assert ask(af, "af_is_bool", C.c_bool, result)
        np.testing.assert_array_equal(result.host(), wanted)


def test_fir_is_causal(af):
    signal, taps = sample((7001, 2)), sample((8,), seed=1)
    got = af.new("af_fir", af.upload(taps), af.upload(signal)).host()
    np.testing.assert_allclose(got, convolved(signal, taps, 1, True)[:7001], atol=1e-5)


def layer(signal, kernel, incoming, stride, padding, dilation):
    """The output, and the gradients of `sum(output * incoming)`."""
    padded = np.pad(signal.astype("f8"), [(p, p) for p in (*padding, 0, 0)])
    flipped, incoming = kernel[::-1, ::-1].astype("f8"), incoming.astype("f8")
    output, by_signal, by_filter = np.zeros_like(incoming), np.zeros_like(padded), np.zeros_like(flipped)
    for tap in itertools.product(*map(range, kernel.shape[:2])):
        under = tuple(
            slice(t * d, t * d + (n - 1) * s + 1, s) for t, d, n, s in zip(tap, dilation, output.shape, stride)
        )
        output += np.einsum("xycn,ck->xykn", padded[under], flipped[tap], optimize=True)
        by_signal[under] += np.einsum("xykn,ck->xycn", incoming, flipped[tap], optimize=True)
        by_filter[tap] = np.einsum("xycn,xykn->ck", padded[under], incoming, optimize=True)
    inner = tuple(slice(p, p + n) for p, n in zip(padding, signal.shape))
    return output, {DATA: by_signal[inner], FILTER: by_filter[::-1, ::-1]}


LAYERS = [
    ((13, 11, 3, 2), (3, 2, 3, 5), (2, 3), (2, 0), (1, 2), "f64"),
    ((9, 8, 4, 3), (1, 1, 4, 2), (1, 1), (0, 0), (1, 1), "f16"),
    ((9, 8, 40, 3), (1, 1, 40, 7), (1, 1), (0, 0), (1, 1), "f32"),
    ((23, 17, 5, 3), (2, 3, 5, 13), (1, 1), (3, 1), (2, 1), "f64"),
    ((130, 120, 16, 2), (3, 3, 16, 7), (1, 1), (1, 1), (1, 1), "f32"),
    ((20, 18, 3, 2), (5, 4, 3, 24), (1, 1), (2, 1), (1, 1), "f32"),
    ((64, 60, 40, 10), (3, 3, 40, 40), (1, 1), (1, 1), (1, 1), "f32"),
]


@pytest.mark.parametrize(("shape", "taps", "stride", "padding", "dilation", "dtype"), LAYERS, ids=str)
def test_layer_and_gradients(af, shape, taps, stride, padding, dilation, dtype):
    if is_pocl(af) and shape != LAYERS[0][0]:
        pytest.skip("PoCL compiles a dozen kernels for each layer")

    def check(got, wanted):
        assert (got.dtype, got.shape) == (signal.dtype, wanted.shape)
        np.testing.assert_allclose(
            got, wanted, atol={"f16": 2e-3, "f32": 2e-5, "f64": 1e-13}[dtype] * abs(wanted).max()
        )

    signal, kernel = sample(shape, dtype), sample(taps, dtype, seed=1)
    arrays = as_view(af, signal), af.upload(kernel)
    steps = [argument for pair in (stride, padding, dilation) for argument in (2, dims_of(pair))]
    output = af.new("af_convolve2_nn", *arrays, *steps)
    incoming = sample(output.host().shape, dtype, seed=2)
    wanted, gradients = layer(signal, kernel, incoming, stride, padding, dilation)
    check(output.host(), wanted)
    for kind, gradient in gradients.items():
        check(af.new("af_convolve2_gradient_nn", af.upload(incoming), *arrays, output, *steps, kind).host(), gradient)


def test_a_filter_must_fit_the_padded_signal(af):
    steps = 2, dims_of([1, 1]), 2, dims_of([0, 0]), 2, dims_of([3, 1])
    code, message = refusal(af, af.new, "af_convolve2_nn", af.upload(sample((6, 6))), af.upload(sample((3, 3))), *steps)
    assert code == SIZE and "[3 3 1 1]" in message


@pytest.mark.parametrize("kind", [1, 2])
def test_a_gradient_of_another_size_is_padded_and_cropped(af, kind):
    signal, kernel, one = af.upload(sample((6, 6))), af.upload(sample((3, 3), seed=1)), dims_of([1, 1])

    def gradient(incoming):
        given = af.upload(incoming)
        return af.new("af_convolve2_gradient_nn", given, signal, kernel, given, 2, one, 2, one, 2, one, kind).host()

    incoming = sample((4, 8), seed=2)
    np.testing.assert_array_equal(gradient(incoming), gradient(np.pad(incoming[:, :6], [(0, 2), *[(0, 0)] * 3])))
