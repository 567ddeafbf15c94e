"""Bad input gets ArrayFire's code and a message that names it, and the library stays usable."""

import ctypes as C

import pytest

from afcall import BACKENDS, Library, dims_of
from arrays import ARG, SIZE, TYPE, constant, refusal, sample, total


def test_handles(af):
    released = af.upload(sample((3,)))._as_parameter_
    reusing_its_slot = af.upload(sample((3,)))
    for handle, code in ((None, ARG), (released, 201), (0x1234, 201), (id(af), 201)):
        got, message = refusal(af, af.new, "af_add", reusing_its_slot, handle, False)
        assert got == code and message.startswith("af_add: rhs is ")


@pytest.mark.parametrize(
    ("dims", "dtype", "code", "words"),
    [
        ([-3, 2], 0, SIZE, "dims is [-3, 2]"),
        ([3], 77, TYPE, "type is 77"),
        ([1 << 40, 1 << 40], 0, 101, "more elements"),
        ([99_999] * 3, 0, 101, "cannot allocate"),
    ],
)
def test_sizes_and_types(af, dims, dtype, code, words):
    out = C.c_void_p(1234)
    got, message = refusal(af, af.call, "af_randu", C.byref(out), len(dims), dims_of(dims), dtype)
    assert (got, out.value) == (code, 1234) and words in message
    assert total(af, constant(af, 2, [3])) == 6


def test_mismatched_shapes(af):
    got, message = refusal(af, af.new, "af_add", constant(af, 1, [3]), constant(af, 1, [4]), False)
    assert got == SIZE and "lhs is [3 1 1 1] and rhs is [4 1 1 1]" in message


def test_a_sequence_outside_the_array(af):
    x = af.upload(sample((5, 5)))
    for seq, code in (((0, 5, 1), SIZE), ((-9, 2, 1), ARG), ((3, 1, 1), ARG), ((0, float("nan"), 1), ARG)):
        assert refusal(af, af.index, x, seq, (0, 1, 1))[0] == code


def test_an_array_of_another_library(af, library_dir):
    foreign = Library(str(library_dir / "libafcpu.so.3")).upload(sample((3,)))
    assert refusal(af, af.new, "af_sin", foreign)[0] == 503


def test_an_array_of_another_backend(af, backend):
    if backend == "cpu":
        pytest.skip("needs a second backend")
    x = af.upload(sample((3,)))
    af.call("af_set_backend", BACKENDS["cpu"])
    assert refusal(af, af.new, "af_sin", x)[0] == 503
