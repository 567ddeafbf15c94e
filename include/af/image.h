/* Images. */
#pragma once

#include <af/defines.h>

#include <af/c/image.h>

#ifdef __cplusplus
namespace af {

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
