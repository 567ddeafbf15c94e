/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Repeats an array `x`, `y`, `z` and `w` times along its dimensions.
 */
AFAPI af_err af_tile(af_array *out, af_array in, unsigned int x, unsigned int y, unsigned int z, unsigned int w);

/**
 * The same elements under other dimensions. Contiguous memory is shared.
 */
AFAPI af_err af_moddims(af_array *out, af_array in, unsigned int ndims, const dim_t *dims);

/**
 * All the elements as one column. Contiguous memory is shared.
 */
AFAPI af_err af_flat(af_array *out, af_array in);

/**
 * The elements in reverse order along `dim`.
 */
AFAPI af_err af_flip(af_array *out, af_array in, unsigned int dim);

/**
 * Moves the elements `x`, `y`, `z` and `w` places along the dimensions. Those that leave one end enter at the other.
 */
AFAPI af_err af_shift(af_array *out, af_array in, int x, int y, int z, int w);

/**
 * An array whose dimensions are dimensions `x`, `y`, `z` and `w` of the input.
 */
AFAPI af_err af_reorder(af_array *out, af_array in, unsigned int x, unsigned int y, unsigned int z, unsigned int w);

/**
 * Two arrays of one type, end to end along `dim`.
 */
AFAPI af_err af_join(af_array *out, int dim, af_array first, af_array second);

/**
 * `af_join` for any number of arrays. Empty ones are left out.
 */
AFAPI af_err af_join_many(af_array *out, int dim, unsigned int n_arrays, const af_array *inputs);

/**
 * Adds `begin_dims` elements before the array along each dimension, and `end_dims` after it. `AF_PAD_SYM` keeps
 * mirroring where the padding is wider than the array.
 */
AFAPI af_err af_pad(af_array *out, af_array in, unsigned int begin_ndims, const dim_t *begin_dims, unsigned int end_ndims, const dim_t *end_dims, af_border_type pad_fill_type);

/**
 * A matrix for each column of the input, which becomes its diagonal `num` places above the main one.
 */
AFAPI af_err af_diag_create(af_array *out, af_array in, int num);

/**
 * The diagonal `num` places above the main one, as a column, of each matrix.
 */
AFAPI af_err af_diag_extract(af_array *out, af_array in, int num);

/**
 * Each matrix with zeros above its diagonal, and ones on it if `is_unit_diag`.
 */
AFAPI af_err af_lower(af_array *out, af_array in, bool is_unit_diag);

/**
 * Each matrix with zeros below its diagonal, and ones on it if `is_unit_diag`.
 */
AFAPI af_err af_upper(af_array *out, af_array in, bool is_unit_diag);

/**
 * An array of one value, which takes no memory until it is stored.
 */
AFAPI af_err af_constant(af_array *arr, double val, unsigned int ndims, const dim_t *dims, af_dtype type);

/**
 * A c32 or c64 array of one value.
 */
AFAPI af_err af_constant_complex(af_array *arr, double real, double imag, unsigned int ndims, const dim_t *dims, af_dtype type);

/**
 * An s64 array of one value.
 */
AFAPI af_err af_constant_long(af_array *arr, long long val, unsigned int ndims, const dim_t *dims);

/**
 * A u64 array of one value.
 */
AFAPI af_err af_constant_ulong(af_array *arr, unsigned long long val, unsigned int ndims, const dim_t *dims);

/**
 * Ones on the diagonal of each matrix, and zeros elsewhere.
 */
AFAPI af_err af_identity(af_array *out, unsigned int ndims, const dim_t *dims, af_dtype type);

/**
 * 0, 1, 2 and so on along `seq_dim`, repeated along the other dimensions.
 */
AFAPI af_err af_range(af_array *out, unsigned int ndims, const dim_t *dims, int seq_dim, af_dtype type);

/**
 * An array of `dims` whose elements are numbered in order, tiled `tdims` times.
 */
AFAPI af_err af_iota(af_array *out, unsigned int ndims, const dim_t *dims, unsigned int t_ndims, const dim_t *tdims, af_dtype type);

/**
 * `a` where the b8 array `cond` holds, else `b`. Dimensions of 1 stretch.
 */
AFAPI af_err af_select(af_array *out, af_array cond, af_array a, af_array b);

/**
 * `af_select` with a number as `b`.
 */
AFAPI af_err af_select_scalar_r(af_array *out, af_array cond, af_array a, double b);

/**
 * `af_select` with a number as `a`.
 */
AFAPI af_err af_select_scalar_l(af_array *out, af_array cond, double a, af_array b);

/**
 * `af_select` with an exact signed integer as `b`.
 */
AFAPI af_err af_select_scalar_r_long(af_array *out, af_array cond, af_array a, long long b);

/**
 * `af_select` with an exact unsigned integer as `b`.
 */
AFAPI af_err af_select_scalar_r_ulong(af_array *out, af_array cond, af_array a, unsigned long long b);

/**
 * `af_select` with an exact signed integer as `a`.
 */
AFAPI af_err af_select_scalar_l_long(af_array *out, af_array cond, long long a, af_array b);

/**
 * `af_select` with an exact unsigned integer as `a`.
 */
AFAPI af_err af_select_scalar_l_ulong(af_array *out, af_array cond, unsigned long long a, af_array b);

/**
 * Gives `a` the values of `b` where `cond` does not hold. Other handles on its memory see no change.
 */
AFAPI af_err af_replace(af_array a, af_array cond, af_array b);

/**
 * `af_replace` with a number as `b`.
 */
AFAPI af_err af_replace_scalar(af_array a, af_array cond, double b);

/**
 * `af_replace` with an exact signed integer as `b`.
 */
AFAPI af_err af_replace_scalar_long(af_array a, af_array cond, long long b);

/**
 * `af_replace` with an exact unsigned integer as `b`.
 */
AFAPI af_err af_replace_scalar_ulong(af_array a, af_array cond, unsigned long long b);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
