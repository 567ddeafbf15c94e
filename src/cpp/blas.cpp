#include <af/blas.h>

#include "scalar.hpp"

namespace af {

array matmul(const array &lhs, const array &rhs, matProp optLhs, matProp optRhs) {
    return make(af_matmul, lhs, rhs, optLhs, optRhs);
}

array matmulNT(const array &lhs, const array &rhs) { return matmul(lhs, rhs, AF_MAT_NONE, AF_MAT_TRANS); }
array matmulTN(const array &lhs, const array &rhs) { return matmul(lhs, rhs, AF_MAT_TRANS, AF_MAT_NONE); }
array matmulTT(const array &lhs, const array &rhs) { return matmul(lhs, rhs, AF_MAT_TRANS, AF_MAT_TRANS); }

static dim_t productSize(const array &first, const array &last) { return first.dims(0) * last.dims(1); }

array matmul(const array &a, const array &b, const array &c) {
    return productSize(a, b) < productSize(b, c) ? matmul(matmul(a, b), c) : matmul(a, matmul(b, c));
}

array matmul(const array &a, const array &b, const array &c, const array &d) {
    return productSize(a, c) < productSize(b, d) ? matmul(matmul(a, b, c), d) : matmul(a, matmul(b, c, d));
}

array dot(const array &lhs, const array &rhs, matProp optLhs, matProp optRhs) {
    return make(af_dot, lhs, rhs, optLhs, optRhs);
}

template <class T> T dot(const array &lhs, const array &rhs, matProp optLhs, matProp optRhs) {
    return number<T>(af_dot_all, lhs, rhs, optLhs, optRhs);
}

#define EXPORT(SIGNATURE, T) template AFAPI T SIGNATURE;
EACH_FLOAT(EXPORT, dot(const array &, const array &, matProp, matProp))

array transpose(const array &in, bool conjugate) { return make(af_transpose, in, conjugate); }
void transposeInPlace(array &in, bool conjugate) { call(af_transpose_inplace, in, conjugate); }

}  // namespace af
