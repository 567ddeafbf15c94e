"""What the peers' versions of the programs need, where NumPy, CuPy, JAX and PyTorch spell it differently."""

from __future__ import annotations

import math
from typing import Any

import numpy as np


def fill(seed: int, *shape: int) -> Any:
    """The numbers that harness.hpp makes."""
    x = np.arange(math.prod(shape), dtype="u4") * np.uint32(2654435761) + np.uint32(seed * 40503)
    x = (x ^ x >> 15) * np.uint32(2246822519)
    return (((x ^ x >> 13) >> 8).astype("f4") / 16777216).reshape(shape)


def weights(seed: int, inputs: int, outputs: int) -> Any:
    return (fill(seed, inputs, outputs) - 0.5) * (2 / math.sqrt(inputs))


def put(x: Any, where: Any, value: Any) -> Any:
    if hasattr(x, "at"):
        return x.at[where].set(value)
    x[where] = value
    return x


def add_at(x: Any, where: Any, value: Any) -> Any:
    if hasattr(x, "at"):
        return x.at[where].add(value)
    x[where] += value
    return x


def softmax(m: Any, x: Any) -> Any:
    if m.__name__ == "torch":
        return m.softmax(x, -1)
    e = m.exp(x - x.max(-1, keepdims=True))
    return e / e.sum(-1, keepdims=True)


def normal(m: Any, shape: tuple[int, ...], changing: Any) -> Any:
    if m.__name__ == "torch":
        return m.randn(shape, device=changing.device)
    if m.__name__ == "jax.numpy":
        random = __import__("jax").random
        return random.normal(random.key((changing[0] * 1e4).astype("i4")), shape, "f4")
    return (
        m.random.standard_normal(shape, dtype="f4")
        if m.__name__ == "cupy"
        else np.random.default_rng().standard_normal(shape, "f4")
    )
