"""programs.cpp again, for NumPy, CuPy, JAX and PyTorch. Their shapes are ArrayFire's reversed.

Each entry is (steps, sizes, start, step). The sizes are a CPU's small and large, then a GPU's. `start` runs on NumPy.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from peer import add_at, fill, normal, put, softmax, weights

EAST, NORTH = (0, 1, 0, -1, 0, 1, -1, -1, 1), (0, 0, 1, 0, -1, 1, 1, -1, -1)
SHARE = np.array([4 / 9] + [1 / 9] * 4 + [1 / 36] * 4, "f4")[:, None, None]
HEAD, REAR, ALL = slice(0, -1), slice(1, None), slice(None)


def conjugate_gradient(m: Any, x: Any, r: Any, p: Any) -> Any:
    q = 4.01 * p - m.roll(p, 1, 1) - m.roll(p, -1, 1) - m.roll(p, 1, 0) - m.roll(p, -1, 0)
    before = (r * r).sum()
    alpha = before / (p * q).sum()
    x, r = x + alpha * p, r - alpha * q
    return x, r, r + (r * r).sum() / before * p


def lattice_boltzmann(m: Any, f: Any, ex: Any, ey: Any, w: Any) -> Any:
    density = f.sum(0)
    ux, uy = (f * ex).sum(0) / density, (f * ey).sum(0) / density
    along = ex * ux + ey * uy
    f = f + 1.2 * (w * density * (1 + 3 * along + 4.5 * along * along - 1.5 * (ux * ux + uy * uy)) - f)
    return m.stack([m.roll(f[i], (NORTH[i], EAST[i]), (0, 1)) for i in range(9)]), ex, ey, w


def wave_grid(_: Any, e: Any, hx: Any, hy: Any) -> Any:
    hx = add_at(hx, (HEAD, ALL), -0.5 * (e[1:] - e[:-1]))
    hy = add_at(hy, (ALL, HEAD), 0.5 * (e[:, 1:] - e[:, :-1]))
    return add_at(e, (REAR, REAR), 0.5 * (hy[1:, 1:] - hy[1:, :-1] - hx[1:, 1:] + hx[:-1, 1:])), hx, hy


def split_step(m: Any, wave: Any, phase: Any) -> Any:
    fft = __import__("scipy.fft").fft if m is np else m.fft
    return fft.ifft2(fft.fft2(wave * m.exp(0.01j * m.abs(wave) ** 2)) * m.exp(1j * phase)), phase


def n_body(m: Any, velocity: Any, place: Any) -> Any:
    apart = place[:, :, None] - place[:, None, :]
    squared = (apart * apart).sum(0) + 0.01
    velocity = velocity + 0.01 / place.shape[1] * (apart / (squared * m.sqrt(squared))).sum(1)
    return velocity, place + 0.01 * velocity


def mandelbrot(m: Any, count: Any, z: Any, c: Any) -> Any:
    inside = m.abs(z) < 2
    return count + inside, m.where(inside, z * z + c, z), c


def life(m: Any, cells: Any) -> Any:
    p = m.nn.functional.pad(cells, (1, 1, 1, 1)) if m.__name__ == "torch" else m.pad(cells, 1)
    n = len(cells)
    around = sum(p[i : i + n, j : j + n] for i in range(3) for j in range(3) if (i, j) != (1, 1))
    return (m.where((around == 3) | (around == 2) & (cells > 0), m.ones_like(cells), 0),)


def k_means(m: Any, centres: Any, points: Any, labels: Any) -> Any:
    apart = points - centres
    member = m.where((apart * apart).sum(1).argmin(0) == labels, m.ones_like(points[0]), 0)[:, None]
    return ((member * points).sum(2) / (member.sum(2) + 1e-5))[:, :, None], points, labels


def logistic_adam(m: Any, w: Any, first: Any, second: Any, x: Any, y: Any) -> Any:
    slope = x @ (1 / (1 + m.exp(-(w @ x))) - y) / len(y)
    first, second = 0.9 * first + 0.1 * slope, 0.99 * second + 0.01 * slope * slope
    return w - 0.01 * first / (m.sqrt(second) + 1e-3), first, second, x, y


def perceptron(m: Any, w1: Any, b: Any, w2: Any, x: Any, y: Any) -> Any:
    hidden = m.clip(x @ w1 + b, 0, None)
    error = (softmax(m, hidden @ w2) - y) / len(x)
    back = error @ w2.T * (hidden > 0)
    return w1 - 0.1 * (x.T @ back), b - 0.1 * back.sum(0), w2 - 0.1 * (hidden.T @ error), x, y


def layer_norm(m: Any, x: Any) -> Any:
    if m.__name__ == "torch":
        return m.nn.functional.layer_norm(x, x.shape[-1:])
    centred = x - x.mean(-1, keepdims=True)
    return centred / m.sqrt((centred * centred).mean(-1, keepdims=True) + 1e-5)


def transformer(m: Any, x: Any, qkv: Any, up: Any, down: Any) -> Any:
    q, k, v = m.moveaxis((layer_norm(m, x) @ qkv).reshape(-1, 3, 8, 32), 0, 2)
    x = x + m.moveaxis(softmax(m, q @ m.swapaxes(k, 1, 2) * 0.17677669) @ v, 0, 1).reshape(-1, 256)
    wide = layer_norm(m, x) @ up
    return x + 0.5 * wide * (1 + m.tanh(0.79788456 * (wide + 0.044715 * wide * wide * wide))) @ down, qkv, up, down


def gram_schmidt(m: Any, a: Any) -> Any:
    for j in range(16):
        v = a[j]
        for i in range(j):
            v = v - (v * a[i]).sum() * a[i]
        a = put(a, j, v / m.sqrt((v * v).sum()))
    return (a,)


def asian_option(m: Any, price: Any, like: Any) -> Any:
    paths = 100 * m.exp((0.02 * normal(m, (64, len(like)), price) + 1e-4).cumsum(0))
    return price + m.clip(paths.mean(0) - 90, 0, None).mean(), like


def planes(values: Any) -> np.ndarray:
    return np.array(values, "f4")[:, None, None]


GRID = (100, 1500, 300, 6000)
PROGRAMS: dict[str, Any] = {
    "conjugate-gradient": (20, GRID, lambda n: [(b := fill(1, n, n) - 0.5) * 0, b, b], conjugate_gradient),
    "lattice-boltzmann": (
        10,
        (50, 500, 150, 2500),
        lambda n: [SHARE * (0.95 + 0.1 * fill(1, 9, n, n)), planes(EAST), planes(NORTH), SHARE],
        lattice_boltzmann,
    ),
    "wave-grid": (20, GRID, lambda n: [e := fill(1, n, n) - 0.5, e * 0, e * 0], wave_grid),
    "split-step": (10, (64, 960, 256, 3840), lambda n: [fill(1, n, n) + 1j * fill(2, n, n), fill(3, n, n)], split_step),
    "n-body": (5, (100, 1500, 500, 12_000), lambda n: [np.zeros((3, n), "f4"), fill(1, 3, n)], n_body),
    "mandelbrot": (
        40,
        (100, 700, 300, 4000),
        lambda n: [np.zeros((n, n), "f4"), c := fill(1, n, n) * 3 - 2 + 1j * (fill(2, n, n) * 2 - 1), c],
        mandelbrot,
    ),
    "life": (20, GRID, lambda n: [(fill(1, n, n) < 0.4).astype("f4")], life),
    "k-means": (
        5,
        (500, 50_000, 5000, 2_000_000),
        lambda n: [fill(2, 16, 8, 1), fill(1, 8, n), np.arange(16, dtype="i4")[:, None]],
        k_means,
    ),
    "logistic-adam": (
        20,
        (500, 100_000, 5000, 2_000_000),
        lambda n: [*np.zeros((3, 64), "f4"), x := fill(1, 64, n) - 0.5, (x[0] + x[1] > 0).astype("f4")],
        logistic_adam,
    ),
    "perceptron-training": (
        10,
        (32, 1000, 128, 30_000),
        lambda n: [
            weights(1, 784, 256),
            np.zeros(256, "f4"),
            weights(2, 256, 10),
            fill(3, n, 784) - 0.5,
            softmax(np, 9 * fill(4, n, 10)),
        ],
        perceptron,
    ),
    "transformer-block": (
        4,
        (30, 700, 200, 5000),
        lambda n: [fill(1, n, 256), weights(2, 256, 768), weights(3, 256, 1024), weights(4, 1024, 256)],
        transformer,
    ),
    "gram-schmidt": (2, (300, 200_000, 3000, 5_000_000), lambda n: [fill(1, 16, n) - 0.5], gram_schmidt),
    "asian-option": (
        10,
        (2000, 50_000, 10_000, 1_000_000),
        lambda n: [np.zeros(1, "f4"), np.zeros(n, "f4")],
        asian_option,
    ),
}
