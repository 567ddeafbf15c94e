/* Images. */
#pragma once

#include <af/defines.h>

#include <af/c/image.h>

#ifdef __cplusplus
namespace af {

/** Counts in equal bins; by default, from the least value to the greatest. */
AFAPI array histogram(const array &in, unsigned nbins);
AFAPI array histogram(const array &in, unsigned nbins, double minval, double maxval);

}  // namespace af
#endif
