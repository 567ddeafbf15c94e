/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The product of each pair of matrices, transposed as the options say. Batch dimensions of 1 stretch. s8 gives f32.
 *
 * `lhs` may be sparse.
 */
AFAPI af_err af_matmul(af_array *out, af_array lhs, af_array rhs, af_mat_prop optLhs, af_mat_prop optRhs);

/**
 * `alpha * A * B + beta * C`, where `alpha` and `beta` point to numbers of the result's type.
 *
 * If `*C` is NULL, it receives a new array. Otherwise that array is written in place, through a view too. It must then
 * have the result's shape and type.
 */
AFAPI af_err af_gemm(af_array *C, af_mat_prop opA, af_mat_prop opB, const void *alpha, af_array A, af_array B, const void *beta);

/**
 * The sum of the products of two columns, each conjugated if its option is `AF_MAT_CONJ`.
 */
AFAPI af_err af_dot(af_array *out, af_array lhs, af_array rhs, af_mat_prop optLhs, af_mat_prop optRhs);

/**
 * `af_dot`, on the host. `imag` may be NULL.
 */
AFAPI af_err af_dot_all(double *real, double *imag, af_array lhs, af_array rhs, af_mat_prop optLhs, af_mat_prop optRhs);

/**
 * Swaps the rows and columns of each matrix, and takes the complex conjugate if asked.
 */
AFAPI af_err af_transpose(af_array *out, af_array in, bool conjugate);

/**
 * `af_transpose` of square matrices, into their own memory. Every array on that memory sees the change.
 */
AFAPI af_err af_transpose_inplace(af_array in, bool conjugate);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
