"""Work that the CPU's threads share is right, and the same to the bit whatever their number."""

import ctypes as C
import zlib

import numpy as np
import pytest

from afcall import NUMPY
from arrays import sample

pytestmark = pytest.mark.parametrize("backend", ["cpu"], indirect=True)
UPPER, LOWER = 32, 64


class Results:
    def __init__(self, af, dtype):
        self.af, self.dtype, self.checksums = af, dtype, []

    def matrix(self, *shape):
        return sample(shape, self.dtype, sum(shape))[:, :, 0, 0]

    def of(self, name, *args, count=1):
        """The results of a call, which must leave its inputs alone."""
        given = [self.af.upload(arg) if isinstance(arg, np.ndarray) else arg for arg in args]
        found = [array.host()[:, :, 0, 0] for array in self.af.outputs(count, name, *given)]
        for arg, array in zip(args, given):
            assert not isinstance(arg, np.ndarray) or np.array_equal(array.host()[:, :, 0, 0], arg)
        self.checksums += [f"{name}:{zlib.crc32(each.tobytes())}" for each in found]
        return found if count > 1 else found[0]

    def agree(self, got, wanted, slack=1):
        rounding = np.finfo(NUMPY[self.dtype]).eps * 16 * slack
        assert np.linalg.norm(got - wanted) <= rounding * np.linalg.norm(wanted)


def products(results):
    for m, n, k in [(333, 301, 530), (1700, 21, 150), (50, 1111, 97), (9001, 1, 300), (1201, 1003, 1), (3, 50_001, 4)]:
        a, b = results.matrix(m, k), results.matrix(k, n)
        results.agree(results.of("af_matmul", a, b, 0, 0), a @ b)
        results.agree(results.of("af_matmul", a.conj().T, b.T, 2, 1), a @ b)


def factors(results):
    for shape in [(421, 421), (700, 259), (150, 613), (4500, 70)]:
        a = results.matrix(*shape)
        lower, upper, rows = results.of("af_lu", a, count=3)
        results.agree(lower @ upper, a[rows[:, 0]], 8)
        if shape[0] < 1000:
            q, r, _ = results.of("af_qr", a, count=3)
            results.agree(q @ r, a)
    a, info = results.matrix(421, 500), C.c_int()
    positive = a @ a.conj().T
    factor = results.of("af_cholesky", C.byref(info), positive, False)
    results.agree(factor @ factor.conj().T, positive)
    positive[300, 300] = positive[400, 400] = -1
    results.af.new("af_cholesky", C.byref(info), results.af.upload(positive), False)
    assert info.value == 301


def systems(results):
    a = results.matrix(613, 613) + 50 * np.eye(613, dtype="f4")
    for b in (results.matrix(613, 1), results.matrix(613, 77)):
        for matrix, options in [(a[::-1], 0), (np.triu(a), UPPER), (np.tril(a), LOWER)]:
            results.agree(matrix @ results.of("af_solve", matrix, b, options), b)
    for shape in [(9000, 40), (300, 900)]:
        a = results.matrix(*shape)
        b = a @ results.matrix(shape[1], 2)
        results.agree(a @ results.of("af_solve", a, b, 0), b)


def long_transforms(results):
    for shape in [(1 << 18, 2), (3**7 * 125, 1), (67 * 4099, 1), (1_000_000, 1)]:
        line = results.matrix(*shape)
        if np.iscomplexobj(line):
            spectrum = results.af.upload(results.of("af_fft", line, 2, 0))
            results.agree(spectrum.host()[:, :, 0, 0], 2 * np.fft.fft(line.astype("c16"), axis=0))
            results.af.call("af_ifft_inplace", spectrum, 0.5 / shape[0])
            results.agree(spectrum.host()[:, :, 0, 0], line)
        else:
            half = results.of("af_fft_r2c", line, 1, 0)
            results.agree(half, np.fft.rfft(line.astype("f8"), axis=0))
            results.agree(results.of("af_fft_c2r", half, 1 / shape[0], shape[0] % 2), line)


@pytest.mark.parametrize("dtype", ["f32", "f64", "c32", "c64"])
def test_any_number_of_threads(script, dtype):
    text = f"""
        from test_shared_work import *
        results = Results(af, {dtype!r})
        for check in (products, factors, systems, long_transforms):
            check(results)
        print(*results.checksums)
    """
    alone, shared = (script(text, AF_NUM_THREADS=threads, OPENBLAS_NUM_THREADS="1").split() for threads in "17")
    assert alone == shared
