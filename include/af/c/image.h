/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The weighted sum of three channels, in f32 or f64. The channels lie along dimension 2, here and in the other
 * conversions.
 */
AFAPI af_err af_rgb2gray(af_array *out, af_array in, float red, float green, float blue);

/**
 * Three channels, each the image times its factor. Integers become f32 unless every factor is 1. The channels are red,
 * green and blue, along dimension 2.
 */
AFAPI af_err af_gray2rgb(af_array *out, af_array in, float red, float green, float blue);

/**
 * Hue in turns, saturation and value.
 */
AFAPI af_err af_rgb2hsv(af_array *out, af_array in);

/**
 * The inverse of `af_rgb2hsv`.
 */
AFAPI af_err af_hsv2rgb(af_array *out, af_array in);

/**
 * From channels between 0 and 1, luma from 16 to 235 and chroma from 16 to 240.
 */
AFAPI af_err af_rgb2ycbcr(af_array *out, af_array in, af_ycc_std standard);

/**
 * The inverse of `af_rgb2ycbcr`.
 */
AFAPI af_err af_ycbcr2rgb(af_array *out, af_array in, af_ycc_std standard);

/**
 * Converts between RGB and another space. Gray follows BT.709, and YCbCr BT.601.
 */
AFAPI af_err af_color_space(af_array *out, af_array image, af_cspace_t to, af_cspace_t from);

/**
 * Undoes the blur `ker` step by step, in f32. Landweber's method takes `relax_factor`, and does not normalize.
 */
AFAPI af_err af_iterative_deconv(af_array *out, af_array in, af_array ker, unsigned int iterations, float relax_factor, af_iterative_deconv_algo algo);

/**
 * Undoes the blur `psf` in f32, by least squares under Tikhonov's penalty `gamma`.
 */
AFAPI af_err af_inverse_deconv(af_array *out, af_array in, af_array psf, float gamma, af_inverse_deconv_algo algo);

/**
 * Central differences down the columns (`dx`) and along the rows (`dy`); one-sided at the edges.
 */
AFAPI af_err af_gradient(af_array *dx, af_array *dy, af_array in);

/**
 * Sobel's derivatives down the columns (`dx`) and along the rows (`dy`), in s32 for integers. `ker_size` must be 3.
 */
AFAPI af_err af_sobel_operator(af_array *dx, af_array *dy, af_array img, unsigned int ker_size);

/**
 * Canny's edges, as b8. `sobel_window` must be 3, and `is_fast` adds the two derivatives' magnitudes.
 *
 * Manual thresholds are ratios of the strongest edge. With Otsu's, the low one is a ratio of the high. The image's
 * border is no edge. Otsu's method takes 256 bins where bins one wide would be under 32.
 */
AFAPI af_err af_canny(af_array *out, af_array in, af_canny_threshold threshold_type, float low_threshold_ratio, float high_threshold_ratio, unsigned int sobel_window, bool is_fast);

/**
 * An image file as f32, unscaled: gray, or RGB and alpha if it has any. The content decides the format.
 *
 * PNG, JPEG, BMP, TIFF, PNM, GIF, TGA, ICO, HDR and EXR are built in. Any other format gives `AF_ERR_NOT_SUPPORTED`,
 * and so does a feature that their decoders lack, which the message names. A gray palette is a gray image, and gray
 * with alpha is RGBA. EXIF orientation is ignored. A truncated file is an error, and so is an image of more than 2^30
 * pixels.
 */
AFAPI af_err af_load_image(af_array *out, const char *filename, bool isColor);

/**
 * An image file with its own type and channels.
 */
AFAPI af_err af_load_image_native(af_array *out, const char *filename);

/**
 * Saves 8 bits a channel, in the extension's format. The greatest element tells whether white is 1, 255 or 65535.
 * Values beyond black and white are clamped, and a format with no alpha drops it.
 */
AFAPI af_err af_save_image(const char *filename, af_array in);

/**
 * Saves u8, u16 or f32 samples as they are, if the extension's format can hold them.
 */
AFAPI af_err af_save_image_native(const char *filename, af_array in);

/**
 * `af_save_image` to memory. `ptr` gets a handle, to be ended with `af_delete_image_memory`. It is not FreeImage's
 * `FIMEMORY *`, and only such a handle can be loaded.
 */
AFAPI af_err af_save_image_memory(void **ptr, af_array in, af_image_format format);

/**
 * What `af_save_image_memory` saved, as f32 with its own channels.
 */
AFAPI af_err af_load_image_memory(af_array *out, const void *ptr);

/**
 * Frees what `af_save_image_memory` saved.
 */
AFAPI af_err af_delete_image_memory(void *ptr);

/**
 * Always true: the codecs are built in.
 */
AFAPI af_err af_is_image_io_available(bool *out);

/**
 * For each matrix, u32 counts in `nbins` even bins from `minval` to `maxval`. Values outside count in the nearest bin.
 */
AFAPI af_err af_histogram(af_array *out, af_array in, unsigned int nbins, double minval, double maxval);

/**
 * The greatest element under the positive elements of a 2-D mask. Nothing outside the image counts.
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

/**
 * A column, or else a row, for each `wx` x `wy` window. They lie `sx` and `sy` apart, within `px` and `py` zeros.
 */
AFAPI af_err af_unwrap(af_array *out, af_array in, dim_t wx, dim_t wy, dim_t sx, dim_t sy, dim_t px, dim_t py, bool is_column);

/**
 * Puts the windows of `af_unwrap` back into an `ox` x `oy` image. Where they overlap, they add up.
 */
AFAPI af_err af_wrap(af_array *out, af_array in, dim_t ox, dim_t oy, dim_t wx, dim_t wy, dim_t sx, dim_t sy, dim_t px, dim_t py, bool is_column);

/**
 * `af_wrap`, added onto the array that `out` holds unless that is NULL.
 */
AFAPI af_err af_wrap_v2(af_array *out, af_array in, dim_t ox, dim_t oy, dim_t wx, dim_t wy, dim_t sx, dim_t sy, dim_t px, dim_t py, bool is_column);

/**
 * Numbers the connected regions of a b8 matrix from 1, in the order of their first elements. The rest is 0.
 */
AFAPI af_err af_regions(af_array *out, af_array in, af_connectivity connectivity, af_dtype ty);

/**
 * `segmented_value` in the pixels that are connected to a seed and lie within `multiplier` deviations of a mean.
 *
 * The seeds are u32 columns of rows and of columns. The first mean is of the pixels within `radius` of them, and each
 * of `iter` more is of the region before. A seed outside the image is refused, and so is a negative `iter`.
 */
AFAPI af_err af_confidence_cc(af_array *out, af_array in, af_array seedx, af_array seedy, unsigned int radius, unsigned int multiplier, int iter, double segmented_value);

/**
 * Gaussian weights in f32 that add up to 1. A deviation of 0 stands for a quarter of the side.
 */
AFAPI af_err af_gaussian_kernel(af_array *out, int rows, int cols, double sigma_r, double sigma_c);

/**
 * The mean around each pixel, weighted by nearness in place and in value; in f32 or f64.
 *
 * Each channel is filtered apart, whatever the flag says. A deviation of zero leaves the input.
 */
AFAPI af_err af_bilateral(af_array *out, af_array in, float spatial_sigma, float chromatic_sigma, bool _is_color);

/**
 * The colour that each pixel has after up to `iter` moves to the mean of the similar pixels near it.
 */
AFAPI af_err af_mean_shift(af_array *out, af_array in, float spatial_sigma, float chromatic_sigma, unsigned int iter, bool is_color);

/**
 * Smooths where the gradient is small against `conductance` times its root mean square; in f32 or f64.
 *
 * The quadratic flux is 1 / (1 + x). A step takes 6 or 12 passes, which converge on updating the pixels in place,
 * column by column. The outer pixels stay as they are.
 */
AFAPI af_err af_anisotropic_diffusion(af_array *out, af_array in, float timestep, float conductance, unsigned int iterations, af_flux_function fftype, af_diffusion_eq diffusion_kind);

/**
 * The summed-area table: each pixel's sum with all those above it and to its left.
 */
AFAPI af_err af_sat(af_array *out, af_array in);

/**
 * Equalizes an image whose values number the bins of `hist`. The result runs from 0 to the last bin's number.
 */
AFAPI af_err af_hist_equal(af_array *out, af_array in, af_array hist);

/**
 * For each matrix, an f32 column of the moments that `moment` unites. M01 weights by the row, and M10 by the column.
 */
AFAPI af_err af_moments(af_array *out, af_array in, af_moment_type moment);

/**
 * `af_moments` of one matrix, on the host.
 *
 * # Safety
 * `out` is null or has room for each moment that is asked for.
 */
AFAPI af_err af_moments_all(double *out, af_array in, af_moment_type moment);

/**
 * Each matrix at another size. The first pixels coincide. `AF_INTERP_NEAREST` rounds from there, and a bilinear blend
 * of integers loses its fraction.
 */
AFAPI af_err af_resize(af_array *out, af_array in, dim_t odim0, dim_t odim1, af_interp_type method);

/**
 * Turns each matrix about its centre by `theta` radians. Unless `crop`, the result grows to hold it all. b8 gives u8.
 */
AFAPI af_err af_rotate(af_array *out, af_array in, float theta, bool crop, af_interp_type method);

/**
 * Each pixel comes from `trans0` rows and `trans1` columns further on. A size of 0 keeps the image's.
 */
AFAPI af_err af_translate(af_array *out, af_array in, float trans0, float trans1, dim_t odim0, dim_t odim1, af_interp_type method);

/**
 * Stretches each matrix. Where the factors or the size are 0, they follow from the other.
 */
AFAPI af_err af_scale(af_array *out, af_array in, float scale0, float scale1, dim_t odim0, dim_t odim1, af_interp_type method);

/**
 * Shears each matrix by two angles in radians. A size of 0 keeps the image's.
 */
AFAPI af_err af_skew(af_array *out, af_array in, float skew0, float skew1, dim_t odim0, dim_t odim1, af_interp_type method, bool inverse);

/**
 * Warps by f32 matrices of 3 x 2 (affine) or 3 x 3 (perspective), whose batches broadcast with the image's.
 *
 * A row of (row, column, 1) times the matrix is a place in the image if `inverse`, and otherwise one in the result.
 * What lies outside the image is 0. A size of 0 keeps the image's. The cosine methods ease on every backend.
 */
AFAPI af_err af_transform(af_array *out, af_array in, af_array transform, dim_t odim0, dim_t odim1, af_interp_type method, bool inverse);

/**
 * `af_transform`, into the array that `out` holds unless that is NULL. That array must have the result's shape and
 * type.
 */
AFAPI af_err af_transform_v2(af_array *out, af_array in, af_array transform, dim_t odim0, dim_t odim1, af_interp_type method, bool inverse);

/**
 * Where a 3 x 3 matrix takes (0, 0), (0, `d0`), (`d1`, `d0`) and (`d1`, 0), as the rows of a 4 x 2 matrix.
 */
AFAPI af_err af_transform_coordinates(af_array *out, af_array tf, float d0, float d1);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
