#include <af/compatible.h>
#include <af/signal.h>

#include <algorithm>

#include "call.hpp"

namespace af {

array approx1(const array &in, const array &pos, interpType method, float off_grid) {
    return make(af_approx1, in, pos, method, off_grid);
}

array approx1(const array &in, const array &pos, int dim, double start, double step, interpType method,
              float off_grid) {
    return make(af_approx1_uniform, in, pos, dim, start, step, method, off_grid);
}

array approx2(const array &in, const array &pos0, const array &pos1, interpType method, float off_grid) {
    return make(af_approx2, in, pos0, pos1, method, off_grid);
}

array approx2(const array &in, const array &pos0, int dim0, double start0, double step0, const array &pos1, int dim1,
              double start1, double step1, interpType method, float off_grid) {
    return make(af_approx2_uniform, in, pos0, dim0, start0, step0, pos1, dim1, start1, step1, method, off_grid);
}

/// One over the elements in a transform, whose extents are `sizes` where positive, and else those of `in`.
static double inverseCount(const array &in, std::initializer_list<dim_t> sizes) {
    double count = 1;
    for (unsigned d = 0; d < sizes.size(); d++) count *= sizes.begin()[d] > 0 ? sizes.begin()[d] : in.dims(d);
    return 1 / count;
}

array fftNorm(const array &in, double norm, dim_t d0) { return make(af_fft, in, norm, d0); }
array fft2Norm(const array &in, double norm, dim_t d0, dim_t d1) { return make(af_fft2, in, norm, d0, d1); }
array ifftNorm(const array &in, double norm, dim_t d0) { return make(af_ifft, in, norm, d0); }
array ifft2Norm(const array &in, double norm, dim_t d0, dim_t d1) { return make(af_ifft2, in, norm, d0, d1); }

array fft3Norm(const array &in, double norm, dim_t d0, dim_t d1, dim_t d2) {
    return make(af_fft3, in, norm, d0, d1, d2);
}

array ifft3Norm(const array &in, double norm, dim_t d0, dim_t d1, dim_t d2) {
    return make(af_ifft3, in, norm, d0, d1, d2);
}

array fft(const array &in, dim_t d0) { return fftNorm(in, 1, d0); }
array fft2(const array &in, dim_t d0, dim_t d1) { return fft2Norm(in, 1, d0, d1); }
array fft3(const array &in, dim_t d0, dim_t d1, dim_t d2) { return fft3Norm(in, 1, d0, d1, d2); }
array ifft(const array &in, dim_t d0) { return ifftNorm(in, inverseCount(in, {d0}), d0); }
array ifft2(const array &in, dim_t d0, dim_t d1) { return ifft2Norm(in, inverseCount(in, {d0, d1}), d0, d1); }

array ifft3(const array &in, dim_t d0, dim_t d1, dim_t d2) {
    return ifft3Norm(in, inverseCount(in, {d0, d1, d2}), d0, d1, d2);
}

void fftInPlace(array &in, double norm) { call(af_fft_inplace, in, norm); }
void fft2InPlace(array &in, double norm) { call(af_fft2_inplace, in, norm); }
void fft3InPlace(array &in, double norm) { call(af_fft3_inplace, in, norm); }
void ifftInPlace(array &in, double norm) { call(af_ifft_inplace, in, norm * inverseCount(in, {0})); }
void ifft2InPlace(array &in, double norm) { call(af_ifft2_inplace, in, norm * inverseCount(in, {0, 0})); }
void ifft3InPlace(array &in, double norm) { call(af_ifft3_inplace, in, norm * inverseCount(in, {0, 0, 0})); }

static array overEveryDim(bool inverse, const array &in, double norm, const dim4 &sizes) {
    switch (in.numdims()) {
    case 1: return make(inverse ? af_ifft : af_fft, in, norm, sizes[0]);
    case 2: return make(inverse ? af_ifft2 : af_fft2, in, norm, sizes[0], sizes[1]);
    case 3: return make(inverse ? af_ifft3 : af_fft3, in, norm, sizes[0], sizes[1], sizes[2]);
    default: refuse(AF_ERR_NOT_SUPPORTED, "in has %u dimensions, but a transform takes 1, 2 or 3", in.numdims());
    }
}

array dft(const array &in, double norm, dim4 sizes) { return overEveryDim(false, in, norm, sizes); }
array dft(const array &in, dim4 sizes) { return dft(in, 1, sizes); }
array dft(const array &in) { return dft(in, 1, in.dims()); }
array idft(const array &in, double norm, dim4 sizes) { return overEveryDim(true, in, norm, sizes); }
array idft(const array &in, dim4 sizes) { return idft(in, 1, sizes); }
array idft(const array &in) { return idft(in, 1, in.dims()); }

template <int rank> array fftR2C(const array &in, const dim4 &dims, double norm) {
    if (norm == 0) norm = 1;
    if (rank == 1) return make(af_fft_r2c, in, norm, dims[0]);
    if (rank == 2) return make(af_fft2_r2c, in, norm, dims[0], dims[1]);
    return make(af_fft3_r2c, in, norm, dims[0], dims[1], dims[2]);
}

template <int rank> array fftR2C(const array &in, double norm) { return fftR2C<rank>(in, in.dims(), norm); }

template <int rank> array fftC2R(const array &in, bool is_odd, double norm) {
    if (norm == 0) {
        double count = 2 * (in.dims(0) - 1) + is_odd;
        for (int d = 1; d < rank; d++) count *= in.dims(d);
        norm = 1 / count;
    }
    return make(rank == 1 ? af_fft_c2r : rank == 2 ? af_fft2_c2r : af_fft3_c2r, in, norm, is_odd);
}

#define EXPORT(RANK) \
    template AFAPI array fftR2C<RANK>(const array &, const dim4 &, double); \
    template AFAPI array fftR2C<RANK>(const array &, double); \
    template AFAPI array fftC2R<RANK>(const array &, bool, double);
EXPORT(1)
EXPORT(2)
EXPORT(3)

void setFFTPlanCacheSize(size_t cacheSize) { call(af_set_fft_plan_cache_size, cacheSize); }

/// The one of three functions that runs over the dimensions that both arrays have.
template <class Function>
static Function forRank(const array &signal, const array &filter, Function one, Function two, Function three) {
    const unsigned rank = std::min(signal.numdims(), filter.numdims());
    return rank == 1 ? one : rank == 2 ? two : three;
}

array convolve(const array &signal, const array &filter, convMode mode, convDomain domain) {
    return make(forRank(signal, filter, af_convolve1, af_convolve2, af_convolve3), signal, filter, mode, domain);
}

array convolve1(const array &signal, const array &filter, convMode mode, convDomain domain) {
    return make(af_convolve1, signal, filter, mode, domain);
}

array convolve2(const array &signal, const array &filter, convMode mode, convDomain domain) {
    return make(af_convolve2, signal, filter, mode, domain);
}

array convolve3(const array &signal, const array &filter, convMode mode, convDomain domain) {
    return make(af_convolve3, signal, filter, mode, domain);
}

array convolve(const array &col_filter, const array &row_filter, const array &signal, convMode mode) {
    return make(af_convolve2_sep, col_filter, row_filter, signal, mode);
}

array convolve2NN(const array &signal, const array &filter, dim4 stride, dim4 padding, dim4 dilation) {
    return make(af_convolve2_nn, signal, filter, 2, stride.get(), 2, padding.get(), 2, dilation.get());
}

array filter(const array &image, const array &kernel) { return convolve(image, kernel); }

array fftConvolve(const array &signal, const array &filter, convMode mode) {
    return make(forRank(signal, filter, af_fft_convolve1, af_fft_convolve2, af_fft_convolve3), signal, filter, mode);
}

array fftConvolve1(const array &signal, const array &filter, convMode mode) {
    return make(af_fft_convolve1, signal, filter, mode);
}

array fftConvolve2(const array &signal, const array &filter, convMode mode) {
    return make(af_fft_convolve2, signal, filter, mode);
}

array fftConvolve3(const array &signal, const array &filter, convMode mode) {
    return make(af_fft_convolve3, signal, filter, mode);
}

array fir(const array &b, const array &x) { return make(af_fir, b, x); }
array iir(const array &b, const array &a, const array &x) { return make(af_iir, b, a, x); }

array medfilt(const array &in, dim_t length, dim_t width, borderType edge) {
    return make(af_medfilt, in, length, width, edge);
}

array medfilt1(const array &in, dim_t width, borderType edge) { return make(af_medfilt1, in, width, edge); }

array medfilt2(const array &in, dim_t length, dim_t width, borderType edge) {
    return make(af_medfilt2, in, length, width, edge);
}

}  // namespace af
