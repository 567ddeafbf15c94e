"""Second opinions: tests that compare a function with NumPy, SciPy or its definition, on awkward values and shapes."""

import ctypes as C
import functools
import itertools
import random
import zlib

import numpy as np
import pytest

from afcall import NUMPY, AfError
from arrays import is_pocl, sample

VOUCHED_FOR = set()
REFUSALS = {202, 203, 204, 205, 207, 301}
# PoCL compiles a kernel for nearly every trial, and slowly.
POCL_TRIALS = 1

ALL = list(NUMPY)
REALS = [name for name in ALL if name[0] != "c"]
FLOATS = [name for name in ALL if name[0] in "fc"]
SHAPES = [(7, 5, 1, 1), (1, 1, 1, 1), (1, 6, 1, 1), (70, 1, 1, 1), (3, 1, 4, 2)]
EMPTIES = [(0, 3, 1, 1), (3, 0, 2, 1)]
KINDS = ["plain", "flat", "huge", "tiny", "special"]


def vouches_for(*names):
    """Marks a test as the second opinion on these exports, which it must call."""
    VOUCHED_FOR.update(names)

    def decorate(test):
        @functools.wraps(test)
        def checked(af, **arguments):
            af.called.clear()
            test(af, **arguments)
            assert af.called >= set(names)

        return checked

    return decorate


def opinion(names, **axes):
    """Runs a test for each function, with every combination of the axes that the function does not refuse."""
    names = names.split() if isinstance(names, str) else list(names)
    names = [name if name.startswith("afx_") else f"af_{name}" for name in names]
    VOUCHED_FOR.update(names)

    def decorate(test):
        @pytest.mark.parametrize("name", names)
        def trials(af, name):
            combinations, accepted = [dict(zip(axes, values)) for values in itertools.product(*axes.values())], 0
            random.Random(zlib.crc32(name.encode())).shuffle(combinations)
            most = POCL_TRIALS if is_pocl(af) else len(combinations)
            for arguments in combinations:
                af.called.clear()
                try:
                    with np.errstate(all="ignore"):
                        test(af, name, **arguments)
                except AfError as error:
                    assert error.code in REFUSALS, arguments
                    continue
                except AssertionError as error:
                    raise AssertionError(f"{arguments}\n{error}") from None
                if (accepted := accepted + (name in af.called)) == most:
                    break
            assert accepted

        return trials

    return decorate


def awkward(shape, dtype, kind="plain", seed=0):
    """`sample`, or else: all one value; near the type's limits; near zero; or with NaN, infinities and zeros."""
    data, rng = sample(shape, dtype, seed), np.random.default_rng(seed + 7)
    if kind == "plain" or not data.size:
        return data
    if dtype == "b8":
        return np.ones_like(data) if kind == "flat" else data
    if dtype[0] in "su":
        limits, near = np.iinfo(data.dtype), rng.integers(0, 5, data.shape).astype(data.dtype)
        ends = np.where(rng.random(data.shape) < 0.5, limits.max - near, limits.min + near)
        return {"flat": np.full_like(data, limits.max), "huge": limits.max - near, "tiny": near, "special": ends}[kind]
    limits = np.finfo(data.dtype)
    if kind == "special":
        for part in [data.real, data.imag] if dtype[0] == "c" else [data]:
            places = rng.random(data.shape) < 0.3
            part[places] = rng.choice([np.nan, np.inf, -np.inf, 0, -0.0], places.sum())
        return data
    if kind == "flat":
        return np.full_like(data, 0.1)
    return (wide(data) * (limits.max * 0.7 if kind == "huge" else limits.tiny * 1000)).astype(data.dtype)


def wide(data):
    """With more digits and a wider range than any of the library's types."""
    return np.asarray(data).astype(np.clongdouble if np.iscomplexobj(data) else np.longdouble)


def exact(data):
    """Integers as Python's, which never overflow; floats `wide`."""
    return (
        wide(data)
        if data.dtype.kind in "fc"
        else data.astype("i8" if data.dtype == bool else data.dtype).astype(object)
    )


def wrapped(integers, dtype):
    return np.asarray(np.asarray(integers, object) % 2**64, object).astype("u8").astype(dtype)


def saturated(values, dtype):
    limits = np.iinfo(dtype)
    return np.clip(wide(values), limits.min, limits.max)


def agree(got, wanted, ulps=4, scale=None, like=None):
    """Integers match, wrapping. Floats lie within `ulps` of `scale`, or of themselves, at the precision of `like`."""
    got, wanted = got.host() if hasattr(got, "host") else np.asarray(got), np.asarray(wanted)
    if got.size == wanted.size == 0:
        return
    assert got.shape == wanted.shape, f"the shape is {got.shape}, not {wanted.shape}"
    if got.dtype.kind not in "fc":
        whole = np.frompyfunc(lambda value: int(value.real), 1, 1)(wanted)
        return np.testing.assert_array_equal(got, wrapped(whole, got.dtype))
    limits, wanted = np.finfo(like or got.dtype), wide(wanted)
    allowed = ulps * (wide(limits.eps) * wide(abs(wanted) if scale is None else scale) + limits.smallest_subnormal)
    rounded = wanted.astype(np.result_type(got, 1j) if np.iscomplexobj(wanted) else got.dtype)
    fine = np.isfinite(wanted) & (abs(got - wanted) <= allowed) | (got == rounded) | np.isnan(got) & np.isnan(wanted)
    if np.iscomplexobj(got):
        # Which part of a complex number is lost with the other is a matter of convention.
        fine |= ~np.isfinite(got) & ~np.isfinite(rounded)
    at = tuple(np.argwhere(~fine)[0]) if not fine.all() else None
    assert at is None, f"{(~fine).sum()} of {fine.size} differ: {got[at]}, not {wanted[at]}"


def agree_as_pixels(got, wanted, slack=0.51, **tolerance):
    """Computed integers are the nearest that the type has."""
    got = got.host()
    if got.dtype.kind in "fc":
        return agree(got, wanted, **tolerance)
    assert got.shape == wanted.shape, f"the shape is {got.shape}, not {wanted.shape}"
    gaps = abs(wide(got) - saturated(wanted, got.dtype)) - abs(wide(wanted)).max() * 2.0**-46
    assert gaps.max() <= slack, f"off by {gaps.max()}"


def number(af, name, *arguments):
    """What a function gives in two parts through its first two parameters."""
    real, imag = C.c_double(), C.c_double()
    af.call(name, C.byref(real), C.byref(imag), *arguments)
    return np.complex128(complex(real.value, imag.value)) if imag.value else np.float64(real.value)
