// The array class, apart from its operators and indexing.
#include <af/algorithm.h>
#include <af/arith.h>
#include <af/blas.h>
#include <af/data.h>
#include <af/internal.h>

#include <atomic>
#include <memory>
#include <utility>

#include "scalar.hpp"

struct _cl_mem;

namespace af {

namespace {

af_array fromMemory(const dim4 &dims, const void *data, dtype type, source src) {
    if (src == afHost) return query(af_create_array, data, AF_MAX_DIMS, dims.get(), type);
    if (src == afDevice) return query(af_device_array, const_cast<void *>(data), AF_MAX_DIMS, dims.get(), type);
    refuse(AF_ERR_ARG, "array: src is %d, but must be afHost or afDevice", src);
}

void requireType(const array &in, dtype wanted) {
    const dtype type = in.type();
    if (type != wanted) refuse(AF_ERR_TYPE, "elements of type %d were asked of an array of type %d", wanted, type);
}

void *hostCopy(const array &in, dtype type) {
    requireType(in, type);
    std::unique_ptr<void, af_err (*)(void *)> memory(query(af_alloc_host, in.bytes()), af_free_host);
    in.host(memory.get());
    return memory.release();
}

}  // namespace

array::array() : array(dim4(0)) {}
array::array(af_array handle) : arr(handle) {}
array::array(const array &in) : arr(query(af_retain_array, in)) {}
array::array(array &&other) noexcept : arr(std::exchange(other.arr, nullptr)) {}

array::array(const dim4 &dims, dtype ty) : arr(query(af_create_handle, AF_MAX_DIMS, dims.get(), ty)) {}
array::array(dim_t d0, dtype ty) : array(dim4(d0), ty) {}
array::array(dim_t d0, dim_t d1, dtype ty) : array(dim4(d0, d1), ty) {}
array::array(dim_t d0, dim_t d1, dim_t d2, dtype ty) : array(dim4(d0, d1, d2), ty) {}
array::array(dim_t d0, dim_t d1, dim_t d2, dim_t d3, dtype ty) : array(dim4(d0, d1, d2, d3), ty) {}

template <class E> array::array(const dim4 &dims, const E *data, source src)
    : arr(fromMemory(dims, data, typeOf<E>, src)) {}
template <class E> array::array(dim_t d0, const E *data, source src) : array(dim4(d0), data, src) {}
template <class E> array::array(dim_t d0, dim_t d1, const E *data, source src) : array(dim4(d0, d1), data, src) {}
template <class E> array::array(dim_t d0, dim_t d1, dim_t d2, const E *data, source src)
    : array(dim4(d0, d1, d2), data, src) {}
template <class E> array::array(dim_t d0, dim_t d1, dim_t d2, dim_t d3, const E *data, source src)
    : array(dim4(d0, d1, d2, d3), data, src) {}

array::array(const array &input, const dim4 &dims) : arr(query(af_moddims, input, AF_MAX_DIMS, dims.get())) {}
array::array(const array &input, dim_t d0, dim_t d1, dim_t d2, dim_t d3) : array(input, dim4(d0, d1, d2, d3)) {}

array::~array() { set(nullptr); }

void array::set(af_array handle) {
    const af_array old = std::exchange(arr, handle);
    if (old && old != handle) af_release_array(old);
}

array &array::operator=(array &&other) noexcept {
    set(std::exchange(other.arr, nullptr));
    return *this;
}

array &array::operator=(const array &other) {
    if (arr != other.arr) set(query(af_retain_array, other));
    return *this;
}

af_array array::get() { return arr; }
af_array array::get() const { return arr; }

dim4 array::dims() const {
    dim_t d0, d1, d2, d3;
    call(af_get_dims, &d0, &d1, &d2, &d3, arr);
    return {d0, d1, d2, d3};
}

dim_t array::dims(unsigned dim) const {
    if (dim >= AF_MAX_DIMS) refuse(AF_ERR_ARG, "dims: dim is %u, but must be from 0 to 3", dim);
    return dims()[dim];
}

dtype array::type() const { return query(af_get_type, arr); }
unsigned array::numdims() const { return query(af_get_numdims, arr); }
dim_t array::elements() const { return query(af_get_elements, arr); }
size_t array::bytes() const { return elements() * getSizeOf(type()); }
size_t array::allocated() const { return query(af_get_allocated_bytes, arr); }
int array::nonzeros() const { return count<int>(*this); }

#define IS(WHAT) \
    bool array::is##WHAT() const { return query(af_is_##WHAT, arr); }
IS(empty) IS(scalar) IS(vector) IS(row) IS(column) IS(sparse)
IS(complex) IS(double) IS(single) IS(half) IS(realfloating) IS(floating) IS(integer) IS(bool)

array array::copy() const { return make(af_copy_array, arr); }
const array array::as(dtype type) const { return make(af_cast, arr, type); }
array array::T() const { return transpose(*this); }
array array::H() const { return transpose(*this, true); }

void array::lock() const { call(af_lock_array, arr); }
void array::unlock() const { call(af_unlock_array, arr); }
bool array::isLocked() const { return query(af_is_locked_array, arr); }

void array::host(void *ptr) const { call(af_get_data_ptr, ptr, arr); }
template <class E> E *array::host() const { return static_cast<E *>(hostCopy(*this, typeOf<E>)); }
template <class E> E *array::device() const { return static_cast<E *>(query(af_get_device_ptr, arr)); }

template <class E> E array::scalar() const {
    requireType(*this, typeOf<E>);
    E first;
    call(af_get_scalar, &first, arr);
    return first;
}

template <class E> void array::write(const E *ptr, size_t bytes, source src) {
    call(af_write_array, arr, ptr, bytes, src);
}

#define EXPORT(_, E) \
    template AFAPI array::array(const dim4 &, const E *, source); \
    template AFAPI array::array(dim_t, const E *, source); \
    template AFAPI array::array(dim_t, dim_t, const E *, source); \
    template AFAPI array::array(dim_t, dim_t, dim_t, const E *, source); \
    template AFAPI array::array(dim_t, dim_t, dim_t, dim_t, const E *, source); \
    template AFAPI E *array::host() const; \
    template AFAPI E array::scalar() const; \
    template AFAPI E *array::device() const; \
    template AFAPI void array::write(const E *, size_t, source);
EACH_ELEMENT(EXPORT, )
template AFAPI void *array::device() const;

/// A `cl_mem` is itself the device pointer, so this gives a new cell that holds it.
template <> AFAPI _cl_mem **array::device() const { return new _cl_mem *(static_cast<_cl_mem *>(device<void>())); }

template AFAPI void array::write(const void *, size_t, source);

void array::eval() const { call(af_eval, arr); }

void eval(int num, array **arrays) {
    std::vector<af_array> handles;
    for (int i = 0; i < num; i++) handles.push_back(arrays[i]->get());
    call(af_eval_multiple, num, handles.data());
}

void setManualEvalFlag(bool flag) { call(af_set_manual_eval_flag, flag); }
bool getManualEvalFlag() { return query(af_get_manual_eval_flag); }

// ArrayFire exports this pair in no header. Like the flag above, the limit is kept but changes nothing.
static std::atomic<int> maxJitLen{100};

AFAPI int getMaxJitLen() { return maxJitLen; }

AFAPI void setMaxJitLen(int jitLen) {
    if (jitLen <= 0) refuse(AF_ERR_ARG, "setMaxJitLen: jitLen is %d, but must be positive", jitLen);
    maxJitLen = jitLen;
}

}  // namespace af
