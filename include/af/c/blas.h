/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Swaps the rows and columns of each matrix, and takes the complex conjugate if asked.
 */
AFAPI af_err af_transpose(af_array *out, af_array in, bool conjugate);

/**
 * `af_transpose` of square matrices, into their own memory. Every array on that memory sees the change.
 */
AFAPI af_err af_transpose_inplace(af_array in, bool conjugate);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
