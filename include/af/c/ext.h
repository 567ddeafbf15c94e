/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * `in`, with each slice of `values` along `dim` combined by `op` with the slice that its index names.
 *
 * Every value counts where indices repeat, and each run gives the same result. `indices` are read as `af_lookup` reads
 * them. `values` has the type of `in` and the shape of that lookup, or 1 in any dimension. A minimum or a maximum
 * passes over NaN.
 */
AFAPI af_err afx_accumulate_at(af_array *out, af_array in, af_array indices, af_array values, int dim, af_binary_op op);

/**
 * For each of `values`, how many elements of the ascending vector `sorted` are less, as u32.
 *
 * With `after_equals`, equal elements count too. The two may be of any real types. NaN is the greatest value.
 */
AFAPI af_err afx_search_sorted(af_array *out, af_array sorted, af_array values, bool after_equals);

/**
 * The quantiles along `dim` at `count` shares from 0 to 1, interpolated linearly between ranks.
 *
 * They take the place of that dimension. Integers give f32. A line that holds NaN gives NaN.
 */
AFAPI af_err afx_quantile(af_array *out, af_array in, unsigned int count, const double *shares, int dim);

/**
 * A sum of products in Einstein's notation, such as `"ijb,jkb->ikb"` or `"ii"`. `rhs` is NULL for one operand.
 *
 * An operand's letters name its dimensions from 0 on, and there are at most four. With no arrow, the result has the
 * letters that stand once, in ASCII's order. The operands have one type; integers give that of `af_sum`.
 */
AFAPI af_err afx_einsum(af_array *out, const char *subscripts, af_array lhs, af_array rhs);

/**
 * The product of two sparse matrices of one type and any formats, in compressed rows.
 *
 * It takes memory for every product of two entries, and those must number less than 2^31.
 */
AFAPI af_err afx_sparse_matmul(af_array *out, af_array lhs, af_array rhs);

/**
 * Writes a .npy file, which NumPy loads with the same element at `[i, j]`. Trailing dimensions of 1 are left out.
 */
AFAPI af_err afx_save_npy(const char *filename, af_array in);

/**
 * Reads a .npy file of numbers or truth values with at most four dimensions, in either order and either byte order.
 */
AFAPI af_err afx_load_npy(af_array *out, const char *filename);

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
 * Uniform integers from `low` up to `high`, which is left out. A NULL `engine` is the default one.
 */
AFAPI af_err afx_random_integers(af_array *out, long long low, long long high, unsigned int ndims, const dim_t *dims, af_dtype type, af_random_engine engine);

/**
 * The numbers below `count` in a random order, as a column of u32. A NULL `engine` is the default one.
 */
AFAPI af_err afx_random_permutation(af_array *out, dim_t count, af_random_engine engine);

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
