"""On a GPU, the arithmetic on a large convolution or on random numbers runs inside their kernel."""

import ctypes as C

import numpy as np
import pytest

from afcall import TYPE_CODE, dims_of
from arrays import SPAN, ask, assign_in_place, sample
from workloads import Af, evaluate

SHAPE = (301, 130)


def convolution(af, x):
    return x.op("convolve2", af.upload(sample((3, 4), seed=1)), 0, 1)


def line_convolution(af, x):
    return x.op("convolve1", af.upload(sample((7, SHAPE[1]), seed=1)), 0, 1)


def noise(name, dtype, generator):
    def draw(af, x):
        engine = C.c_void_p(ask(af, "af_create_random_engine", C.c_void_p, generator, 5))
        drawn = af.new(f"af_random_{name}", 2, dims_of(SHAPE), TYPE_CODE[dtype], engine)
        af.call("af_release_random_engine", engine)
        return Af(af, drawn)

    return draw


ORIGINS = {
    "convolution": convolution,
    "lines": line_convolution,
    "philox": noise("normal", "f32", 100),
    "threefry": noise("uniform", "f64", 200),
    "mersenne": noise("uniform", "u32", 300),
}
SEQUELS = {
    "arithmetic": lambda made, x: [x * (made < 0.3) - made],
    "two results": lambda made, x: [made * x, made - x],
    "itself too": lambda made, x: [made * x, made],
    "moved operands": lambda made, x: [made + x.op("shift", 1, -1, 0, 0) + x.op("max", 1).op("tile", 1, 130, 1, 1)],
    "moved": lambda made, x: [made - made.op("flip", 0)],
    "folded": lambda made, x: [(made * x).op("max", 0), made + x],
}


@pytest.mark.parametrize("sequel", SEQUELS)
@pytest.mark.parametrize("origin", ORIGINS)
def test_values_are_the_same_whether_or_not_it_is_stored_first(af, origin, sequel):
    x, answers = Af(af, af.upload(sample(SHAPE))), []
    for is_stored in (False, True):
        made = ORIGINS[origin](af, x)
        if is_stored:
            af.call("af_eval", made)
        results = SEQUELS[sequel](made, x)
        del made
        if len(results) > 1 and results[0].array.describe() == results[1].array.describe():
            evaluate(af, results)
        answers.append([result.array.host() for result in results])
    np.testing.assert_equal(*answers)


def test_a_convolution_keeps_the_values_that_its_signal_had(af):
    data = sample(SHAPE)
    expected = convolution(af, Af(af, af.upload(data))).array.host()
    x = Af(af, af.upload(data))
    doubled = convolution(af, x) * 2
    assign_in_place(af, x.array, [SPAN, (5, 5, 1)], af.upload(np.zeros(SHAPE[0], "f4")))
    np.testing.assert_array_equal(doubled.array.host(), expected * 2)
    assert not x.array.host()[:, 5].any()


@pytest.mark.parametrize("backend", ["cuda", "opencl"], indirect=True)
def test_each_step_of_a_loop_is_one_pass(traced):
    program = """
        from workloads import Af
        x, taps = Af(af, af.upload(sample((512, 512)))), af.upload(sample((3, 3)))
        for _ in range(3):
            x = x + x.op("convolve2", taps, 0, 1) * 0.1
        x = x * (Af(af, af.new("af_randu", 2, dims_of([512, 512]), 0)) < 0.9)
        af.call("af_eval", x)
    """
    passes = traced(program, "pass")
    found = [(it["name"], it["args"]["bytes read"] >> 20, it["args"]["bytes written"] >> 20) for it in passes]
    assert found[:2] == [("convolve", 1, 1)] * 2
    assert [name for name, *_ in found[2:]] == ["convolve", "random"]
