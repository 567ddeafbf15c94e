/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The sum along `dim`. Integers narrower than 32 bits are added as 32-bit ones, and f16 as f32.
 */
AFAPI af_err af_sum(af_array *out, af_array in, int dim);

/**
 * `af_sum` over the whole array, on the host.
 */
AFAPI af_err af_sum_all(double *real, double *imag, af_array in);

/**
 * `af_sum` over the whole array, as an array of one element.
 */
AFAPI af_err af_sum_all_array(af_array *out, af_array in);

/**
 * The least element along `dim`. NaN is skipped, and complex numbers go by magnitude.
 */
AFAPI af_err af_min(af_array *out, af_array in, int dim);

/**
 * `af_min` over the whole array, on the host.
 */
AFAPI af_err af_min_all(double *real, double *imag, af_array in);

/**
 * `af_min` over the whole array, as an array of one element.
 */
AFAPI af_err af_min_all_array(af_array *out, af_array in);

/**
 * The greatest element along `dim`. NaN is skipped, and complex numbers go by magnitude.
 */
AFAPI af_err af_max(af_array *out, af_array in, int dim);

/**
 * `af_max` over the whole array, on the host.
 */
AFAPI af_err af_max_all(double *real, double *imag, af_array in);

/**
 * `af_max` over the whole array, as an array of one element.
 */
AFAPI af_err af_max_all_array(af_array *out, af_array in);

/**
 * How many elements are not zero along `dim`. The result is u32.
 */
AFAPI af_err af_count(af_array *out, af_array in, int dim);

/**
 * `af_count` over the whole array, on the host.
 */
AFAPI af_err af_count_all(double *real, double *imag, af_array in);

/**
 * `af_count` over the whole array, as an array of one element.
 */
AFAPI af_err af_count_all_array(af_array *out, af_array in);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
