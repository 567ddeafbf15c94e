#include <af/arith.h>
#include <af/gfor.h>

#include "scalar.hpp"

namespace af {

namespace {

array realLike(double value, const array &model) {
    const dtype type = model.type();
    return Scalar(value).filling(model.dims(), type == c32 ? f32 : type == c64 ? f64 : type);
}

}  // namespace

#define BINARY(NAME, FUNCTION) \
    array NAME(const array &lhs, const array &rhs) { return make(FUNCTION, lhs, rhs, gforGet()); } \
    array NAME(const array &lhs, double rhs) { return NAME(lhs, realLike(rhs, lhs)); } \
    array NAME(double lhs, const array &rhs) { return NAME(realLike(lhs, rhs), rhs); }
BINARY(min, af_minof)
BINARY(max, af_maxof)
BINARY(rem, af_rem)
BINARY(mod, af_mod)
BINARY(hypot, af_hypot)
BINARY(atan2, af_atan2)
BINARY(pow, af_pow)
BINARY(root, af_root)
BINARY(complex, af_cplx2)

array clamp(const array &in, const array &lo, const array &hi) { return make(af_clamp, in, lo, hi, gforGet()); }
array clamp(const array &in, const array &lo, double hi) { return clamp(in, lo, Scalar(hi).like(lo)); }
array clamp(const array &in, double lo, const array &hi) { return clamp(in, Scalar(lo).like(hi), hi); }
array clamp(const array &in, double lo, double hi) { return clamp(in, Scalar(lo).like(in), hi); }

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
