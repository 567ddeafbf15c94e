/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Uniform numbers from this thread's default engine: floats in [0, 1], integers over their whole type.
 */
AFAPI af_err af_randu(af_array *out, unsigned int ndims, const dim_t *dims, af_dtype type);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
