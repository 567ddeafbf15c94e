/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The singular value decomposition `in = u * diag(s) * vt`, with square `u` and `vt`. A matrix that is not finite
 * gives NaN. The signs of the vectors need not be LAPACK's.
 */
AFAPI af_err af_svd(af_array *u, af_array *s, af_array *vt, af_array in);

/**
 * `af_svd` of a matrix that is not wider than it is tall, whose values the caller no longer needs.
 */
AFAPI af_err af_svd_inplace(af_array *u, af_array *s, af_array *vt, af_array in);

/**
 * Triangles whose product is the rows of `in` that `pivot` numbers. `lower` has ones on its diagonal.
 */
AFAPI af_err af_lu(af_array *lower, af_array *upper, af_array *pivot, af_array in);

/**
 * `af_lu` with both triangles in the input's memory. With `is_lapack_piv`, `pivot` holds the swaps that `af_solve_lu`
 * takes.
 */
AFAPI af_err af_lu_inplace(af_array *pivot, af_array in, bool is_lapack_piv);

/**
 * A square unitary `q` and an upper triangle `r` whose product is the input, and the scales of the reflectors.
 */
AFAPI af_err af_qr(af_array *q, af_array *r, af_array *tau, af_array in);

/**
 * `af_qr` of each matrix, in LAPACK's packed form, in the input's memory.
 */
AFAPI af_err af_qr_inplace(af_array *tau, af_array in);

/**
 * The triangle whose product with its adjoint is the input. `info` is 0, or the order of the first minor that is not
 * positive. Of a stack it is the largest such order, and each matrix that failed is NaN.
 */
AFAPI af_err af_cholesky(af_array *out, int *info, af_array in, bool is_upper);

/**
 * `af_cholesky` into that triangle of the input's memory.
 */
AFAPI af_err af_cholesky_inplace(int *info, af_array in, bool is_upper);

/**
 * Solves `a * x = b` for each matrix of a batch: by least squares if `a` is tall, and for the shortest `x` if it is
 * wide or its columns depend on each other.
 *
 * `options` may name a triangle, and a unit diagonal.
 */
AFAPI af_err af_solve(af_array *x, af_array a, af_array b, af_mat_prop options);

/**
 * `af_solve` with the factors and swaps from `af_lu_inplace` or `afx_lu_inplace`.
 */
AFAPI af_err af_solve_lu(af_array *x, af_array a, af_array piv, af_array b, af_mat_prop options);

/**
 * The inverse of a square matrix. A singular one gives infinities or NaN.
 */
AFAPI af_err af_inverse(af_array *out, af_array in, af_mat_prop options);

/**
 * The pseudo-inverse of each matrix. Singular values below `tol` times the longer side times the largest count as
 * zero.
 */
AFAPI af_err af_pinverse(af_array *out, af_array in, double tol, af_mat_prop options);

/**
 * How many singular values exceed `tol`, and are more than rounding.
 */
AFAPI af_err af_rank(unsigned int *rank, af_array in, double tol);

/**
 * The determinant.
 */
AFAPI af_err af_det(double *det_real, double *det_imag, af_array in);

/**
 * A norm of a vector or a matrix. `p` and `q` are the exponents of those that have any. The spectral norm is refused.
 * It neither overflows nor vanishes before its value does.
 */
AFAPI af_err af_norm(double *out, af_array in, af_norm_type type, double p, double q);

/**
 * True.
 */
AFAPI af_err af_is_lapack_available(bool *out);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
