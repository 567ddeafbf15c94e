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
