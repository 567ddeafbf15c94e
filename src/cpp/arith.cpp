#include <af/arith.h>
#include <af/constants.h>
#include <af/gfor.h>

#include <cmath>

#include "scalar.hpp"

namespace af {

namespace {

array realBeside(double value, const array &model) {
    if (!model.iscomplex()) return Scalar(value).beside(model);
    return Scalar(value).filling(model.dims(), model.isdouble() ? f64 : f32);
}

// A bound past the end of an integer type bounds nothing, so it need not change the type.
array bound(double value, double away, const array &model) {
    const bool isPast = model.isinteger() && value * away > 0 && !holds(model.type(), std::trunc(value));
    return isPast ? Scalar(away * Inf).like(model) : realBeside(value, model);
}

array ceiling(double value, const array &model) { return bound(value, 1, model); }
array flooring(double value, const array &model) { return bound(value, -1, model); }

}  // namespace

#define BINARY(NAME, FUNCTION, OPERAND) \
    array NAME(const array &lhs, const array &rhs) { return make(FUNCTION, lhs, rhs, gforGet()); } \
    array NAME(const array &lhs, double rhs) { return NAME(lhs, OPERAND(rhs, lhs)); } \
    array NAME(double lhs, const array &rhs) { return NAME(OPERAND(lhs, rhs), rhs); }
BINARY(min, af_minof, ceiling)
BINARY(max, af_maxof, flooring)
BINARY(rem, af_rem, realBeside)
BINARY(mod, af_mod, realBeside)
BINARY(hypot, af_hypot, realBeside)
BINARY(atan2, af_atan2, realBeside)
BINARY(pow, af_pow, realBeside)
BINARY(root, af_root, realBeside)
BINARY(complex, af_cplx2, realBeside)

array clamp(const array &in, const array &lo, const array &hi) { return make(af_clamp, in, lo, hi, gforGet()); }
array clamp(const array &in, double lo, double hi) { return min(max(in, lo), hi); }
array clamp(const array &in, const array &lo, double hi) { return min(max(in, lo), hi); }
array clamp(const array &in, double lo, const array &hi) { return min(max(in, lo), hi); }

#define UNARY(NAME) \
    array NAME(const array &in) { return make(af_##NAME, in); }
UNARY(abs) UNARY(sign) UNARY(round) UNARY(trunc) UNARY(floor) UNARY(ceil)
UNARY(real) UNARY(imag) UNARY(conjg) UNARY(arg)
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan)
UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh)
UNARY(sqrt) UNARY(rsqrt) UNARY(cbrt) UNARY(pow2) UNARY(exp) UNARY(expm1)
UNARY(log) UNARY(log1p) UNARY(log2) UNARY(log10)
UNARY(sigmoid) UNARY(erf) UNARY(erfc) UNARY(factorial) UNARY(tgamma) UNARY(lgamma) UNARY(iszero)

array complex(const array &in) { return make(af_cplx, in); }
array isInf(const array &in) { return make(af_isinf, in); }
array isNaN(const array &in) { return make(af_isnan, in); }

}  // namespace af
