#include <af/lapack.h>

#include "scalar.hpp"

namespace af {

void svd(array &u, array &s, array &vt, const array &in) { call(af_svd, Into(u), Into(s), Into(vt), in); }
void svdInPlace(array &u, array &s, array &vt, array &in) { call(af_svd_inplace, Into(u), Into(s), Into(vt), in); }

void lu(array &lower, array &upper, array &pivot, const array &in) {
    call(af_lu, Into(lower), Into(upper), Into(pivot), in);
}

void lu(array &out, array &pivot, const array &in, bool is_lapack_piv) {
    array packed = in.copy();
    luInPlace(pivot, packed, is_lapack_piv);
    out = packed;
}

void luInPlace(array &pivot, array &in, bool is_lapack_piv) { pivot = make(af_lu_inplace, in, is_lapack_piv); }

void qr(array &q, array &r, array &tau, const array &in) { call(af_qr, Into(q), Into(r), Into(tau), in); }

void qr(array &out, array &tau, const array &in) {
    array packed = in.copy();
    qrInPlace(tau, packed);
    out = packed;
}

void qrInPlace(array &tau, array &in) { tau = make(af_qr_inplace, in); }

int cholesky(array &out, const array &in, bool is_upper) {
    int info = 0;
    out = make(af_cholesky, &info, in, is_upper);
    return info;
}

int choleskyInPlace(array &in, bool is_upper) { return query(af_cholesky_inplace, in, is_upper); }

array solve(const array &a, const array &b, matProp options) { return make(af_solve, a, b, options); }

array solveLU(const array &a, const array &piv, const array &b, matProp options) {
    return make(af_solve_lu, a, piv, b, options);
}

array inverse(const array &in, matProp options) { return make(af_inverse, in, options); }
array pinverse(const array &in, double tol, matProp options) { return make(af_pinverse, in, tol, options); }
unsigned rank(const array &in, double tol) { return query(af_rank, in, tol); }
double norm(const array &in, normType type, double p, double q) { return query(af_norm, in, type, p, q); }
bool isLAPACKAvailable() { return query(af_is_lapack_available); }

template <class T> T det(const array &in) { return number<T>(af_det, in); }

#define EXPORT(SIGNATURE, T) template AFAPI T SIGNATURE;
EACH_FLOAT(EXPORT, det(const array &))

}  // namespace af
