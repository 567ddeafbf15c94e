#include <af/algorithm.h>
#include <af/arith.h>
#include <af/compatible.h>
#include <af/image.h>

#include "call.hpp"

namespace af {

array histogram(const array &in, unsigned nbins, double minval, double maxval) {
    return make(af_histogram, in, nbins, minval, maxval);
}

array histogram(const array &in, unsigned nbins) {
    return in.isempty() ? in : histogram(in, nbins, min<double>(in), max<double>(in));
}

array dilate(const array &in, const array &mask) { return make(af_dilate, in, mask); }
array erode(const array &in, const array &mask) { return make(af_erode, in, mask); }
array dilate3(const array &in, const array &mask) { return make(af_dilate3, in, mask); }
array erode3(const array &in, const array &mask) { return make(af_erode3, in, mask); }

array maxfilt(const array &in, dim_t wind_length, dim_t wind_width, borderType edge_pad) {
    return make(af_maxfilt, in, wind_length, wind_width, edge_pad);
}

array minfilt(const array &in, dim_t wind_length, dim_t wind_width, borderType edge_pad) {
    return make(af_minfilt, in, wind_length, wind_width, edge_pad);
}

array rgb2gray(const array &in, float rPercent, float gPercent, float bPercent) {
    return make(af_rgb2gray, in, rPercent, gPercent, bPercent);
}

array gray2rgb(const array &in, float rFactor, float gFactor, float bFactor) {
    return make(af_gray2rgb, in, rFactor, gFactor, bFactor);
}

array rgb2hsv(const array &in) { return make(af_rgb2hsv, in); }
array hsv2rgb(const array &in) { return make(af_hsv2rgb, in); }
array rgb2ycbcr(const array &in, YCCStd standard) { return make(af_rgb2ycbcr, in, standard); }
array ycbcr2rgb(const array &in, YCCStd standard) { return make(af_ycbcr2rgb, in, standard); }
array colorSpace(const array &image, CSpace to, CSpace from) { return make(af_color_space, image, to, from); }

array resize(const array &in, dim_t odim0, dim_t odim1, interpType method) {
    return make(af_resize, in, odim0, odim1, method);
}

array resize(float scale0, float scale1, const array &in, interpType method) {
    return resize(in, dim_t(in.dims(0) * scale0), dim_t(in.dims(1) * scale1), method);
}

array resize(float scale, const array &in, interpType method) { return resize(scale, scale, in, method); }

array rotate(const array &in, float theta, bool crop, interpType method) {
    return make(af_rotate, in, theta, crop, method);
}

array translate(const array &in, float trans0, float trans1, dim_t odim0, dim_t odim1, interpType method) {
    return make(af_translate, in, trans0, trans1, odim0, odim1, method);
}

array scale(const array &in, float scale0, float scale1, dim_t odim0, dim_t odim1, interpType method) {
    return make(af_scale, in, scale0, scale1, odim0, odim1, method);
}

array skew(const array &in, float skew0, float skew1, dim_t odim0, dim_t odim1, bool inverse, interpType method) {
    return make(af_skew, in, skew0, skew1, odim0, odim1, method, inverse);
}

array transform(const array &in, const array &transform, dim_t odim0, dim_t odim1, interpType method, bool inverse) {
    return make(af_transform, in, transform, odim0, odim1, method, inverse);
}

array transformCoordinates(const array &tf, float d0, float d1) { return make(af_transform_coordinates, tf, d0, d1); }

array gaussianKernel(int rows, int cols, double sig_r, double sig_c) {
    return make(af_gaussian_kernel, rows, cols, sig_r, sig_c);
}

array bilateral(const array &in, float spatial_sigma, float chromatic_sigma, bool is_color) {
    return make(af_bilateral, in, spatial_sigma, chromatic_sigma, is_color);
}

array meanShift(const array &in, float spatial_sigma, float chromatic_sigma, unsigned iter, bool is_color) {
    return make(af_mean_shift, in, spatial_sigma, chromatic_sigma, iter, is_color);
}

array anisotropicDiffusion(const array &in, float timestep, float conductance, unsigned iterations, fluxFunction fftype,
                           diffusionEq diffusionKind) {
    return make(af_anisotropic_diffusion, in, timestep, conductance, iterations, fftype, diffusionKind);
}

array iterativeDeconv(const array &in, const array &ker, unsigned iterations, float relaxFactor,
                      iterativeDeconvAlgo algo) {
    return make(af_iterative_deconv, in, ker, iterations, relaxFactor, algo);
}

array inverseDeconv(const array &in, const array &psf, float gamma, inverseDeconvAlgo algo) {
    return make(af_inverse_deconv, in, psf, gamma, algo);
}

void grad(array &dx, array &dy, const array &in) { call(af_gradient, Into<array>(dx), Into<array>(dy), in); }

void sobel(array &dx, array &dy, const array &img, unsigned ker_size) {
    call(af_sobel_operator, Into<array>(dx), Into<array>(dy), img, ker_size);
}

array sobel(const array &img, unsigned ker_size, bool isFast) {
    array dx, dy;
    sobel(dx, dy, img, ker_size);
    return isFast ? abs(dx) + abs(dy) : sqrt(dx * dx + dy * dy);
}

array canny(const array &in, cannyThreshold thresholdType, float lowThresholdRatio, float highThresholdRatio,
            unsigned sobelWindow, bool isFast) {
    return make(af_canny, in, thresholdType, lowThresholdRatio, highThresholdRatio, sobelWindow, isFast);
}

array regions(const array &in, af::connectivity connectivity, dtype type) {
    return make(af_regions, in, connectivity, type);
}

array confidenceCC(const array &in, const array &seedx, const array &seedy, unsigned radius, unsigned multiplier,
                   int iter, double segmentedValue) {
    return make(af_confidence_cc, in, seedx, seedy, radius, multiplier, iter, segmentedValue);
}

array confidenceCC(const array &in, const array &seeds, unsigned radius, unsigned multiplier, int iter,
                   double segmentedValue) {
    return confidenceCC(in, seeds.col(0), seeds.col(1), radius, multiplier, iter, segmentedValue);
}

array confidenceCC(const array &in, size_t num_seeds, const unsigned *seedx, const unsigned *seedy, unsigned radius,
                   unsigned multiplier, int iter, double segmentedValue) {
    const dim4 column(num_seeds);
    return confidenceCC(in, array(column, seedx), array(column, seedy), radius, multiplier, iter, segmentedValue);
}

array unwrap(const array &in, dim_t wx, dim_t wy, dim_t sx, dim_t sy, dim_t px, dim_t py, bool is_column) {
    return make(af_unwrap, in, wx, wy, sx, sy, px, py, is_column);
}

array wrap(const array &in, dim_t ox, dim_t oy, dim_t wx, dim_t wy, dim_t sx, dim_t sy, dim_t px, dim_t py,
           bool is_column) {
    return make(af_wrap, in, ox, oy, wx, wy, sx, sy, px, py, is_column);
}

array histEqual(const array &in, const array &hist) { return make(af_hist_equal, in, hist); }
array sat(const array &in) { return make(af_sat, in); }
array moments(const array &in, momentType moment) { return make(af_moments, in, moment); }
void moments(double *out, const array &in, momentType moment) { call(af_moments_all, out, in, moment); }

array colorspace(const array &image, CSpace to, CSpace from) { return colorSpace(image, to, from); }

array gaussiankernel(int rows, int cols, double sig_r, double sig_c) {
    return gaussianKernel(rows, cols, sig_r, sig_c);
}

array histequal(const array &in, const array &hist) { return histEqual(in, hist); }

}  // namespace af
