/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * For each matrix, u32 counts in `nbins` even bins from `minval` to `maxval`. Values outside count in the nearest bin.
 */
AFAPI af_err af_histogram(af_array *out, af_array in, unsigned int nbins, double minval, double maxval);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
