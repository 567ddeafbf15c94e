/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * A tensor on the array's memory, with its dimensions in the same order. The memory lives until both are released.
 *
 * On CUDA, `stream` is the consumer's, or NULL for the default one; it is made to wait for the array's values.
 */
AFAPI af_err afx_to_dlpack(DLManagedTensorVersioned **out, af_array in, void *stream);

/**
 * `afx_to_dlpack` for a consumer that speaks only DLPack's unversioned form.
 */
AFAPI af_err afx_to_dlpack_unversioned(DLManagedTensor **out, af_array in, void *stream);

/**
 * An array on the memory of a tensor of the active device. A read-only tensor is copied.
 *
 * On success the tensor is ours, and its deleter is called when no array needs it; on failure it is still the caller's.
 * On CUDA, ask the producer to order its work before the stream from `afcu_get_stream`.
 */
AFAPI af_err afx_from_dlpack(af_array *out, DLManagedTensorVersioned *tensor);

/**
 * `afx_from_dlpack` for a producer that speaks only DLPack's unversioned form.
 */
AFAPI af_err afx_from_dlpack_unversioned(af_array *out, DLManagedTensor *tensor);

/**
 * The real eigenvalues of each Hermitian or symmetric matrix, ascending, and orthonormal eigenvectors as columns.
 *
 * Only the lower triangle is read, and it must be finite. `vectors` may be NULL, which saves time.
 */
AFAPI af_err afx_eigh(af_array *values, af_array *vectors, af_array in);

/**
 * The eigenvalues of each finite square matrix, in no order, and right eigenvectors of length one as columns.
 *
 * Both are complex, even for a real matrix. `vectors` may be NULL, which saves time.
 */
AFAPI af_err afx_eig(af_array *values, af_array *vectors, af_array in);

/**
 * `af_inverse` of each matrix of a stack. A singular one spoils only its own result.
 */
AFAPI af_err afx_inverse(af_array *out, af_array in);

/**
 * `af_lu` of each matrix of a stack.
 */
AFAPI af_err afx_lu(af_array *lower, af_array *upper, af_array *pivot, af_array in);

/**
 * `af_lu_inplace` of each matrix of a stack.
 */
AFAPI af_err afx_lu_inplace(af_array *pivot, af_array in, bool is_lapack_piv);

/**
 * `af_qr` of each matrix of a stack.
 */
AFAPI af_err afx_qr(af_array *q, af_array *r, af_array *tau, af_array in);

/**
 * `af_svd` of each matrix of a stack.
 */
AFAPI af_err afx_svd(af_array *u, af_array *s, af_array *vt, af_array in);

/**
 * Saves what was drawn in a window as an image file, in the extension's format. No display is needed.
 */
AFAPI af_err afx_save_window(af_window wind, const char *filename);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
