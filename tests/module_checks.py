"""The `ferrofire` module against NumPy. test_manual.py runs this with each binding."""

import ctypes as C
import gc

import arrayfire as af
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import ferrofire as ff
from ferrofire import binding
from ferrofire import from_numpy as ours
from ferrofire import to_numpy as theirs

binding.call("af_set_backend", 1)
random = np.random.default_rng(0)
a, stack = random.random((4, 3)), random.random((3, 3, 5))


def refuses(kind, words, function, *arguments, **more):
    try:
        function(*arguments, **more)
    except kind as refusal:
        assert words in str(refusal), refusal
    else:
        raise AssertionError(f"{function.__name__} took {arguments}")


def buffers_in_use():
    gc.collect()
    binding.call("af_device_mem_info", None, None, None, C.byref(count := C.c_size_t()))
    return count.value


for dtype in binding.DTYPES:
    assert_array_equal(theirs(ours((a * 9).astype(dtype)[::-1])), (a * 9).astype(dtype)[::-1], strict=True)
assert_array_equal(theirs(ours(a.astype(">f8"))), a)
assert theirs(ours(np.zeros((0, 3)))).size == 0 and theirs(ours(2.5)) == [2.5]
assert isinstance(ours(a), af.Array)

assert_array_equal(theirs(ff.accumulate_at(ours([1.0, 1.0]), ours([1, 1]), ours([2.0, 3.0]), op="multiply")), [1, 6])
assert_array_equal(theirs(ff.search_sorted(ours([1, 2, 2, 3]), ours([2, 9]), after_equals=True)), [3, 4])
assert_allclose(theirs(ff.quantile(ours(a), [0.1, 0.5], 1)), np.quantile(a, [0.1, 0.5], 1).T)
assert_allclose(theirs(ff.einsum("ij,kj->ik", ours(a), ours(a))), a @ a.T)
assert set(theirs(ff.random_integers(-2, 2, (50, 2), "int16")).flat) == {-2, -1, 0, 1}
assert sorted(theirs(ff.random_permutation(9))) == list(range(9))
dense = ours(a[:3])
sparse = binding.new("af_create_sparse_array_from_dense", dense.arr, 1)
product = ff.sparse_matmul(sparse, sparse)
assert_allclose(theirs(binding.new("af_sparse_to_dense", product.arr)), a[:3] @ a[:3])
ff.save_npy("größe.npy", ours(a))
assert_array_equal(np.load("größe.npy"), theirs(ff.load_npy("größe.npy")))
assert_allclose(theirs(ff.eigh(ours(a.T @ a))[0]), np.linalg.eigvalsh(a.T @ a))
assert_allclose(theirs(ff.eig(dense)[0]).sum(), a[:3].trace())
assert_allclose(theirs(ff.inverse(ours(stack)))[..., 4], np.linalg.inv(stack[..., 4]))
assert_allclose(theirs(ff.svd(ours(stack))[1])[:, 0, 4], np.linalg.svd(stack[..., 4])[1])
assert_allclose(np.einsum("ijb,jkb->ikb", *map(theirs, ff.qr(ours(stack))[:2])), stack)
lower, upper, rows = map(theirs, ff.lu(ours(stack)))
assert_allclose(lower[..., 4] @ upper[..., 4], stack[rows[:, 0, 4], :, 4])

shared = ours(a)
np.from_dlpack(ff.to_dlpack(shared))[1, 2] = 7
np.from_dlpack(ff.to_dlpack(shared), copy=True)[1, 2] = 8
assert theirs(shared)[1, 2] == 7
assert_array_equal(theirs(ff.from_dlpack(a)), a)
before = buffers_in_use()
for version in (None, (1, 0)):
    offer = ff.to_dlpack(ours(a))
    offer.__dlpack__(max_version=version)
    del offer
assert buffers_in_use() == before, "a tensor that nobody took is released"

refuses(ff.Error, "subscripts", ff.einsum, "i->j", ours(a))
refuses(ff.Error, "shares[0] is 2", ff.quantile, ours(a), 2)
refuses(ValueError, "'sum'", ff.accumulate_at, shared, shared, shared, op="sum")
refuses(OverflowError, "dim", ff.quantile, shared, 0.5, 1 << 32)
refuses(ValueError, "NUL", ff.load_npy, "a\0b")
refuses(ValueError, "four", ours, np.zeros([1] * 5))
refuses(TypeError, "object", ours, [None])
