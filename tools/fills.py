"""The inputs of the recorded cases, made from a seed so that only results need storing."""

from __future__ import annotations

from typing import Any

import numpy as np

from afcall import NUMPY


def uniform(seed: int, count: int) -> np.ndarray:
    """SplitMix64 in [0, 1): the same numbers under every NumPy."""
    z = (np.arange(1, count + 1, dtype="u8") + np.uint64(seed << 24)) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(((z ^ (z >> np.uint64(31))) >> np.uint64(11)) / 2.0**53)


def _scene(seed: int, dims: list[int]) -> np.ndarray:
    """Overlapping rectangles with a little noise, in 0..1."""
    data = np.zeros(dims)
    for x, y, w, h, shade in uniform(seed + 1, 40).reshape(8, 5):
        i, j = int(x * dims[0] * 0.8), int(y * dims[1] * 0.8)
        data[i : i + 3 + int(w * dims[0] / 3), j : j + 3 + int(h * dims[1] / 3)] = 0.2 + 0.7 * shade
    return np.asarray(data.ravel("F") + 0.05 * uniform(seed, data.size))


def _component(spec: dict[str, Any], seed: int, kind: str) -> np.ndarray:
    fill, dims = spec.get("fill", "uniform"), spec["dims"]
    count = int(np.prod(dims))
    u, pick = uniform(seed, count), uniform(seed + 7919, count)
    lo, hi = spec.get("range", (-4, 4) if kind in "fc" else (-9, 9))
    if kind in "ub":
        lo, hi = max(lo, 0), 1 if kind == "b" else hi
    if fill == "distinct":
        return np.argsort(u, kind="stable") + 1.0
    if fill == "runs":
        return np.asarray(np.cumsum(u < spec.get("rate", 0.3)) % 5.0)
    if fill == "scene":
        u = _scene(seed, dims)
    if kind in "fc" and not spec.get("whole"):
        values, grid = lo + u * (hi - lo), spec.get("grid", 64)
        values = np.round(values * grid) / grid if grid else values
    else:
        values = np.floor(np.ceil(lo) + u * (np.floor(hi) - np.ceil(lo) + 1))
    if fill == "holes":
        values[pick < spec.get("rate", 0.6)] = 0
    if fill == "nan" and kind == "f":
        values[pick < 0.15] = np.nan
    if fill == "special" and kind == "f":
        chosen = pick < 0.5
        values[chosen] = np.array([np.nan, np.inf, -np.inf, 0.0, 1.0])[(pick[chosen] * 10).astype(int)]
    return np.sort(values) if fill == "sorted" else values


def make(spec: dict[str, Any]) -> np.ndarray:
    """The four-dimensional array that an argument such as {"type": "f32", "dims": [...], "seed": 1} stands for."""
    dtype, dims = np.dtype(NUMPY[spec["type"]]), spec["dims"]
    if "values" in spec:
        return np.array(spec["values"], dtype).reshape(dims, order="F")
    if spec.get("fill") == "spectrum":  # the non-redundant half of a real signal's transform
        real = [2 * (dims[0] - 1) + spec["odd"], *dims[1:]]
        signal = uniform(spec["seed"], int(np.prod(real))).reshape(real, order="F") - 0.5
        return np.fft.rfftn(signal, axes=range(spec["rank"] - 1, -1, -1)).astype(dtype, order="F")
    data = _component(spec, spec["seed"], dtype.kind)
    if dtype.kind == "c":
        imaginary = _component(spec, spec["seed"] + 104729, "c")
        data = data + 1j * np.where(data == 0, 0, imaginary)
    data = data.reshape(dims, order="F")
    if spec.get("fill") == "hermitian":
        data = (data + data.conj().transpose(1, 0, 2, 3)) / 2
    if spec.get("fill") in ("dominant", "hermitian"):
        data = data + np.eye(dims[0], dims[1])[:, :, None, None] * (6 * max(dims[:2]) ** 0.5 + 8)
    if spec.get("fill") == "repeated_columns":
        data[:, dims[1] // 2 :] = data[:, :1]
    return data.astype(dtype, order="F")
