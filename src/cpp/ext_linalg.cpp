#include <af/ext.h>

#include "call.hpp"

namespace af {
namespace ext {

void eigh(array &values, array &vectors, const array &in) { call(afx_eigh, Into(values), Into(vectors), in); }
array eigvalsh(const array &in) { return make(afx_eigh, nullptr, in); }

void eig(array &values, array &vectors, const array &in) { call(afx_eig, Into(values), Into(vectors), in); }
array eigvals(const array &in) { return make(afx_eig, nullptr, in); }

array inverse(const array &in) { return make(afx_inverse, in); }

void lu(array &lower, array &upper, array &pivot, const array &in) {
    call(afx_lu, Into(lower), Into(upper), Into(pivot), in);
}

void luInPlace(array &pivot, array &in, bool is_lapack_piv) { pivot = make(afx_lu_inplace, in, is_lapack_piv); }
void qr(array &q, array &r, array &tau, const array &in) { call(afx_qr, Into(q), Into(r), Into(tau), in); }
void svd(array &u, array &s, array &vt, const array &in) { call(afx_svd, Into(u), Into(s), Into(vt), in); }

}  // namespace ext
}  // namespace af
