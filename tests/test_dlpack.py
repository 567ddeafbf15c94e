"""Memory shared through DLPack: with NumPy on the CPU, with PyTorch on CUDA, and with ourselves everywhere."""

import ctypes as C
import gc
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from afcall import NUMPY
from arrays import SPAN, Tensor, as_view, assign_in_place, constant, exported, imported, memory, refusal, sample, total

EXAMPLE = Path(__file__).resolve().parent.parent / "examples/sharing.py"
FRESH, USED = b"dltensor_versioned", b"used_dltensor_versioned"
open_capsule = C.PYFUNCTYPE(C.c_void_p, C.py_object, C.c_char_p)(("PyCapsule_GetPointer", C.pythonapi))
rename_capsule = C.PYFUNCTYPE(C.c_int, C.py_object, C.c_char_p)(("PyCapsule_SetName", C.pythonapi))
only_cpu = pytest.mark.parametrize("backend", ["cpu"], indirect=True)


def from_numpy(af, data):
    capsule = data.__dlpack__(max_version=(1, 0))
    array = imported(af, Tensor.from_address(open_capsule(capsule, FRESH)))
    rename_capsule(capsule, USED)
    return array


@only_cpu
@pytest.mark.parametrize("dtype", NUMPY)
def test_any_strides_are_shared_and_the_producer_is_released(af, dtype):
    owner = sample((6, 5, 4), dtype)[..., 0].copy()
    references = sys.getrefcount(owner)
    for pick in (np.s_[:], np.s_[::-2, 1:, ::3], np.s_[2, 3, 1:2], np.s_[:0]):
        array = from_numpy(af, owner[pick])
        owner[:] = sample((6, 5, 4), dtype, seed=1)[..., 0]
        np.testing.assert_array_equal(array.host().reshape(owner[pick].shape), owner[pick])
    del array
    assert sys.getrefcount(owner) == references


@only_cpu
def test_a_write_is_seen_unless_the_tensor_is_read_only(af):
    for is_writable in (True, False):
        data = np.zeros((3, 4), "f4")
        data.flags.writeable = is_writable
        array = from_numpy(af, data)
        assign_in_place(af, array, [(1, 1, 1), SPAN], constant(af, 5.0, (1, 4)))
        assert total(af, array) == 20 and data[1].sum() == 20 * is_writable


@pytest.mark.parametrize("first", [0, 1])
def test_a_view_goes_there_and_back_and_either_is_released_first(af, first):
    gc.collect()
    before, data = memory(af)[3], sample((7, 5, 3))
    both = [as_view(af, data)]
    both.append(imported(af, exported(af, both[0])))
    assign_in_place(af, both[1], [(2, 2, 1), SPAN, SPAN], constant(af, 9.0, (1, 5, 3)))
    data[2] = 9
    del both[first]
    af.call("af_device_gc")
    np.testing.assert_array_equal(both[0].host(), data)
    both.clear()
    assert memory(af)[3] == before


@pytest.mark.parametrize(
    ("field", "value", "code"),
    [
        ("major", 2, 301),
        ("device_type", 10, 208),
        ("code", 4, 204),
        ("lanes", 2, 204),
        ("ndim", 5, 203),
        ("data", 0, 202),
    ],
)
def test_a_refused_tensor_stays_the_producers(af, field, value, code):
    tensor = exported(af, af.upload(sample((4,))))
    right = getattr(tensor, field)
    setattr(tensor, field, value)
    got, message = refusal(af, imported, af, tensor)
    assert got == code and "tensor" in message
    setattr(tensor, field, right)
    np.testing.assert_array_equal(imported(af, tensor).host(), sample((4,)))


@pytest.mark.parametrize("backend", ["cpu", "cuda"], indirect=True)
def test_the_example(script, backend):
    if backend == "cuda":
        pytest.importorskip("torch")
    text = f"import arrayfire, runpy; arrayfire.set_backend({backend!r}); runpy.run_path({str(EXAMPLE)!r})['main']()"
    assert "24.0000" in script(text)


@pytest.mark.parametrize("backend", ["cpu", "cuda"], indirect=True)
@pytest.mark.parametrize("peer", ["numpy", "jax"])
def test_the_unversioned_form(script, backend, peer):
    if (peer, backend) == ("numpy", "cuda"):
        pytest.skip("NumPy takes no CUDA memory")
    if not find_spec(peer):
        pytest.skip(f"{peer} is not installed")
    text = f"""
        import arrayfire as af, ferrofire, {peer}
        af.set_backend({backend!r})
        m = {"jax.numpy" if peer == "jax" else "numpy"}
        class Old:
            def __init__(self, array):
                self.array, self.__dlpack_device__ = array, array.__dlpack_device__
            def __dlpack__(self, stream=None, **_):
                return self.array.__dlpack__(stream=stream)
        theirs = m.from_dlpack(Old(ferrofire.to_dlpack(af.range(4, 3, dim=1))))
        print(af.sum(ferrofire.from_dlpack(Old(theirs * 2))))
    """
    assert float(script(text, XLA_PYTHON_CLIENT_PREALLOCATE="false")) == 24


@pytest.mark.parametrize("backend", ["cuda"], indirect=True)
def test_managed_memory_is_taken(script):
    if not find_spec("cupy"):
        pytest.skip("CuPy is not installed")
    text = """
        import arrayfire as af, cupy, ferrofire
        cupy.cuda.set_allocator(cupy.cuda.malloc_managed)
        print(af.sum(ferrofire.from_dlpack(cupy.arange(10.0))))
    """
    assert float(script(text)) == 45


@pytest.mark.parametrize("backend", ["cuda"], indirect=True)
def test_streams_are_ordered_with_pytorch(script):
    pytest.importorskip("torch")
    text = """
        import arrayfire as af, ferrofire, torch
        with torch.cuda.stream(torch.cuda.Stream()):
            for value in range(1, 9):
                ours = af.matmul(af.constant(value, 4096, 4096), af.constant(1, 4096, 4096))
                theirs = torch.from_dlpack(ferrofire.to_dlpack(ours))
                back = ferrofire.from_dlpack(theirs @ torch.ones_like(theirs))
                del ours, theirs
                assert af.min(back) == af.max(back) == value << 24
        print("ordered")
    """
    assert script(text) == "ordered\n"
