#include <af/ext.h>

#include "call.hpp"

namespace af {
namespace ext {

void eigh(array &values, array &vectors, const array &in) { call(afx_eigh, Into(values), Into(vectors), in); }
array eigvalsh(const array &in) { return make(afx_eigh, nullptr, in); }

void eig(array &values, array &vectors, const array &in) { call(afx_eig, Into(values), Into(vectors), in); }
array eigvals(const array &in) { return make(afx_eig, nullptr, in); }

}  // namespace ext
}  // namespace af
