/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * An array whose elements lie `strides` apart from `offset` on. The first stride must be 1.
 *
 * Host memory is copied. Device memory is adopted, as in `af_device_array`.
 */
AFAPI af_err af_create_strided_array(af_array *arr, const void *data, dim_t offset, unsigned int ndims, const dim_t *dims, const dim_t *strides, af_dtype ty, af_source location);

/**
 * The distance between neighbours along each dimension, in elements.
 */
AFAPI af_err af_get_strides(dim_t *s0, dim_t *s1, dim_t *s2, dim_t *s3, af_array arr);

/**
 * How many elements of its memory come before the array's first.
 */
AFAPI af_err af_get_offset(dim_t *offset, af_array arr);

/**
 * The start of the array's memory, without its offset. Nothing is copied or locked.
 */
AFAPI af_err af_get_raw_ptr(void **ptr, af_array arr);

/**
 * Whether the elements follow each other with no gaps, at whatever offset.
 */
AFAPI af_err af_is_linear(bool *result, af_array arr);

/**
 * Whether it is not a view of another array's memory.
 */
AFAPI af_err af_is_owner(bool *result, af_array arr);

/**
 * The size of all the memory that the array holds on to; 0 while it is lazy.
 */
AFAPI af_err af_get_allocated_bytes(size_t *bytes, af_array arr);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
