// Numbers on their way into and out of arrays, and the lists of types for which templates are exported.
#pragma once

#include "call.hpp"

// The `half` library's type, for which ArrayFire exports its templates too. Only its name and layout matter here.
namespace half_float {
class half {
public:
    unsigned short bits;
};
}  // namespace half_float

// Each list expands to X(A, type) for all of its types.
#define EACH_NARROW_REAL(X, A) \
    X(A, char) X(A, signed char) X(A, unsigned char) X(A, short) X(A, unsigned short) X(A, int) X(A, unsigned) \
    X(A, float) X(A, double)
#define EACH_REAL(X, A) EACH_NARROW_REAL(X, A) X(A, long long) X(A, unsigned long long)
#define EACH_COMPLEX(X, A) X(A, cfloat) X(A, cdouble)
#define EACH_FLOAT(X, A) X(A, float) X(A, double) EACH_COMPLEX(X, A)
#define EACH_HALF(X, A) X(A, af_half) X(A, half_float::half)
#define EACH_NUMBER(X, A) EACH_REAL(X, A) EACH_COMPLEX(X, A)
#define EACH_ELEMENT(X, A) EACH_NUMBER(X, A) EACH_HALF(X, A)
#define EACH_TOTAL(X, A) EACH_NUMBER(X, A) X(A, long) X(A, unsigned long)
#define EACH_SCALAR(X, A) EACH_TOTAL(X, A) X(A, bool)

namespace af {

template <class T> constexpr dtype typeOf = dtype(dtype_traits<T>::af_type);
template <> inline constexpr dtype typeOf<bool> = b8;
// As in ArrayFire, even where a long has 32 bits.
template <> inline constexpr dtype typeOf<long> = s64;
template <> inline constexpr dtype typeOf<unsigned long> = u64;
template <> inline constexpr dtype typeOf<half_float::half> = f16;

double fromHalfBits(unsigned short bits);
unsigned short toHalfBits(double value);

/// A number of any C++ type, so that each function over numbers is compiled once.
struct Scalar {
    dtype type;
    double real;
    double imag = 0;
    /// An integer's own bits, which a double cannot hold.
    unsigned long long bits = 0;
    bool isInteger = false;

    template <class T, class = std::enable_if_t<std::is_integral_v<T>>>
    Scalar(T value) : type(typeOf<T>), real(value), bits(value), isInteger(true) {}
    Scalar(float value) : type(f32), real(value) {}
    Scalar(double value) : type(f64), real(value) {}
    Scalar(cfloat value) : type(c32), real(value.real), imag(value.imag) {}
    Scalar(cdouble value) : type(c64), real(value.real), imag(value.imag) {}
    Scalar(af_half value) : type(f16), real(fromHalfBits(value.data_)) {}
    Scalar(half_float::half value) : type(f16), real(fromHalfBits(value.bits)) {}

    array filling(const dim4 &dims, dtype as) const;
    array like(const array &model) const;
    /// `like`, unless the model's type would change the number.
    array beside(const array &model) const;
};

/// `op(target, number)`, which keeps the target's type unless only the number is complex.
array updated(af_err (*op)(af_array *, af_array, af_array, bool), const array &target, const Scalar &number);

/// Whether an integer type holds a number exactly.
bool holds(dtype type, double number);

/// A result of the C API as a `T`. Integers wrap around.
template <class T> T narrowed(double real, double imag) {
    if constexpr (typeOf<T> == c32 || typeOf<T> == c64) {
        return T(real, imag);
    } else if constexpr (std::is_same_v<T, af_half>) {
        return {{toHalfBits(real)}};
    } else if constexpr (typeOf<T> == f16) {
        return {toHalfBits(real)};
    } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
        // The largest u64 arrives as 2^64, which no cast may be given.
        if (real >= 0x1p64) return T(~0ull);
        if (real >= 0) return T(static_cast<unsigned long long>(real));
        return T(static_cast<long long>(real >= -0x1p63 ? real : -0x1p63));
    } else {
        return T(real);
    }
}

/// The number that `function` gives in two parts through its first two parameters.
template <class T, class Function, class... Arguments> T number(Function function, const Arguments &...arguments) {
    double real = 0, imag = 0;
    call(function, &real, &imag, arguments...);
    return narrowed<T>(real, imag);
}

}  // namespace af
