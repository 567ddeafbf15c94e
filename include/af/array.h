/* Making arrays, asking about them, and reading them back; in C++, the array class and its operators. */
#pragma once

#include <af/defines.h>
#include <af/device.h>
#include <af/dim4.hpp>
#include <af/exception.h>
#include <af/index.h>
#include <af/seq.h>
#include <af/util.h>

#include <af/c/array.h>

#ifdef __cplusplus
#include <af/traits.hpp>

#include <initializer_list>
#include <type_traits>

namespace af {

// Each type has overloads of its own, because the type of a number helps to choose the type of the result.
#define AF_EACH_SCALAR(X, A) \
    X(A, bool) X(A, char) X(A, signed char) X(A, unsigned char) X(A, short) X(A, unsigned short) X(A, int) \
    X(A, unsigned) X(A, long) X(A, unsigned long) X(A, long long) X(A, unsigned long long) X(A, float) \
    X(A, double) X(A, cfloat) X(A, cdouble)
#define AF_ASSIGNMENTS(SELF, T) \
    SELF &operator=(const T &val); \
    SELF &operator+=(const T &val); \
    SELF &operator-=(const T &val); \
    SELF &operator*=(const T &val); \
    SELF &operator/=(const T &val);

// What an array and a part of one both offer.
#define AF_ARRAY_MEMBERS \
    /** The type of the elements. */ \
    dtype type() const; \
    /** The four extents, or one of them. */ \
    dim4 dims() const; \
    dim_t dims(unsigned dim) const; \
    /** The dimensions up to the last that is not 1. */ \
    unsigned numdims() const; \
    /** The number of elements. */ \
    dim_t elements() const; \
    /** The size of the elements when packed. */ \
    size_t bytes() const; \
    /** The size of the whole buffer; 0 while the array is lazy. */ \
    size_t allocated() const; \
    /** Whether it has the shape or the type that the name says. */ \
    bool isempty() const; \
    bool isscalar() const; \
    bool isvector() const; \
    bool isrow() const; \
    bool iscolumn() const; \
    bool iscomplex() const; \
    bool isreal() const { return !iscomplex(); } \
    bool isdouble() const; \
    bool issingle() const; \
    bool ishalf() const; \
    bool isrealfloating() const; \
    bool isfloating() const; \
    bool isinteger() const; \
    bool isbool() const; \
    bool issparse() const; \
    /** A copy with memory of its own. */ \
    array copy() const; \
    /** The transpose, and the conjugate transpose. */ \
    array T() const; \
    array H() const; \
    /** Computes and stores a lazy array. */ \
    void eval() const; \
    /** The elements, in memory that the caller frees with `freeHost`. `E` must be the element type. */ \
    template <typename E> E *host() const; \
    void host(void *ptr) const; \
    /** The first element. `E` must be the element type. */ \
    template <typename E> E scalar() const; \
    /** The device memory, which stays locked until `unlock`. */ \
    template <typename E> E *device() const; \
    /** Locked memory is neither freed nor reused, even after the last array. */ \
    void lock() const; \
    void unlock() const; \
    bool isLocked() const; \
    /** The C handle, on loan. */ \
    af_array get() const; \
    /** Parts along dimension 0 (rows), 1 (columns) or 2 (slices). Both ends count, and -1 is the last. */ \
    array_proxy row(int index); \
    array_proxy col(int index); \
    array_proxy slice(int index); \
    array_proxy rows(int first, int last); \
    array_proxy cols(int first, int last); \
    array_proxy slices(int first, int last); \
    const array_proxy row(int index) const; \
    const array_proxy col(int index) const; \
    const array_proxy slice(int index) const; \
    const array_proxy rows(int first, int last) const; \
    const array_proxy cols(int first, int last) const; \
    const array_proxy slices(int first, int last) const;

/** Up to four dimensions of numbers on a device, in column-major order. Copies share memory until one is written. */
class AFAPI array {
public:
    /**
     * A part of an array, which must outlive it. Converting it reads the part, and assigning to it writes the array.
     * A part of a part belongs to a copy, so assigning to that leaves the array alone.
     */
    class AFAPI array_proxy {
    public:
        /** `indices` has four elements. If `linear`, the first counts through the whole array. */
        array_proxy(array &parent, af_index_t *indices, bool linear = false);
        array_proxy(const array_proxy &other);
        array_proxy(array_proxy &&other);
        ~array_proxy();

        operator array();
        operator array() const;
        /** The part, in another type. */
        array as(dtype type) const;
        AF_ARRAY_MEMBERS

        array_proxy &operator=(array_proxy &&other);
        AF_ASSIGNMENTS(array_proxy, array_proxy)
        AF_ASSIGNMENTS(array_proxy, array)
        AF_EACH_SCALAR(AF_ASSIGNMENTS, array_proxy)

    private:
        struct array_proxy_impl;
        array_proxy_impl *impl;
    };

    /** An empty f32 array. */
    array();
    array(const array &in);
    array(array &&other) noexcept;
    /** Takes over a C handle. */
    explicit array(const af_array handle);
    ~array();

    explicit array(const dim4 &dims, dtype ty = f32);
    explicit array(dim_t dim0, dtype ty = f32);
    explicit array(dim_t dim0, dim_t dim1, dtype ty = f32);
    explicit array(dim_t dim0, dim_t dim1, dim_t dim2, dtype ty = f32);
    explicit array(dim_t dim0, dim_t dim1, dim_t dim2, dim_t dim3, dtype ty = f32);

    /** Copies host memory, or takes over device memory. */
    template <typename E> explicit array(const dim4 &dims, const E *pointer, source src = afHost);
    template <typename E> explicit array(dim_t dim0, const E *pointer, source src = afHost);
    template <typename E> explicit array(dim_t dim0, dim_t dim1, const E *pointer, source src = afHost);
    template <typename E> explicit array(dim_t dim0, dim_t dim1, dim_t dim2, const E *pointer, source src = afHost);
    template <typename E>
    explicit array(dim_t dim0, dim_t dim1, dim_t dim2, dim_t dim3, const E *pointer, source src = afHost);

    template <typename E, typename = typename std::enable_if<std::is_fundamental<E>::value>::type>
    array(std::initializer_list<E> list) : array(dim4(static_cast<dim_t>(list.size())), list.begin()) {}

    template <typename E, typename = typename std::enable_if<std::is_fundamental<E>::value>::type>
    array(const dim4 &dims, std::initializer_list<E> list)
        : array(dims, dims.elements() <= static_cast<dim_t>(list.size())
                          ? list.begin()
                          : throw exception("list has fewer elements than dims", __FILE__, __LINE__, AF_ERR_SIZE)) {}

    /** The elements of `input` in another shape. */
    array(const array &input, const dim4 &dims);
    array(const array &input, dim_t dim0, dim_t dim1 = 1, dim_t dim2 = 1, dim_t dim3 = 1);

    af_array get();
    /** Releases the present handle and takes over `handle`. */
    void set(af_array handle);
    /** The same values in another type. */
    const array as(dtype type) const;
    /** How many elements are not zero. */
    int nonzeros() const;
    /** Overwrites the first `bytes` of the array. */
    template <typename E> void write(const E *ptr, size_t bytes, source src = afHost);
    AF_ARRAY_MEMBERS

    /** One index runs along a vector, or through all the elements of anything else. */
    array_proxy operator()(const index &s0);
    const array_proxy operator()(const index &s0) const;
    array_proxy operator()(const index &s0, const index &s1, const index &s2 = span, const index &s3 = span);
    const array_proxy operator()(const index &s0, const index &s1, const index &s2 = span,
                                 const index &s3 = span) const;

    array operator-() const;
    array operator!() const;
    array operator~() const;

    array &operator=(array &&other) noexcept;
    AF_ASSIGNMENTS(array, array)
    /** An assigned number is first converted to the array's type. */
    AF_EACH_SCALAR(AF_ASSIGNMENTS, array)

private:
    af_array arr;
};

#define AF_SCALAR_OPERATOR(OP, T) \
    AFAPI array operator OP(const array &lhs, const T &rhs); \
    AFAPI array operator OP(const T &lhs, const array &rhs);
#define AF_OPERATOR(OP) \
    AFAPI array operator OP(const array &lhs, const array &rhs); \
    AF_EACH_SCALAR(AF_SCALAR_OPERATOR, OP)

/**
 * Element by element; a dimension of 1 stretches. A number beside a floating-point array takes the array's precision.
 * Beside any other array it keeps its own type, except that a double counts as f32.
 */
AF_OPERATOR(+) AF_OPERATOR(-) AF_OPERATOR(*) AF_OPERATOR(/) AF_OPERATOR(%)
AF_OPERATOR(==) AF_OPERATOR(!=) AF_OPERATOR(<) AF_OPERATOR(<=) AF_OPERATOR(>) AF_OPERATOR(>=)
AF_OPERATOR(&&) AF_OPERATOR(||) AF_OPERATOR(&) AF_OPERATOR(|) AF_OPERATOR(^) AF_OPERATOR(<<) AF_OPERATOR(>>)

#undef AF_OPERATOR
#undef AF_SCALAR_OPERATOR
#undef AF_ARRAY_MEMBERS
#undef AF_ASSIGNMENTS
#undef AF_EACH_SCALAR

/** Computes and stores lazy arrays. */
AFAPI void eval(int num, array **arrays);

inline array &eval(array &a) {
    a.eval();
    return a;
}

inline const array &eval(const array &a) {
    a.eval();
    return a;
}

template <typename... Arrays> void eval(const array &a, const array &b, const Arrays &...more) {
    const array *arrays[] = {&a, &b, &more...};
    eval(static_cast<int>(2 + sizeof...(more)), const_cast<array **>(arrays));
}

/** The flag is kept, but changes nothing. */
AFAPI void setManualEvalFlag(bool flag);
AFAPI bool getManualEvalFlag();

}  // namespace af
#endif
