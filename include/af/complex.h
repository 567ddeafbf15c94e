/* The elements of c32 and c64 arrays. */
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
#include <istream>
#include <ostream>

namespace af {
#endif

typedef struct af_cfloat {
    float real;
    float imag;
#ifdef __cplusplus
    af_cfloat(float re = 0, float im = 0) : real(re), imag(im) {}
#endif
} af_cfloat;

typedef struct af_cdouble {
    double real;
    double imag;
#ifdef __cplusplus
    af_cdouble(double re = 0, double im = 0) : real(re), imag(im) {}
#endif
} af_cdouble;

#ifdef __cplusplus
typedef af_cfloat cfloat;
typedef af_cdouble cdouble;

#define AF_COMPLEX_FUNCTIONS(C, R) \
    AFAPI R real(C val); \
    AFAPI R imag(C val); \
    AFAPI R abs(const C &val); \
    AFAPI C conj(const C &val); \
    AFAPI bool operator==(const C &lhs, const C &rhs); \
    AFAPI bool operator!=(const C &lhs, const C &rhs); \
    AFAPI std::istream &operator>>(std::istream &stream, C &val); \
    AFAPI std::ostream &operator<<(std::ostream &stream, const C &val);
/** Of one complex number on the host, as for `std::complex`. */
AF_COMPLEX_FUNCTIONS(cfloat, float)
AF_COMPLEX_FUNCTIONS(cdouble, double)
#undef AF_COMPLEX_FUNCTIONS

#define AF_COMPLEX_OPERATOR(OP) \
    AFAPI cfloat operator OP(const cfloat &lhs, const cfloat &rhs); \
    AFAPI cfloat operator OP(const cfloat &lhs, const double &rhs); \
    AFAPI cfloat operator OP(const double &lhs, const cfloat &rhs); \
    AFAPI cdouble operator OP(const cdouble &lhs, const cdouble &rhs); \
    AFAPI cdouble operator OP(const cdouble &lhs, const double &rhs); \
    AFAPI cdouble operator OP(const double &lhs, const cdouble &rhs); \
    AFAPI cdouble operator OP(const cdouble &lhs, const cfloat &rhs); \
    AFAPI cdouble operator OP(const cfloat &lhs, const cdouble &rhs);
/** Of numbers on the host. The result has the greater precision. */
AF_COMPLEX_OPERATOR(+)
AF_COMPLEX_OPERATOR(-)
AF_COMPLEX_OPERATOR(*)
AF_COMPLEX_OPERATOR(/)
#undef AF_COMPLEX_OPERATOR

}  // namespace af
#endif
