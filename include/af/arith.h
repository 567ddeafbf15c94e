/* Arithmetic, comparisons and mathematical functions, element by element. */
#pragma once

#include <af/defines.h>

#include <af/c/arith.h>

#ifdef __cplusplus
namespace af {

#define AF_BINARY(NAME) \
    AFAPI array NAME(const array &lhs, const array &rhs); \
    AFAPI array NAME(const array &lhs, double rhs); \
    AFAPI array NAME(double lhs, const array &rhs);
AF_BINARY(min)
AF_BINARY(max)
AF_BINARY(rem)
AF_BINARY(mod)
AF_BINARY(hypot)
AF_BINARY(atan2)
AF_BINARY(pow)
/** The `lhs`-th root of `rhs`. */
AF_BINARY(root)
/** Complex numbers from their real and imaginary parts. */
AF_BINARY(complex)
#undef AF_BINARY

AFAPI array clamp(const array &in, const array &lo, const array &hi);
AFAPI array clamp(const array &in, const array &lo, double hi);
AFAPI array clamp(const array &in, double lo, const array &hi);
AFAPI array clamp(const array &in, double lo, double hi);

AFAPI array abs(const array &in);
/** 1 where `in` is negative, else 0. */
AFAPI array sign(const array &in);

AFAPI array round(const array &in);
AFAPI array trunc(const array &in);
AFAPI array floor(const array &in);
AFAPI array ceil(const array &in);

AFAPI array complex(const array &in);
AFAPI array real(const array &in);
AFAPI array imag(const array &in);
AFAPI array conjg(const array &in);
AFAPI array arg(const array &in);

AFAPI array sin(const array &in);
AFAPI array cos(const array &in);
AFAPI array tan(const array &in);
AFAPI array asin(const array &in);
AFAPI array acos(const array &in);
AFAPI array atan(const array &in);
AFAPI array sinh(const array &in);
AFAPI array cosh(const array &in);
AFAPI array tanh(const array &in);
AFAPI array asinh(const array &in);
AFAPI array acosh(const array &in);
AFAPI array atanh(const array &in);

AFAPI array sqrt(const array &in);
AFAPI array rsqrt(const array &in);
AFAPI array cbrt(const array &in);
/** Two to the power of `in`. */
AFAPI array pow2(const array &in);

AFAPI array exp(const array &in);
AFAPI array expm1(const array &in);
AFAPI array log(const array &in);
AFAPI array log1p(const array &in);
AFAPI array log2(const array &in);
AFAPI array log10(const array &in);

AFAPI array sigmoid(const array &in);
AFAPI array erf(const array &in);
AFAPI array erfc(const array &in);
AFAPI array factorial(const array &in);
AFAPI array tgamma(const array &in);
AFAPI array lgamma(const array &in);

AFAPI array iszero(const array &in);
AFAPI array isInf(const array &in);
AFAPI array isNaN(const array &in);

}  // namespace af
#endif
