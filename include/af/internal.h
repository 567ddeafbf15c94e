/* How arrays lie in memory. Strides and offsets count elements. */
#pragma once

#include <af/defines.h>
#include <af/dim4.hpp>

#include <af/c/internal.h>

#ifdef __cplusplus
namespace af {

/** An array over a copy of host memory, or over device memory that it takes over. The first stride must be 1. */
AFAPI array createStridedArray(const void *data, dim_t offset, dim4 dims, dim4 strides, dtype ty, source location);

AFAPI dim4 getStrides(const array &in);
AFAPI dim_t getOffset(const array &in);
/** The start of the buffer, without the offset. Nothing is copied or locked. */
AFAPI void *getRawPtr(const array &in);
/** Whether the elements lie one after another. */
AFAPI bool isLinear(const array &in);
/** False for a view. */
AFAPI bool isOwner(const array &in);

}  // namespace af
#endif
