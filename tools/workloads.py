"""The yardstick's workloads, each written once for the ArrayFire ABI and once for every peer that has it.

ArrayFire is column-major and the peers are row-major, so the same buffer has reversed shapes:
ArrayFire's dimension 0 is a peer's last axis.
"""

from __future__ import annotations

import ctypes as C
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from afcall import TYPE_CODE, Array, Library, dims_of


class Af:
    """Just enough of an array language over the C ABI to write the workloads as a user would."""

    def __init__(self, lib: Library, array: Array, dims: list[int] | None = None):
        self.lib, self.array, self._as_parameter_, self._dims = lib, array, array._as_parameter_, dims

    @property
    def dims(self) -> list[int]:
        self._dims = self._dims or self.array.describe()[1]
        return self._dims

    def op(self, name: str, *args: Any) -> Af:
        return Af(self.lib, self.lib.new(f"af_{name}", self, *args))

    def ops(self, count: int, name: str, *args: Any) -> list[Af]:
        return [Af(self.lib, a) for a in self.lib.outputs(count, f"af_{name}", self, *args)]

    def lift(self, other: Any) -> Af:
        if isinstance(other, Af):
            return other
        return Af(self.lib, self.lib.new("af_constant", other, 4, dims_of(self.dims), TYPE_CODE["f32"]), self.dims)

    def __add__(self, other: Any) -> Af:
        return self.op("add", self.lift(other), False)

    def __sub__(self, other: Any) -> Af:
        return self.op("sub", self.lift(other), False)

    def __mul__(self, other: Any) -> Af:
        return self.op("mul", self.lift(other), False)

    def __truediv__(self, other: Any) -> Af:
        return self.op("div", self.lift(other), False)

    def __lt__(self, other: Any) -> Af:
        return self.op("lt", self.lift(other), False)


@dataclass
class Workload:
    name: str
    group: str  # "fusable": several calls that one pass could serve; "kernel": one call; "library": BLAS, FFT, LAPACK
    inputs: Callable[[Callable[..., Any]], list[np.ndarray]]  # takes pick(cpu size, gpu size)
    af: Callable[..., Any]
    xp: Callable[..., Any] | None  # NumPy, CuPy and JAX; the first argument is the array module
    torch: Callable[..., Any] | None = None
    opencv: Callable[..., Any] | None = None
    tolerance: float = 1e-4
    eager_only: bool = False  # the result's shape depends on the data, so it cannot be traced
    gpu_only: bool = False
    prepare: dict[str, Callable[..., list[Any]]] = field(default_factory=dict)  # untimed set-up, by peer


def rand(*shape: int, dtype: str = "f4", low: float = 0) -> np.ndarray:
    return (np.random.default_rng().random(shape, "f4") + np.float32(low)).astype(dtype, copy=False)


def vectors(count: int, cpu: int = 24, gpu: int = 27, low: float = 0) -> Callable[..., list[np.ndarray]]:
    return lambda pick: [rand(1 << pick(cpu, gpu), low=low) for _ in range(count)]


def squares(count: int, cpu: int, gpu: int, dtype: str = "f4") -> Callable[..., list[np.ndarray]]:
    return lambda pick: [rand(pick(cpu, gpu), pick(cpu, gpu), dtype=dtype) for _ in range(count)]


def scipy_of(xp: Any, part: str) -> Any:
    root = {"numpy": "scipy", "cupy": "cupyx.scipy", "jax.numpy": "jax.scipy"}[xp.__name__]
    return __import__(f"{root}.{part}", fromlist=["_"])


def options(s: Any, k: Any, t: Any, log: Any, exp: Any, sqrt: Any, erf: Any) -> list[Any]:
    """Black-Scholes call and put prices."""
    spread = sqrt(t) * 0.3
    d1 = (log(s / k) + t * 0.065) / spread
    n1, n2 = [erf(d * 0.70710678) * 0.5 + 0.5 for d in (d1, d1 - spread)]
    strike = k * exp(t * -0.02)
    call = s * n1 - strike * n2
    return [call, call + strike - s]


def af_softmax(x: Af) -> Af:
    e = (x - x.op("max", 0).op("tile", x.dims[0], 1, 1, 1)).op("exp")
    return e / e.op("sum", 0).op("tile", x.dims[0], 1, 1, 1)


def xp_softmax(xp: Any, x: Any) -> Any:
    e = xp.exp(x - x.max(-1, keepdims=True))
    return e / e.sum(-1, keepdims=True)


def af_stencil(x: Af) -> Af:
    n = x.dims[0]

    def part(i: int, j: int) -> Af:
        return Af(x.lib, x.lib.index(x.array, (i, n - 3 + i, 1), (j, n - 3 + j, 1)))

    return (part(0, 1) + part(2, 1) + part(1, 0) + part(1, 2)) * 0.25


def stencil(_: Any, x: Any) -> Any:
    return (x[1:-1, :-2] + x[1:-1, 2:] + x[:-2, 1:-1] + x[2:, 1:-1]) * 0.25


def af_distances(points: Af, centres: Af) -> Af:
    d = points.op("sub", centres.op("moddims", 3, dims_of([centres.dims[0], 1, centres.dims[1]])), True)
    return (d * d).op("sum", 0)


def distances(_: Any, points: Any, centres: Any) -> Any:
    return ((points[None] - centres[:, None]) ** 2).sum(-1)


def laplacian(pick: Callable[..., int]) -> list[np.ndarray]:
    from scipy import sparse

    n = pick(1024, 4096)
    m = sparse.diags([-1.0, -1.0, 4.0, -1.0, -1.0], [-n, -1, 0, 1, n], (n * n, n * n), "csr", "f4")
    return [m.data, m.indptr.astype("i4"), m.indices.astype("i4"), rand(n * n)]


def positive_definite(pick: Callable[..., int]) -> list[np.ndarray]:
    a = rand(n := pick(1536, 8192), n, dtype="f8")
    return [a + a.T + n * np.eye(n), rand(1, n, dtype="f8")]


def af_conv_layer(x: Af, w: Af) -> Af:
    one = dims_of([1, 1])
    return x.op("convolve2_nn", w, 2, one, 2, one, 2, one)


def af_normal(like: Af) -> Af:
    return Af(like.lib, like.lib.new("af_randn", 4, dims_of(like.dims), TYPE_CODE["f32"]))


def xp_normal(xp: Any, like: Any) -> Any:
    if xp.__name__ == "jax.numpy":
        random = __import__("jax").random
        return random.normal(random.key((like[0] * 1e6).astype("i4")), like.shape, "f4")
    return xp.random.default_rng().standard_normal(like.shape, dtype="f4")


def xp_convolve(xp: Any, x: Any, k: Any) -> Any:
    if xp.__name__ == "jax.numpy":
        return scipy_of(xp, "signal").convolve2d(x, k, "same")
    return scipy_of(xp, "ndimage").convolve(x, k, mode="constant")


def fft_of(xp: Any) -> Any:
    return scipy_of(xp, "fft") if xp is np else xp.fft


def matmul(name: str, inputs: Callable[..., list[np.ndarray]], **more: Any) -> Workload:
    return Workload(
        name,
        "library",
        inputs,
        lambda a, b: a.op("matmul", b, 0, 0),
        lambda _, a, b: b @ a,
        lambda _, a, b: b @ a,
        **more,
    )


SQUARE = squares(1, 4096, 16384)
PICTURE = squares(1, 2048, 8192)
W = Workload
ALL = [
    W(
        "multiply-add",
        "fusable",
        vectors(3),
        lambda a, b, c: a * b + c,
        lambda _, a, b, c: a * b + c,
        lambda _, a, b, c: a * b + c,
    ),
    W(
        "black-scholes",
        "fusable",
        vectors(3, 22, 26, low=1),
        lambda s, k, t: options(s, k, t, *[lambda x, f=f: x.op(f) for f in ("log", "exp", "sqrt", "erf")]),
        lambda xp, s, k, t: options(s, k, t, xp.log, xp.exp, xp.sqrt, scipy_of(xp, "special").erf),
        lambda m, s, k, t: options(s, k, t, m.log, m.exp, m.sqrt, m.erf),
    ),
    W(
        "count-in-circle",
        "fusable",
        vectors(2),
        lambda x, y: (x * x + y * y < 1).op("count", 0),
        lambda xp, x, y: xp.count_nonzero(x * x + y * y < 1),
        lambda _, x, y: (x * x + y * y < 1).sum(),
    ),
    W(
        "softmax",
        "fusable",
        lambda pick: [rand(pick(16384, 131072), 1024)],
        af_softmax,
        xp_softmax,
        lambda t, x: t.softmax(x, -1),
    ),
    W("stencil", "fusable", SQUARE, af_stencil, stencil, stencil),
    W(
        "distances",
        "fusable",
        lambda pick: [rand(pick(32768, 524288), 32), rand(32, 32)],
        af_distances,
        distances,
        distances,
    ),
    W("sum-columns", "kernel", SQUARE, lambda x: x.op("sum", 0), lambda _, x: x.sum(-1), lambda _, x: x.sum(-1)),
    W("sum-rows", "kernel", SQUARE, lambda x: x.op("sum", 1), lambda _, x: x.sum(0), lambda _, x: x.sum(0)),
    W(
        "variance",
        "kernel",
        SQUARE,
        lambda x: x.op("var_v2", 2, 0),
        lambda _, x: x.var(-1),
        lambda _, x: x.var(-1, correction=0),
    ),
    W(
        "prefix-sum",
        "kernel",
        vectors(1, low=-0.5),
        lambda x: x.op("accum", 0),
        lambda _, x: x.cumsum(),
        lambda _, x: x.cumsum(0),
        tolerance=1e-2,
    ),
    W(
        "transpose",
        "kernel",
        SQUARE,
        lambda x: x.op("transpose", False),
        lambda _, x: x.T.reshape(-1),
        lambda _, x: x.T.contiguous(),
        lambda cv, x: cv.transpose(x),
    ),
    W(
        "filter",
        "kernel",
        vectors(1),
        lambda x: x.op("lookup", (x < 0.5).op("where"), 0),
        lambda _, x: x[x < 0.5],
        lambda _, x: x[x < 0.5],
        eager_only=True,
    ),
    W(
        "histogram",
        "kernel",
        vectors(1),
        lambda x: x.op("histogram", 256, 0, 1),
        lambda xp, x: xp.histogram(x, 256, (0, 1))[0],
        lambda t, x: t.histc(x, 256, 0, 1),
        lambda cv, x: cv.calcHist([x.reshape(4096, -1)], [0], None, [256], [0, 1]),
        tolerance=1e-3,
    ),
    W(
        "sort",
        "kernel",
        vectors(1, 22, 26),
        lambda x: x.op("sort", 0, True),
        lambda xp, x: xp.sort(x),
        lambda _, x: x.sort().values,
    ),
    W(
        "sort-index-batched",
        "kernel",
        lambda pick: [rand(pick(2048, 32768), 1024)],
        lambda x: x.ops(2, "sort_index", 0, True)[1],
        lambda xp, x: xp.argsort(x, -1, stable=True) if "jax" in xp.__name__ else xp.argsort(x, -1, kind="stable"),
        lambda _, x: x.sort(dim=-1, stable=True).indices,
    ),
    W(
        "median-rows",
        "kernel",
        lambda pick: [rand(255, pick(8192, 131072))],
        lambda x: x.op("median", 1),
        lambda xp, x: xp.median(x, 0),
        lambda _, x: x.median(0).values,
    ),
    W("random-normal", "kernel", vectors(1), af_normal, xp_normal, lambda t, x: t.randn_like(x), tolerance=0),
    W(
        "convolve-5x5",
        "kernel",
        lambda pick: [*PICTURE(pick), rand(5, 5)],
        lambda x, k: x.op("convolve2", k, 0, 0),
        xp_convolve,
        lambda t, x, k: t.conv2d(x[None, None], k.flip(0, 1)[None, None], padding=2),
        lambda cv, x, k: cv.filter2D(x, -1, k[::-1, ::-1].copy(), borderType=cv.BORDER_CONSTANT),
    ),
    W(
        "median-filter-3x3",
        "kernel",
        PICTURE,
        lambda x: x.op("medfilt2", 3, 3, 0),
        lambda xp, x: scipy_of(xp, "ndimage").median_filter(x, 3, mode="constant"),
        None,
        lambda cv, x: cv.medianBlur(cv.copyMakeBorder(x, 1, 1, 1, 1, cv.BORDER_CONSTANT), 3)[1:-1, 1:-1],
        eager_only=True,
    ),
    W(
        "dilate-5x5",
        "kernel",
        lambda pick: [*PICTURE(pick), np.ones((5, 5), "f4")],
        lambda x, m: x.op("dilate", m),
        lambda xp, x, _: scipy_of(xp, "ndimage").maximum_filter(x, 5),
        lambda t, x, _: t.max_pool2d(x[None], 5, 1, 2),
        lambda cv, x, m: cv.dilate(x, m.astype("u1")),
        eager_only=True,
    ),
    W(
        "sparse-matvec",
        "library",
        laplacian,
        lambda m, x: m.op("matmul", x, 0, 0),
        lambda _, m, x: m @ x,
        lambda _, m, x: m @ x,
        eager_only=True,
        prepare={
            "af": lambda v, r, c, x: [
                Af(v.lib, v.lib.new("af_create_sparse_array", x.dims[0], x.dims[0], v, r, c, 1)),
                x,
            ],
            "xp": lambda xp, v, r, c, x: [scipy_of(xp, "sparse").csr_matrix((v, c, r), shape=(len(x), len(x))), x],
            "torch": lambda t, v, r, c, x: [t.sparse_csr_tensor(r, c, v, (len(x), len(x))), x],
        },
    ),
    matmul("matmul-f32", squares(2, 2048, 8192)),
    matmul("matmul-f64", squares(2, 1536, 8192, "f8")),
    matmul("matmul-f16", squares(2, 1024, 8192, "f2"), gpu_only=True, tolerance=2e-2),
    matmul("matmul-batched-16", lambda pick: [rand(pick(16384, 262144), 16, 16) for _ in "ab"]),
    W(
        "fft-2d",
        "library",
        lambda pick: [x + 1j * x[::-1] for x in PICTURE(pick)],
        lambda x: x.op("fft2", 1, 0, 0),
        lambda xp, x: fft_of(xp).fft2(x),
        lambda t, x: t.fft.fft2(x),
    ),
    W(
        "fft-real-batched",
        "library",
        lambda pick: [rand(pick(8192, 131072), 1000)],
        lambda x: x.op("fft_r2c", 1, 0),
        lambda xp, x: fft_of(xp).rfft(x),
        lambda t, x: t.fft.rfft(x),
    ),
    W(
        "solve-f64",
        "library",
        positive_definite,
        lambda a, b: a.op("solve", b, 0),
        lambda xp, a, b: xp.linalg.solve(a, b.T),
        lambda t, a, b: t.linalg.solve(a, b.T),
    ),
    W(
        "svd",
        "library",
        squares(1, 512, 2048),
        lambda a: a.ops(3, "svd")[1],
        lambda xp, a: xp.linalg.svd(a)[1],
        lambda t, a: t.linalg.svd(a)[1],
        eager_only=True,
        tolerance=1e-3,
    ),
    W(
        "conv-layer",
        "library",
        lambda pick: [rand(pick(8, 128), 64, 56, 56), rand(64, 64, 3, 3)],
        af_conv_layer,
        lambda xp, x, w: (
            __import__("jax").lax.conv(x, w[:, :, ::-1, ::-1], (1, 1), "SAME")
            if "jax" in xp.__name__
            else NotImplemented
        ),
        lambda t, x, w: t.conv2d(x, w.flip(2, 3), padding=1),
    ),
]


def evaluate(lib: Library, results: list[Af]) -> None:
    if len(results) > 1:
        lib.call("af_eval_multiple", len(results), (C.c_void_p * len(results))(*[r._as_parameter_ for r in results]))
    else:
        lib.call("af_eval", results[0])
    lib.call("af_sync", -1)
