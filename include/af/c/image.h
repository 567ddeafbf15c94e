/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * For each matrix, u32 counts in `nbins` even bins from `minval` to `maxval`. Values outside count in the nearest bin.
 */
AFAPI af_err af_histogram(af_array *out, af_array in, unsigned int nbins, double minval, double maxval);

/**
 * The greatest element under the positive elements of a 2-D mask. Zeros surround the image.
 */
AFAPI af_err af_dilate(af_array *out, af_array in, af_array mask);

/**
 * The least element under the positive elements of a 2-D mask. The image's edges repeat.
 */
AFAPI af_err af_erode(af_array *out, af_array in, af_array mask);

/**
 * The greatest element of a volume under the positive elements of a 3-D mask.
 */
AFAPI af_err af_dilate3(af_array *out, af_array in, af_array mask);

/**
 * The least element of a volume under the positive elements of a 3-D mask.
 */
AFAPI af_err af_erode3(af_array *out, af_array in, af_array mask);

/**
 * `af_erode` with a full square.
 */
AFAPI af_err af_minfilt(af_array *out, af_array in, dim_t wind_length, dim_t wind_width, af_border_type edge_pad);

/**
 * `af_dilate` with a full square.
 */
AFAPI af_err af_maxfilt(af_array *out, af_array in, dim_t wind_length, dim_t wind_width, af_border_type edge_pad);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
