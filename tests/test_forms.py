"""A plain buffer, a view and a lazy array give the same result, and writing to the input afterwards leaves it alone.

A function joins with one line: its name, its other arguments, and where they differ from the defaults, more.
"""

import numpy as np
import pytest

from afcall import TYPE_CODE, dims_of
from arrays import FORMS, SPAN, as_foreign, assign_in_place, constant, sample


class Call:
    """`af_NAME(outputs..., before..., input, arguments...)`. NumPy arrays take the same form as the input."""

    def __init__(self, name, *arguments, shape=(19, 12, 3), dtype="f32", outputs=1, before=(), shares=False):
        self.name, self.outputs, self.shares = name, outputs, shares
        self.arguments = [*before, sample(shape, dtype), *arguments]


def keys(length):
    return np.sort(sample((length,), "u32") % 5, 0)


CALLS = [
    Call("tile", 2, 1, 3, 1),
    Call("flat", shares=True),
    Call("flip", 1),
    Call("shift", 3, -2, 1, 0),
    Call("reorder", 2, 0, 1, 3),
    Call("transpose", True, dtype="c32"),
    Call("join", sample((19, 5, 3), seed=1), before=[1]),
    Call("pad", 2, dims_of([2, 1]), 2, dims_of([0, 3]), 1),
    Call("diag_create", -2, shape=(7, 3)),
    Call("diag_extract", 1),
    Call("lower", True),
    Call("lookup", np.array([3, 0, 11, 3], "i4").reshape(-1, 1, 1, 1), 1),
    Call("diff2", 1),
    Call("where", dtype="b8"),
    Call("sum", 1),
    Call("imax", 0, outputs=2),
    Call("accum", 0),
    Call("scan", 1, 3, False),
    Call("sum_by_key", 1, before=[keys(12)], outputs=2),
    Call("meanvar", None, 2, 1, outputs=2),
    Call("convolve2", sample((3, 4), seed=1), 1, 1),
    Call("convolve2_nn", sample((3, 3, 3, 2), seed=1), *[2, dims_of([1, 1])] * 3),
    Call("medfilt2", 3, 3, 1),
    Call("dilate", sample((3, 4), seed=1)),
    Call("hsv2rgb"),
    Call("resize", 25, 7, 2),
    Call("gradient", outputs=2),
    Call("bilateral", 1, 0.5, False),
    Call("unwrap", 19, 1, 1, 1, 0, 0, True),
    Call("regions", 8, 0, shape=(19, 12), dtype="b8"),
    Call("fft2", 1, 0, 0, dtype="c32", shape=(8, 4, 3)),
    Call("fft_r2c", 1, 0, shape=(8, 4, 3)),
    Call("fft_c2r", 1, False, dtype="c32", shape=(5, 4, 3)),
    Call("approx1", sample((7,), seed=1) * 19, 3, 0),
    Call("iir", before=[sample((3,), seed=1), np.array([2, 0.5, -1], "f4").reshape(-1, 1, 1, 1)]),
    Call("histogram", 7, -1, 1),
    Call("sort_index", 1, False, outputs=2),
    Call("median", 1),
    Call("dog", 2, 1),
    Call("match_template", sample((3, 4), seed=1), 4),
    Call("nearest_neighbour", sample((19, 30), seed=1), 0, 3, 3, shape=(19, 12), outputs=2),
    Call("matmul", sample((12, 7, 3), seed=1), 0, 0),
    Call("solve", sample((12, 2), seed=1), 0, shape=(12, 12)),
    Call("svd", shape=(19, 12), outputs=3),
]


EVERY_FORM = FORMS | {"foreign": as_foreign}


def results(af, call, form, overwrite=False):
    arguments = [EVERY_FORM[form](af, a) if isinstance(a, np.ndarray) else a for a in call.arguments]
    outputs = af.outputs(call.outputs, f"af_{call.name}", *arguments)
    for given, array in zip(call.arguments, arguments):
        if overwrite and isinstance(given, np.ndarray):
            name, dims = array.describe()
            assign_in_place(af, array, [SPAN] * 4, constant(af, 1, dims, TYPE_CODE[name]))
            assert (array.host() == 1).all()
    return [output.host() for output in outputs]


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call.name)
def test_every_form_gives_one_result(af, call):
    wanted = results(af, call, "plain")
    for form in EVERY_FORM:
        # A result that shares its input's memory is meant to see a write in place; on foreign memory, any may.
        overwrite = not call.shares and form in FORMS
        for got, expected in zip(results(af, call, form, overwrite), wanted):
            np.testing.assert_array_equal(got, expected, form, strict=True)
