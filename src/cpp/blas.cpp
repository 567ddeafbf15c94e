#include <af/blas.h>

#include "scalar.hpp"

namespace af {

array transpose(const array &in, bool conjugate) { return make(af_transpose, in, conjugate); }
void transposeInPlace(array &in, bool conjugate) { call(af_transpose_inplace, in, conjugate); }

}  // namespace af
