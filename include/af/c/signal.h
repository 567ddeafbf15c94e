/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The values of each column at the fractional rows `pos`, or `off_grid` outside it. `pos` is one column, or has one
 * for each column of `in`. A position that is NaN is outside. f16 is computed in f32.
 */
AFAPI af_err af_approx1(af_array *out, af_array in, af_array pos, af_interp_type method, float off_grid);

/**
 * `af_approx1` along `interp_dim`, whose samples lie at `idx_start`, `idx_start + idx_step` and so on.
 */
AFAPI af_err af_approx1_uniform(af_array *out, af_array in, af_array pos, int interp_dim, double idx_start, double idx_step, af_interp_type method, float off_grid);

/**
 * The values of each matrix at the fractional rows `pos0` and columns `pos1`, or `off_grid` outside it.
 */
AFAPI af_err af_approx2(af_array *out, af_array in, af_array pos0, af_array pos1, af_interp_type method, float off_grid);

/**
 * `af_approx2` along any two dimensions, each with the position of its first sample and the step between them. The two
 * dimensions must differ.
 */
AFAPI af_err af_approx2_uniform(af_array *out, af_array in, af_array pos0, int interp_dim0, double idx_start_dim0, double idx_step_dim0, af_array pos1, int interp_dim1, double idx_start_dim1, double idx_step_dim1, af_interp_type method, float off_grid);

/**
 * `af_approx1`, written into `*out` unless that is NULL.
 */
AFAPI af_err af_approx1_v2(af_array *out, af_array in, af_array pos, af_interp_type method, float off_grid);

/**
 * `af_approx1_uniform`, written into `*out` unless that is NULL.
 */
AFAPI af_err af_approx1_uniform_v2(af_array *out, af_array in, af_array pos, int interp_dim, double idx_start, double idx_step, af_interp_type method, float off_grid);

/**
 * `af_approx2`, written into `*out` unless that is NULL.
 */
AFAPI af_err af_approx2_v2(af_array *out, af_array in, af_array pos0, af_array pos1, af_interp_type method, float off_grid);

/**
 * `af_approx2_uniform`, written into `*out` unless that is NULL.
 */
AFAPI af_err af_approx2_uniform_v2(af_array *out, af_array in, af_array pos0, int interp_dim0, double idx_start_dim0, double idx_step_dim0, af_array pos1, int interp_dim1, double idx_start_dim1, double idx_step_dim1, af_interp_type method, float off_grid);

/**
 * Convolves along the first dimension. Signals and filters broadcast along the others.
 *
 * The result has the signal's shape, or with `AF_CONV_EXPAND` every place that the filter touches. A filter may have
 * any size. `AF_CONV_AUTO` chooses by the amount of work, and keeps to direct sums where transforms would spread a NaN
 * or a spike. Integers are rounded and saturated, and a b8 signal gives counts in a b8 array.
 */
AFAPI af_err af_convolve1(af_array *out, af_array signal, af_array filter, af_conv_mode mode, af_conv_domain domain);

/**
 * Convolves along the first two dimensions. Signals and filters broadcast along the others. The rest is as in
 * `af_convolve1`.
 */
AFAPI af_err af_convolve2(af_array *out, af_array signal, af_array filter, af_conv_mode mode, af_conv_domain domain);

/**
 * Convolves along the first three dimensions. Signals and filters broadcast along the others. The rest is as in
 * `af_convolve1`.
 */
AFAPI af_err af_convolve3(af_array *out, af_array signal, af_array filter, af_conv_mode mode, af_conv_domain domain);

/**
 * Convolves the columns with one vector and the rows with another. It converts to an integer signal's type once, at
 * the end.
 */
AFAPI af_err af_convolve2_sep(af_array *out, af_array col_filter, af_array row_filter, af_array signal, af_conv_mode mode);

/**
 * Filters each column of `x` with the finite impulse response `b`.
 */
AFAPI af_err af_fir(af_array *y, af_array b, af_array x);

/**
 * The same as `af_medfilt2`.
 */
AFAPI af_err af_medfilt(af_array *out, af_array in, dim_t wind_length, dim_t wind_width, af_border_type edge_pad);

/**
 * The median of a window around each element of each column. `AF_PAD_SYM` does not repeat the edge. It keeps
 * reflecting in a window wider than the array, up to 2^24 elements. The median of a window with NaN is unspecified.
 */
AFAPI af_err af_medfilt1(af_array *out, af_array in, dim_t wind_width, af_border_type edge_pad);

/**
 * The median of a square around each element. `AF_PAD_SYM` does not repeat the edge.
 */
AFAPI af_err af_medfilt2(af_array *out, af_array in, dim_t wind_length, dim_t wind_width, af_border_type edge_pad);

/**
 * A layer of a neural network: signals of rows, columns, channels and images, and filters of rows, columns, channels
 * and filters, give rows, columns, filters and images.
 *
 * A negative padding is refused, and so is a filter that does not fit.
 */
AFAPI af_err af_convolve2_nn(af_array *out, af_array signal, af_array filter, unsigned int stride_dims, const dim_t *strides, unsigned int padding_dims, const dim_t *paddings, unsigned int dilation_dims, const dim_t *dilations);

/**
 * The Fourier transform of each column, times `norm_factor`.
 *
 * If `odim0` is positive, columns are first cut or padded with zeros to that length. The result is c64 for f64 and
 * c64, and otherwise c32.
 */
AFAPI af_err af_fft(af_array *out, af_array in, double norm_factor, dim_t odim0);

/**
 * The inverse of `af_fft`, times `norm_factor`. It does not itself divide by the number of elements.
 */
AFAPI af_err af_ifft(af_array *out, af_array in, double norm_factor, dim_t odim0);

/**
 * `af_fft` of a complex array, in its own memory.
 */
AFAPI af_err af_fft_inplace(af_array in, double norm_factor);

/**
 * `af_ifft` of a complex array, in its own memory.
 */
AFAPI af_err af_ifft_inplace(af_array in, double norm_factor);

/**
 * The first `n / 2 + 1` rows of `af_fft` of a real array with `n` rows; the others mirror them.
 *
 * If `pad0` is positive, columns are first cut or padded with zeros to that length.
 */
AFAPI af_err af_fft_r2c(af_array *out, af_array in, double norm_factor, dim_t pad0);

/**
 * The inverse of `af_fft_r2c`, times `norm_factor`. `is_odd` tells whether the result has an odd number of rows. The
 * part of the input that the spectrum of a real array cannot have is ignored.
 */
AFAPI af_err af_fft_c2r(af_array *out, af_array in, double norm_factor, bool is_odd);

/**
 * The Fourier transform of each matrix, times `norm_factor`.
 *
 * The input is first cut, or padded with zeros, to each `odim` that is positive.
 */
AFAPI af_err af_fft2(af_array *out, af_array in, double norm_factor, dim_t odim0, dim_t odim1);

/**
 * The inverse of `af_fft2`, times `norm_factor`. It does not itself divide by the number of elements.
 */
AFAPI af_err af_ifft2(af_array *out, af_array in, double norm_factor, dim_t odim0, dim_t odim1);

/**
 * `af_fft2` of a complex array, in its own memory.
 */
AFAPI af_err af_fft2_inplace(af_array in, double norm_factor);

/**
 * `af_ifft2` of a complex array, in its own memory.
 */
AFAPI af_err af_ifft2_inplace(af_array in, double norm_factor);

/**
 * The first `n / 2 + 1` rows of `af_fft2` of a real array with `n` rows; the others mirror them.
 *
 * If every `pad` is positive, the input is first cut or padded with zeros to those extents.
 */
AFAPI af_err af_fft2_r2c(af_array *out, af_array in, double norm_factor, dim_t pad0, dim_t pad1);

/**
 * The inverse of `af_fft2_r2c`, times `norm_factor`. `is_odd` tells whether the result has an odd number of rows.
 */
AFAPI af_err af_fft2_c2r(af_array *out, af_array in, double norm_factor, bool is_odd);

/**
 * The Fourier transform of each volume, times `norm_factor`.
 *
 * The input is first cut, or padded with zeros, to each `odim` that is positive.
 */
AFAPI af_err af_fft3(af_array *out, af_array in, double norm_factor, dim_t odim0, dim_t odim1, dim_t odim2);

/**
 * The inverse of `af_fft3`, times `norm_factor`. It does not itself divide by the number of elements.
 */
AFAPI af_err af_ifft3(af_array *out, af_array in, double norm_factor, dim_t odim0, dim_t odim1, dim_t odim2);

/**
 * `af_fft3` of a complex array, in its own memory.
 */
AFAPI af_err af_fft3_inplace(af_array in, double norm_factor);

/**
 * `af_ifft3` of a complex array, in its own memory.
 */
AFAPI af_err af_ifft3_inplace(af_array in, double norm_factor);

/**
 * The first `n / 2 + 1` rows of `af_fft3` of a real array with `n` rows; the others mirror them.
 *
 * If every `pad` is positive, the input is first cut or padded with zeros to those extents.
 */
AFAPI af_err af_fft3_r2c(af_array *out, af_array in, double norm_factor, dim_t pad0, dim_t pad1, dim_t pad2);

/**
 * The inverse of `af_fft3_r2c`, times `norm_factor`. `is_odd` tells whether the result has an odd number of rows.
 */
AFAPI af_err af_fft3_c2r(af_array *out, af_array in, double norm_factor, bool is_odd);

/**
 * `af_convolve1` by Fourier transforms, whose time does not grow with the filter. The result has the signal's type.
 * Integers are rounded to the nearest, and all but bytes are computed in f64 where the device has it.
 */
AFAPI af_err af_fft_convolve1(af_array *out, af_array signal, af_array filter, af_conv_mode mode);

/**
 * `af_convolve2` by Fourier transforms, whose time does not grow with the filter. The result has the signal's type.
 */
AFAPI af_err af_fft_convolve2(af_array *out, af_array signal, af_array filter, af_conv_mode mode);

/**
 * `af_convolve3` by Fourier transforms, whose time does not grow with the filter. The result has the signal's type.
 */
AFAPI af_err af_fft_convolve3(af_array *out, af_array signal, af_array filter, af_conv_mode mode);

/**
 * Sets how many of the most recent plans for transforms each device keeps. The default is 16.
 */
AFAPI af_err af_set_fft_plan_cache_size(size_t cache_size);

/**
 * Filters each column of `x`, with the feedforward coefficients `b` and the feedback coefficients `a`.
 *
 * The coefficients are one column each, or have one for each column of the result.
 */
AFAPI af_err af_iir(af_array *y, af_array b, af_array a, af_array x);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
