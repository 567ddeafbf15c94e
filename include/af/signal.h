/* Fourier transforms, convolution, filters and interpolation. */
#pragma once

#include <af/defines.h>

#include <af/c/signal.h>

#ifdef __cplusplus
#include <af/dim4.hpp>

namespace af {

// Interpolation. Positions outside the samples give `off_grid`.

AFAPI array approx1(const array &in, const array &pos, interpType method = AF_INTERP_LINEAR, float off_grid = 0.0f);
AFAPI array approx1(const array &in, const array &pos, int interp_dim, double idx_start, double idx_step,
                    interpType method = AF_INTERP_LINEAR, float off_grid = 0.0f);
AFAPI array approx2(const array &in, const array &pos0, const array &pos1, interpType method = AF_INTERP_LINEAR,
                    float off_grid = 0.0f);
AFAPI array approx2(const array &in, const array &pos0, int interp_dim0, double idx_start_dim0, double idx_step_dim0,
                    const array &pos1, int interp_dim1, double idx_start_dim1, double idx_step_dim1,
                    interpType method = AF_INTERP_LINEAR, float off_grid = 0.0f);

// Fourier transforms. If every `odim` is positive, the input is first cut or padded with zeros to those extents.

AFAPI array fft(const array &in, dim_t odim0 = 0);
AFAPI array fft2(const array &in, dim_t odim0 = 0, dim_t odim1 = 0);
AFAPI array fft3(const array &in, dim_t odim0 = 0, dim_t odim1 = 0, dim_t odim2 = 0);
/** These divide by the number of elements in a transform. */
AFAPI array ifft(const array &in, dim_t odim0 = 0);
AFAPI array ifft2(const array &in, dim_t odim0 = 0, dim_t odim1 = 0);
AFAPI array ifft3(const array &in, dim_t odim0 = 0, dim_t odim1 = 0, dim_t odim2 = 0);

/** These multiply by `norm_factor` alone. */
AFAPI array fftNorm(const array &in, double norm_factor, dim_t odim0 = 0);
AFAPI array fft2Norm(const array &in, double norm_factor, dim_t odim0 = 0, dim_t odim1 = 0);
AFAPI array fft3Norm(const array &in, double norm_factor, dim_t odim0 = 0, dim_t odim1 = 0, dim_t odim2 = 0);
AFAPI array ifftNorm(const array &in, double norm_factor, dim_t odim0 = 0);
AFAPI array ifft2Norm(const array &in, double norm_factor, dim_t odim0 = 0, dim_t odim1 = 0);
AFAPI array ifft3Norm(const array &in, double norm_factor, dim_t odim0 = 0, dim_t odim1 = 0, dim_t odim2 = 0);

AFAPI void fftInPlace(array &in, double norm_factor = 1.0);
AFAPI void fft2InPlace(array &in, double norm_factor = 1.0);
AFAPI void fft3InPlace(array &in, double norm_factor = 1.0);
/** These divide by the number of elements in a transform, and multiply by `norm_factor` too. */
AFAPI void ifftInPlace(array &in, double norm_factor = 1.0);
AFAPI void ifft2InPlace(array &in, double norm_factor = 1.0);
AFAPI void ifft3InPlace(array &in, double norm_factor = 1.0);

/** Over as many dimensions as `in` has, up to three. Neither direction scales unless it is asked to. */
AFAPI array dft(const array &in);
AFAPI array dft(const array &in, dim4 outDims);
AFAPI array dft(const array &in, double norm_factor, dim4 outDims);
AFAPI array idft(const array &in);
AFAPI array idft(const array &in, dim4 outDims);
AFAPI array idft(const array &in, double norm_factor, dim4 outDims);

/** The first half of the spectrum of a real array, over 1, 2 or 3 dimensions. A `norm_factor` of 0 stands for 1. */
template <int rank> array fftR2C(const array &in, const dim4 &dims, double norm_factor = 1.0);
template <int rank> array fftR2C(const array &in, double norm_factor = 1.0);
/** Its inverse. A `norm_factor` of 0 divides by the number of elements in a transform. */
template <int rank> array fftC2R(const array &in, bool is_odd = false, double norm_factor = 1.0);

AFAPI void setFFTPlanCacheSize(size_t cacheSize);

// Convolution. Without a number in its name, it runs over the dimensions that both arrays have, up to three.

AFAPI array convolve(const array &signal, const array &filter, convMode mode = AF_CONV_DEFAULT,
                     convDomain domain = AF_CONV_AUTO);
AFAPI array convolve1(const array &signal, const array &filter, convMode mode = AF_CONV_DEFAULT,
                      convDomain domain = AF_CONV_AUTO);
AFAPI array convolve2(const array &signal, const array &filter, convMode mode = AF_CONV_DEFAULT,
                      convDomain domain = AF_CONV_AUTO);
AFAPI array convolve3(const array &signal, const array &filter, convMode mode = AF_CONV_DEFAULT,
                      convDomain domain = AF_CONV_AUTO);
/** With the outer product of two vectors. */
AFAPI array convolve(const array &col_filter, const array &row_filter, const array &signal,
                     convMode mode = AF_CONV_DEFAULT);
/** A neural network's convolution layer. */
AFAPI array convolve2NN(const array &signal, const array &filter, dim4 stride, dim4 padding, dim4 dilation);

/** `convolve` by Fourier transforms, whose time does not grow with the filter. */
AFAPI array fftConvolve(const array &signal, const array &filter, convMode mode = AF_CONV_DEFAULT);

AFAPI array fftConvolve1(const array &signal, const array &filter, convMode mode = AF_CONV_DEFAULT);
AFAPI array fftConvolve2(const array &signal, const array &filter, convMode mode = AF_CONV_DEFAULT);
AFAPI array fftConvolve3(const array &signal, const array &filter, convMode mode = AF_CONV_DEFAULT);

// Filters. `b` feeds the input forward, and `a` feeds the output back.

AFAPI array fir(const array &b, const array &x);
AFAPI array iir(const array &b, const array &a, const array &x);

AFAPI array medfilt(const array &in, dim_t wind_length = 3, dim_t wind_width = 3, borderType edge_pad = AF_PAD_ZERO);
AFAPI array medfilt1(const array &in, dim_t wind_width = 3, borderType edge_pad = AF_PAD_ZERO);
AFAPI array medfilt2(const array &in, dim_t wind_length = 3, dim_t wind_width = 3, borderType edge_pad = AF_PAD_ZERO);

}  // namespace af
#endif
