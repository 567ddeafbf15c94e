/* Functions that ArrayFire does not have. */
#pragma once

#include <af/graphics.h>

/** Defined by dlpack.h. */
typedef struct DLManagedTensor DLManagedTensor;
typedef struct DLManagedTensorVersioned DLManagedTensorVersioned;

#include <af/c/ext.h>

#ifdef __cplusplus
namespace af {
namespace ext {

/** Shares memory with other libraries. `stream` is the consumer's, on CUDA. A tensor that is refused stays the caller's. */
AFAPI DLManagedTensorVersioned *toDLPack(const array &in, void *stream = NULL);
AFAPI array fromDLPack(DLManagedTensorVersioned *tensor);

/** The same in DLPack's unversioned form, which is all that JAX speaks. */
AFAPI DLManagedTensor *toUnversionedDLPack(const array &in, void *stream = NULL);
AFAPI array fromDLPack(DLManagedTensor *tensor);

/** Of each Hermitian matrix, from its lower triangle: ascending real eigenvalues, and orthonormal eigenvectors. */
AFAPI void eigh(array &values, array &vectors, const array &in);
AFAPI array eigvalsh(const array &in);

/** Of each square matrix: complex eigenvalues in no order, and right eigenvectors of length one. */
AFAPI void eig(array &values, array &vectors, const array &in);
AFAPI array eigvals(const array &in);

/** As their namesakes in `af`, for each matrix of a stack in dimensions 2 and 3. */
AFAPI array inverse(const array &in);
AFAPI void lu(array &lower, array &upper, array &pivot, const array &in);
AFAPI void luInPlace(array &pivot, array &in, bool is_lapack_piv = true);
AFAPI void qr(array &q, array &r, array &tau, const array &in);
AFAPI void svd(array &u, array &s, array &vt, const array &in);

/** Saves what was drawn as an image file. No display is needed. */
AFAPI void saveWindow(const Window &window, const char *filename);

}  // namespace ext
}  // namespace af
#endif
