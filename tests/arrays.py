"""Seeded test data, and the same values in each form that an array can take."""

import ctypes as C

import numpy as np

from afcall import NUMPY, AfError, Index, Seq, dims_of

SPAN = (1, 1, 0)
REAL_TYPES = [name for name in NUMPY if name[0] != "c"]
ARG, SIZE, TYPE, BATCH = 202, 203, 204, 207


def sample(shape, dtype="f32", seed=0):
    """Floats in [-1, 1), integers from a small range so that they repeat; always four-dimensional."""
    rng, shape = np.random.default_rng(seed), (*shape, 1, 1, 1)[:4]
    if dtype[0] == "c":
        values = rng.uniform(-1, 1, shape) + 1j * rng.uniform(-1, 1, shape)
    elif dtype[0] == "f":
        values = rng.uniform(-1, 1, shape)
    else:
        values = rng.integers(-50 if dtype[0] == "s" else 0, 2 if dtype == "b8" else 100, shape)
    return values.astype(NUMPY[dtype])


def as_view(af, data):
    """A window into a larger buffer."""
    larger = af.upload(np.pad(data, [(1, 2), (2, 1), (0, 1), (1, 0)], constant_values=1))
    return af.index(larger, *[(start, start + n - 1, 1) for start, n in zip((1, 2, 0, 1), data.shape)])


def as_lazy(af, data):
    """An expression that has not been evaluated."""
    mask = sample(data.shape, "b8", seed=99)
    zero = np.zeros_like(data)
    return af.new(
        "af_select", af.upload(mask), af.upload(np.where(mask, data, zero)), af.upload(np.where(mask, zero, data))
    )


class Tensor(C.Structure):
    """DLManagedTensorVersioned."""

    _fields_ = [
        *[(name, C.c_uint32) for name in ("major", "minor")],
        *[(name, C.c_void_p) for name in ("manager_ctx", "deleter", "flags", "data")],
        *[(name, C.c_int32) for name in ("device_type", "device_id", "ndim")],
        *[("code", C.c_uint8), ("bits", C.c_uint8), ("lanes", C.c_uint16)],
        *[(name, C.POINTER(C.c_int64)) for name in ("shape", "strides")],
        ("byte_offset", C.c_uint64),
    ]


def exported(af, array):
    tensor = C.POINTER(Tensor)()
    assert af.dll.afx_to_dlpack(C.byref(tensor), array, None) == 0
    return tensor.contents


def imported(af, tensor):
    return af.new("afx_from_dlpack", C.byref(tensor))


def as_foreign(af, data):
    """Another library's memory: row-major, and backwards along the first dimension."""
    tensor = exported(af, af.upload(data[::-1].T))
    tensor.ndim = 4
    for dim, extent in enumerate(data.shape):
        tensor.shape[dim], tensor.strides[dim] = extent, int(np.prod(data.shape[dim + 1 :])) * (1 if dim else -1)
    tensor.byte_offset = data[1:].nbytes
    return imported(af, tensor)


FORMS = {"plain": lambda af, data: af.upload(data), "view": as_view, "lazy": as_lazy}


def constant(af, value, shape, code=0):
    return af.new("af_constant", value, len(shape), dims_of(shape), code)


def ask(af, name, c_type, *args):
    """The one value that a function writes through its first parameter."""
    value = c_type()
    af.call(name, C.byref(value), *args)
    return value.value


def total(af, array):
    return ask(af, "af_sum_all", C.c_double, None, array)


def is_pocl(lib):
    name, platform, toolkit, compute = (C.create_string_buffer(size) for size in (64, 10, 64, 10))
    lib.call("af_device_info", name, platform, toolkit, compute)
    return toolkit.value == b"Portable Computing Language"


def memory(af):
    """Allocated bytes, allocated buffers, bytes in use, buffers in use."""
    counters = [C.c_size_t() for _ in range(4)]
    af.call("af_device_mem_info", *map(C.byref, counters))
    return [counter.value for counter in counters]


def refusal(af, call, *args):
    """The code and the message with which `call` fails."""
    try:
        call(*args)
    except AfError as error:
        text = C.c_char_p()
        af.raw("af_get_last_error")(C.byref(text), None)
        message = text.value.decode()
        af.call("af_free_host", text)
        return error.code, message
    raise AssertionError("the call succeeded")


def sequences(*ranges):
    return len(ranges), (Seq * 4)(*[Seq(*r) for r in ranges])


def indexers(*picks):
    """A tuple is a sequence, and anything else an array of coordinates."""
    made = (Index * 4)()
    for index, pick in zip(made, picks):
        index.isSeq = isinstance(pick, tuple)
        if index.isSeq:
            index.idx.seq = Seq(*pick)
        else:
            index.idx.arr = pick._as_parameter_
    return len(picks), made


def assign_in_place(af, target, picks, source):
    af.call("af_assign_gen", C.byref(target._as_parameter_), target, *indexers(*picks), source)


def random_stack(shape, dtype, seed=0):
    """`sample`, as NumPy stacks matrices: in the last two dimensions."""
    return sample(shape, dtype, seed).transpose(3, 2, 0, 1)


def matrices(array):
    return array.host().transpose(3, 2, 0, 1)


def stacked(stack):
    """NumPy's stack, in ArrayFire's order."""
    return stack.transpose(2, 3, 1, 0)


def adjoint(stack):
    return stack.swapaxes(-1, -2).conj()


def assert_rounding(got, wanted, slack=1):
    """They differ by no more than a factorization's rounding."""
    rounding = np.finfo(got.dtype).eps * 8 * max(got.shape[-2:]) * max(1, np.abs(wanted).max())
    np.testing.assert_allclose(got, np.broadcast_to(wanted, got.shape), rtol=0, atol=rounding * slack, equal_nan=False)
