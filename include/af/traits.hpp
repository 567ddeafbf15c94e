/* From C++ types to element types. */
#pragma once

#include <af/complex.h>
#include <af/defines.h>
#include <af/half.h>

#ifdef __cplusplus
#include <complex>

namespace af {

/**
 * `af_type` is the element type that stores a `T`, and `ctype` the one that `constant` gives it by default.
 * `base_type` is the type of a complex number's parts.
 */
template <typename T> struct dtype_traits;

#define AF_TRAITS(T, TYPE, CONSTANT, BASE, NAME) \
    template <> struct dtype_traits<T> { \
        enum { af_type = TYPE, ctype = CONSTANT }; \
        typedef BASE base_type; \
        static const char *getName() { return NAME; } \
    };
AF_TRAITS(half, f16, f16, half, "half")
AF_TRAITS(float, f32, f32, float, "float")
AF_TRAITS(double, f64, f32, double, "double")
AF_TRAITS(cfloat, c32, c32, float, "std::complex<float>")
AF_TRAITS(cdouble, c64, c64, double, "std::complex<double>")
AF_TRAITS(std::complex<float>, c32, c32, float, "std::complex<float>")
AF_TRAITS(std::complex<double>, c64, c64, double, "std::complex<double>")
AF_TRAITS(char, b8, f32, char, "char")
AF_TRAITS(signed char, s8, f32, signed char, "schar")
AF_TRAITS(unsigned char, u8, f32, unsigned char, "uchar")
AF_TRAITS(short, s16, s16, short, "short")
AF_TRAITS(unsigned short, u16, u16, unsigned short, "ushort")
AF_TRAITS(int, s32, f32, int, "int")
AF_TRAITS(unsigned, u32, f32, unsigned, "uint")
AF_TRAITS(long long, s64, s64, long long, "long")
AF_TRAITS(unsigned long long, u64, u64, unsigned long long, "ulong")
#undef AF_TRAITS

}  // namespace af
#endif
