/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The mean along `dim`. Integers give f32, or f64 if they have 64 bits.
 */
AFAPI af_err af_mean(af_array *out, af_array in, dim_t dim);

/**
 * `af_mean` with f32 or f64 weights, whose dimensions of 1 stretch.
 */
AFAPI af_err af_mean_weighted(af_array *out, af_array in, af_array weights, dim_t dim);

/**
 * `af_mean` of the whole array, on the host.
 */
AFAPI af_err af_mean_all(double *real, double *imag, af_array in);

/**
 * `af_mean_weighted` of the whole array, on the host.
 */
AFAPI af_err af_mean_all_weighted(double *real, double *imag, af_array in, af_array weights);

/**
 * The variance along `dim`, in the type that `af_mean` gives. `AF_VARIANCE_DEFAULT` is a population's. That of complex
 * numbers is the mean squared magnitude of their distances from the mean.
 */
AFAPI af_err af_var_v2(af_array *out, af_array in, af_var_bias bias, dim_t dim);

/**
 * `af_var_v2`, of a sample if `isbiased`.
 */
AFAPI AF_DEPRECATED("use af_var_v2") af_err af_var(af_array *out, af_array in, bool isbiased, dim_t dim);

/**
 * The weighted variance of a population along `dim`. Each squared distance from the weighted mean has its weight.
 */
AFAPI af_err af_var_weighted(af_array *out, af_array in, af_array weights, dim_t dim);

/**
 * `af_var_v2` of the whole array, on the host.
 */
AFAPI af_err af_var_all_v2(double *realVal, double *imagVal, af_array in, af_var_bias bias);

/**
 * `af_var_all_v2`, of a sample if `isbiased`.
 */
AFAPI AF_DEPRECATED("use af_var_all_v2") af_err af_var_all(double *realVal, double *imagVal, af_array in, bool isbiased);

/**
 * `af_var_weighted` of the whole array, on the host.
 */
AFAPI af_err af_var_all_weighted(double *realVal, double *imagVal, af_array in, af_array weights);

/**
 * The mean and the variance along `dim`, in one pass. `weights` may be NULL or empty.
 */
AFAPI af_err af_meanvar(af_array *mean, af_array *var, af_array in, af_array weights, af_var_bias bias, dim_t dim);

/**
 * The standard deviation of real numbers along `dim`.
 */
AFAPI af_err af_stdev_v2(af_array *out, af_array in, af_var_bias bias, dim_t dim);

/**
 * `af_stdev_v2` of a population.
 */
AFAPI AF_DEPRECATED("use af_stdev_v2") af_err af_stdev(af_array *out, af_array in, dim_t dim);

/**
 * `af_stdev_v2` of the whole array, on the host.
 */
AFAPI af_err af_stdev_all_v2(double *real, double *imag, af_array in, af_var_bias bias);

/**
 * `af_stdev_all_v2` of a population.
 */
AFAPI AF_DEPRECATED("use af_stdev_all_v2") af_err af_stdev_all(double *real, double *imag, af_array in);

/**
 * The covariance of each column of `X` with the same column of `Y`. Each column is centred on its own mean.
 */
AFAPI af_err af_cov_v2(af_array *out, af_array X, af_array Y, af_var_bias bias);

/**
 * `af_cov_v2`, of a sample if `isbiased`.
 */
AFAPI AF_DEPRECATED("use af_cov_v2") af_err af_cov(af_array *out, af_array X, af_array Y, bool isbiased);

/**
 * Pearson's correlation coefficient of two whole arrays.
 */
AFAPI af_err af_corrcoef(double *realVal, double *imagVal, af_array X, af_array Y);

/**
 * The median along `dim`: the middle element, or the mean of the two. Integers give f32, and NaN counts as greatest.
 * That mean does not overflow.
 */
AFAPI af_err af_median(af_array *out, af_array in, dim_t dim);

/**
 * `af_median` over the whole array, on the host.
 */
AFAPI af_err af_median_all(double *realVal, double *imagVal, af_array in);

/**
 * The `k` greatest or least elements of each column, in order, and their rows as u32. `k` is at most 256.
 *
 * `dim` must be 0, or -1 for the first dimension longer than 1. Of equal elements the earlier always comes first.
 * NaN is passed over while there are finite numbers to take.
 */
AFAPI af_err af_topk(af_array *values, af_array *indices, af_array in, int k, int dim, af_topk_function order);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
