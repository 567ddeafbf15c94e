/* Factorizations, and systems of equations. The C functions of the same names say more. */
#pragma once

#include <af/defines.h>

#include <af/c/lapack.h>

#ifdef __cplusplus
namespace af {

AFAPI void svd(array &u, array &s, array &vt, const array &in);
AFAPI void svdInPlace(array &u, array &s, array &vt, array &in);

AFAPI void lu(array &lower, array &upper, array &pivot, const array &in);
/** Both triangles in one matrix. */
AFAPI void lu(array &out, array &pivot, const array &in, bool is_lapack_piv = true);
AFAPI void luInPlace(array &pivot, array &in, bool is_lapack_piv = true);

AFAPI void qr(array &q, array &r, array &tau, const array &in);
/** LAPACK's packed form. */
AFAPI void qr(array &out, array &tau, const array &in);
AFAPI void qrInPlace(array &tau, array &in);

/** These return 0, or the order of the first minor that is not positive. */
AFAPI int cholesky(array &out, const array &in, bool is_upper = true);
AFAPI int choleskyInPlace(array &in, bool is_upper = true);

AFAPI array solve(const array &a, const array &b, matProp options = AF_MAT_NONE);
AFAPI array solveLU(const array &a, const array &piv, const array &b, matProp options = AF_MAT_NONE);
AFAPI array inverse(const array &in, matProp options = AF_MAT_NONE);
AFAPI array pinverse(const array &in, double tol = 1e-6, matProp options = AF_MAT_NONE);

AFAPI unsigned rank(const array &in, double tol = 1e-5);
template <typename T> T det(const array &in);
AFAPI double norm(const array &in, normType type = AF_NORM_EUCLID, double p = 1, double q = 1);
AFAPI bool isLAPACKAvailable();

}  // namespace af
#endif
