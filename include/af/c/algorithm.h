/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The least element along `dim`, and its u32 index: the last, if several are equal.
 */
AFAPI af_err af_imin(af_array *out, af_array *idx, af_array in, int dim);

/**
 * The greatest element along `dim`, and its u32 index: the first, if several are equal.
 */
AFAPI af_err af_imax(af_array *out, af_array *idx, af_array in, int dim);

/**
 * `af_imin` over the whole array, on the host.
 */
AFAPI af_err af_imin_all(double *real, double *imag, unsigned int *idx, af_array in);

/**
 * `af_imax` over the whole array, on the host.
 */
AFAPI af_err af_imax_all(double *real, double *imag, unsigned int *idx, af_array in);

/**
 * `af_imax` of only the first `ragged_len` elements of each line.
 */
AFAPI af_err af_max_ragged(af_array *val, af_array *idx, af_array in, af_array ragged_len, int dim);

/**
 * For each run of equal s32 or u32 `keys`, the key, and the sum of its `vals` along `dim`.
 */
AFAPI af_err af_sum_by_key(af_array *keys_out, af_array *vals_out, af_array keys, af_array vals, int dim);

/**
 * `af_product` for each run of equal keys, as in `af_sum_by_key`.
 */
AFAPI af_err af_product_by_key(af_array *keys_out, af_array *vals_out, af_array keys, af_array vals, int dim);

/**
 * `af_min` for each run of equal keys, as in `af_sum_by_key`.
 */
AFAPI af_err af_min_by_key(af_array *keys_out, af_array *vals_out, af_array keys, af_array vals, int dim);

/**
 * `af_max` for each run of equal keys, as in `af_sum_by_key`.
 */
AFAPI af_err af_max_by_key(af_array *keys_out, af_array *vals_out, af_array keys, af_array vals, int dim);

/**
 * `af_count` for each run of equal keys, as in `af_sum_by_key`.
 */
AFAPI af_err af_count_by_key(af_array *keys_out, af_array *vals_out, af_array keys, af_array vals, int dim);

/**
 * `af_all_true` for each run of equal keys, as in `af_sum_by_key`.
 */
AFAPI af_err af_all_true_by_key(af_array *keys_out, af_array *vals_out, af_array keys, af_array vals, int dim);

/**
 * `af_any_true` for each run of equal keys, as in `af_sum_by_key`.
 */
AFAPI af_err af_any_true_by_key(af_array *keys_out, af_array *vals_out, af_array keys, af_array vals, int dim);

/**
 * `af_sum_by_key` with `nanval` in the place of each NaN.
 */
AFAPI af_err af_sum_by_key_nan(af_array *keys_out, af_array *vals_out, af_array keys, af_array vals, int dim, double nanval);

/**
 * `af_product_by_key` with `nanval` in the place of each NaN.
 */
AFAPI af_err af_product_by_key_nan(af_array *keys_out, af_array *vals_out, af_array keys, af_array vals, int dim, double nanval);

/**
 * The numbers, in column-major order, of the elements that are not zero. The result is u32.
 */
AFAPI af_err af_where(af_array *idx, af_array in);

/**
 * Each element's successor along `dim`, minus the element.
 */
AFAPI af_err af_diff1(af_array *out, af_array in, int dim);

/**
 * `af_diff1`, twice.
 */
AFAPI af_err af_diff2(af_array *out, af_array in, int dim);

/**
 * The sum along `dim`. Integers narrower than 32 bits are added as 32-bit ones, and f16 as f32. That dimension becomes
 * 1, and the sum of integers wraps.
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

/**
 * The product along `dim`, in the type that `af_sum` gives; b8 stays b8.
 */
AFAPI af_err af_product(af_array *out, af_array in, int dim);

/**
 * `af_product` over the whole array, on the host.
 */
AFAPI af_err af_product_all(double *real, double *imag, af_array in);

/**
 * `af_product` over the whole array, as an array of one element.
 */
AFAPI af_err af_product_all_array(af_array *out, af_array in);

/**
 * Whether no element is zero along `dim`.
 */
AFAPI af_err af_all_true(af_array *out, af_array in, int dim);

/**
 * `af_all_true` over the whole array, on the host.
 */
AFAPI af_err af_all_true_all(double *real, double *imag, af_array in);

/**
 * `af_all_true` over the whole array, as an array of one element.
 */
AFAPI af_err af_all_true_all_array(af_array *out, af_array in);

/**
 * Whether some element is not zero along `dim`.
 */
AFAPI af_err af_any_true(af_array *out, af_array in, int dim);

/**
 * `af_any_true` over the whole array, on the host.
 */
AFAPI af_err af_any_true_all(double *real, double *imag, af_array in);

/**
 * `af_any_true` over the whole array, as an array of one element.
 */
AFAPI af_err af_any_true_all_array(af_array *out, af_array in);

/**
 * `af_sum` with `nanval` in the place of each NaN.
 */
AFAPI af_err af_sum_nan(af_array *out, af_array in, int dim, double nanval);

/**
 * `af_sum_nan` over the whole array, on the host.
 */
AFAPI af_err af_sum_nan_all(double *real, double *imag, af_array in, double nanval);

/**
 * `af_sum_nan` over the whole array, as an array of one element.
 */
AFAPI af_err af_sum_nan_all_array(af_array *out, af_array in, double nanval);

/**
 * `af_product` with `nanval` in the place of each NaN.
 */
AFAPI af_err af_product_nan(af_array *out, af_array in, int dim, double nanval);

/**
 * `af_product_nan` over the whole array, on the host.
 */
AFAPI af_err af_product_nan_all(double *real, double *imag, af_array in, double nanval);

/**
 * `af_product_nan` over the whole array, as an array of one element.
 */
AFAPI af_err af_product_nan_all_array(af_array *out, af_array in, double nanval);

/**
 * Running sums along `dim`, in the type that `af_sum` gives.
 */
AFAPI af_err af_accum(af_array *out, af_array in, int dim);

/**
 * Running totals along `dim`. Unless the scan is inclusive, each leaves out its own element.
 */
AFAPI af_err af_scan(af_array *out, af_array in, int dim, af_binary_op op, bool inclusive_scan);

/**
 * `af_scan`, beginning anew wherever `key` changes.
 */
AFAPI af_err af_scan_by_key(af_array *out, af_array key, af_array in, int dim, af_binary_op op, bool inclusive_scan);

/**
 * Sorts each line of a real array along `dim`. NaN comes last in either direction. The two zeros may be ordered by
 * their sign.
 */
AFAPI af_err af_sort(af_array *out, af_array in, unsigned int dim, bool isAscending);

/**
 * `af_sort`, with the position that each element had, as u32. Equal elements keep their order.
 */
AFAPI af_err af_sort_index(af_array *out, af_array *indices, af_array in, unsigned int dim, bool isAscending);

/**
 * `af_sort` of the keys, which values of any type follow. Equal keys keep their order.
 */
AFAPI af_err af_sort_by_key(af_array *out_keys, af_array *out_values, af_array keys, af_array values, unsigned int dim, bool isAscending);

/**
 * The distinct elements of a real vector, as an ascending column. With `is_sorted`, only neighbours are compared.
 */
AFAPI af_err af_set_unique(af_array *out, af_array in, bool is_sorted);

/**
 * The distinct elements of two vectors, as an ascending column. `is_unique` promises that neither repeats one.
 */
AFAPI af_err af_set_union(af_array *out, af_array first, af_array second, bool is_unique);

/**
 * The elements that two vectors share, as an ascending column. `is_unique` promises that neither repeats one.
 */
AFAPI af_err af_set_intersect(af_array *out, af_array first, af_array second, bool is_unique);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
