/* Images. */
#pragma once

#include <af/defines.h>

#include <af/c/image.h>

#ifdef __cplusplus
namespace af {

/** An image file as f32: gray, or RGB and alpha if it has any. */
AFAPI array loadImage(const char *filename, bool is_color = false);
/** Eight bits a channel, in the extension's format. */
AFAPI void saveImage(const char *filename, const array &in);
/** The same with the file's own type and channels. */
AFAPI array loadImageNative(const char *filename);
AFAPI void saveImageNative(const char *filename, const array &in);
/** The same in memory, behind a handle that `deleteImageMem` ends. */
AFAPI void *saveImageMem(const array &in, imageFormat format = AF_FIF_PNG);
AFAPI array loadImageMem(const void *ptr);
AFAPI void deleteImageMem(void *ptr);

AFAPI bool isImageIOAvailable();

/** Colour spaces, whose channels lie along the third dimension. Hues are in turns, and YCbCr has studio swing. */
AFAPI array rgb2gray(const array &in, float rPercent = 0.2126f, float gPercent = 0.7152f, float bPercent = 0.0722f);
AFAPI array gray2rgb(const array &in, float rFactor = 1.0, float gFactor = 1.0, float bFactor = 1.0);
AFAPI array rgb2hsv(const array &in);
AFAPI array hsv2rgb(const array &in);
AFAPI array rgb2ycbcr(const array &in, YCCStd standard = AF_YCC_601);
AFAPI array ycbcr2rgb(const array &in, YCCStd standard = AF_YCC_601);
AFAPI array colorSpace(const array &image, CSpace to, CSpace from);

/** To a size, or by factors. */
AFAPI array resize(const array &in, dim_t odim0, dim_t odim1, interpType method = AF_INTERP_NEAREST);
AFAPI array resize(float scale0, float scale1, const array &in, interpType method = AF_INTERP_NEAREST);
AFAPI array resize(float scale, const array &in, interpType method = AF_INTERP_NEAREST);
/** About the centre, by `theta` radians. Unless `crop`, the result grows to hold it all. */
AFAPI array rotate(const array &in, float theta, bool crop = true, interpType method = AF_INTERP_NEAREST);
/** Affine maps. What lies outside the image is 0, and a size of 0 follows from the image's. */
AFAPI array translate(const array &in, float trans0, float trans1, dim_t odim0 = 0, dim_t odim1 = 0,
                      interpType method = AF_INTERP_NEAREST);
AFAPI array scale(const array &in, float scale0, float scale1, dim_t odim0 = 0, dim_t odim1 = 0,
                  interpType method = AF_INTERP_NEAREST);
AFAPI array skew(const array &in, float skew0, float skew1, dim_t odim0 = 0, dim_t odim1 = 0, bool inverse = true,
                 interpType method = AF_INTERP_NEAREST);
/** By matrices of 3 x 2 or 3 x 3, which map the result to the image if `inverse`, and otherwise the other way. */
AFAPI array transform(const array &in, const array &transform, dim_t odim0 = 0, dim_t odim1 = 0,
                      interpType method = AF_INTERP_NEAREST, bool inverse = true);
/** Where a 3 x 3 matrix takes the corners of a rectangle. */
AFAPI array transformCoordinates(const array &tf, float d0, float d1);

/** Weights that add up to 1. A deviation of 0 stands for a quarter of the side. */
AFAPI array gaussianKernel(int rows, int cols, double sig_r = 0, double sig_c = 0);
/** Smoothing that keeps edges. */
AFAPI array bilateral(const array &in, float spatial_sigma, float chromatic_sigma, bool is_color = false);
AFAPI array meanShift(const array &in, float spatial_sigma, float chromatic_sigma, unsigned iter,
                      bool is_color = false);
AFAPI array anisotropicDiffusion(const array &in, float timestep, float conductance, unsigned iterations,
                                 fluxFunction fftype = AF_FLUX_EXPONENTIAL,
                                 diffusionEq diffusionKind = AF_DIFFUSION_GRAD);
/** Undoing a known blur. Only Richardson and Lucy's result is normalized. */
AFAPI array iterativeDeconv(const array &in, const array &ker, unsigned iterations, float relaxFactor,
                            iterativeDeconvAlgo algo);
AFAPI array inverseDeconv(const array &in, const array &psf, float gamma, inverseDeconvAlgo algo);

/** Derivatives down the columns and along the rows: central differences, and Sobel's. */
AFAPI void grad(array &dx, array &dy, const array &in);
AFAPI void sobel(array &dx, array &dy, const array &img, unsigned ker_size = 3);
/** The length of Sobel's gradient, or if `isFast` its 1-norm. */
AFAPI array sobel(const array &img, unsigned ker_size = 3, bool isFast = false);
/** Thin edges that pass the low threshold, and are connected to one that passes the high. */
AFAPI array canny(const array &in, cannyThreshold thresholdType, float lowThresholdRatio, float highThresholdRatio,
                  unsigned sobelWindow = 3, bool isFast = false);

/** Numbers the connected regions of a b8 matrix from 1. */
AFAPI array regions(const array &in, af::connectivity connectivity = AF_CONNECTIVITY_4, dtype type = f32);
/** Grows a region of similar pixels from seeds: their rows and columns as u32, or as the two columns of a matrix. */
AFAPI array confidenceCC(const array &in, const array &seedx, const array &seedy, unsigned radius, unsigned multiplier,
                         int iter, double segmentedValue);
AFAPI array confidenceCC(const array &in, const array &seeds, unsigned radius, unsigned multiplier, int iter,
                         double segmentedValue);
AFAPI array confidenceCC(const array &in, size_t num_seeds, const unsigned *seedx, const unsigned *seedy,
                         unsigned radius, unsigned multiplier, int iter, double segmentedValue);

/** A column, or else a row, for each window; and the sum of such windows in their places. */
AFAPI array unwrap(const array &in, dim_t wx, dim_t wy, dim_t sx, dim_t sy, dim_t px = 0, dim_t py = 0,
                   bool is_column = true);
AFAPI array wrap(const array &in, dim_t ox, dim_t oy, dim_t wx, dim_t wy, dim_t sx, dim_t sy, dim_t px = 0,
                 dim_t py = 0, bool is_column = true);

/** Equalizes an image whose values number the bins of `hist`. */
AFAPI array histEqual(const array &in, const array &hist);
/** The summed-area table. */
AFAPI array sat(const array &in);
/** The chosen moments of each matrix, or of one on the host. */
AFAPI array moments(const array &in, momentType moment = AF_MOMENT_FIRST_ORDER);
AFAPI void moments(double *out, const array &in, momentType moment = AF_MOMENT_FIRST_ORDER);

/** Counts in equal bins; by default, from the least value to the greatest. */
AFAPI array histogram(const array &in, unsigned nbins);
AFAPI array histogram(const array &in, unsigned nbins, double minval, double maxval);

/** The greatest or least element under the positive elements of a mask. */
AFAPI array dilate(const array &in, const array &mask);
AFAPI array erode(const array &in, const array &mask);
AFAPI array dilate3(const array &in, const array &mask);
AFAPI array erode3(const array &in, const array &mask);
/** The same in a square. */
AFAPI array maxfilt(const array &in, dim_t wind_length = 3, dim_t wind_width = 3, borderType edge_pad = AF_PAD_ZERO);
AFAPI array minfilt(const array &in, dim_t wind_length = 3, dim_t wind_width = 3, borderType edge_pad = AF_PAD_ZERO);

}  // namespace af
#endif
