/* Matrix products and transposes. */
#pragma once

#include <af/defines.h>

#include <af/c/blas.h>

#ifdef __cplusplus
namespace af {

AFAPI array transpose(const array &in, bool conjugate = false);
/** For square matrices. Arrays that share the memory change too. */
AFAPI void transposeInPlace(array &in, bool conjugate = false);

}  // namespace af
#endif
