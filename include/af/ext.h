/* Functions that ArrayFire does not have. */
#pragma once

#include <af/graphics.h>
#include <af/random.h>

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

/** `in`, with each slice of `values` along `dim` combined with the slice that its index names, however often that is. */
AFAPI array accumulateAt(const array &in, const array &indices, const array &values, int dim = 0,
                         binaryOp op = AF_BINARY_ADD);

/** For each of `values`, how many elements of the ascending vector `sorted` are less, or else no greater. */
AFAPI array searchSorted(const array &sorted, const array &values, bool afterEquals = false);

/** At shares from 0 to 1, interpolated linearly. A negative `dim` is the first that is longer than 1. */
AFAPI array quantile(const array &in, double share, int dim = -1);
AFAPI array quantiles(const array &in, unsigned count, const double *shares, int dim = -1);

/** A sum of products in Einstein's notation, such as "ijb,jkb->ikb". Letters name dimensions from 0 on. */
AFAPI array einsum(const char *subscripts, const array &in);
AFAPI array einsum(const char *subscripts, const array &lhs, const array &rhs);

/** Uniform from `low` up to `high`, which is left out. */
AFAPI array randomIntegers(long long low, long long high, const dim4 &dims, dtype type = s32);
AFAPI array randomIntegers(long long low, long long high, const dim4 &dims, dtype type, randomEngine &engine);

/** The numbers below `count` in a random order, as u32. */
AFAPI array randomPermutation(dim_t count);
AFAPI array randomPermutation(dim_t count, randomEngine &engine);

/** The product of two sparse matrices, in compressed rows. */
AFAPI array sparseMatmul(const array &lhs, const array &rhs);

/** NumPy's files. Element (i, j) is the same on both sides. */
AFAPI void saveNpy(const char *filename, const array &in);
AFAPI array loadNpy(const char *filename);

/** Saves what was drawn as an image file. No display is needed. */
AFAPI void saveWindow(const Window &window, const char *filename);

}  // namespace ext
}  // namespace af
#endif
