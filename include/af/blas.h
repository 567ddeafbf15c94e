/* Matrix products and transposes. */
#pragma once

#include <af/defines.h>

#include <af/c/blas.h>

#ifdef __cplusplus
namespace af {

/** The product of each pair of matrices. `lhs` may be sparse. */
AFAPI array matmul(const array &lhs, const array &rhs, matProp optLhs = AF_MAT_NONE, matProp optRhs = AF_MAT_NONE);
/** A `T` transposes the operand in its place. */
AFAPI array matmulNT(const array &lhs, const array &rhs);
AFAPI array matmulTN(const array &lhs, const array &rhs);
AFAPI array matmulTT(const array &lhs, const array &rhs);
/** Chains, grouped so that the intermediate results are small. */
AFAPI array matmul(const array &a, const array &b, const array &c);
AFAPI array matmul(const array &a, const array &b, const array &c, const array &d);

AFAPI array dot(const array &lhs, const array &rhs, matProp optLhs = AF_MAT_NONE, matProp optRhs = AF_MAT_NONE);
template <typename T>
T dot(const array &lhs, const array &rhs, matProp optLhs = AF_MAT_NONE, matProp optRhs = AF_MAT_NONE);

AFAPI array transpose(const array &in, bool conjugate = false);
/** For square matrices. Arrays that share the memory change too. */
AFAPI void transposeInPlace(array &in, bool conjugate = false);

}  // namespace af
#endif
