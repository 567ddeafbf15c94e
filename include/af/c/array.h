/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * An array with a copy of the column-major host elements at `data`.
 */
AFAPI af_err af_create_array(af_array *arr, const void *data, unsigned int ndims, const dim_t *dims, af_dtype type);

/**
 * An array of zeros, which may be empty.
 */
AFAPI af_err af_create_handle(af_array *arr, unsigned int ndims, const dim_t *dims, af_dtype type);

/**
 * A copy with memory of its own.
 */
AFAPI af_err af_copy_array(af_array *arr, af_array in);

/**
 * Overwrites the first `bytes` of an array from host or device memory. Retained handles see the change; a view's
 * parent does not. More bytes than the array holds are refused.
 */
AFAPI af_err af_write_array(af_array arr, const void *data, size_t bytes, af_source src);

/**
 * Copies the elements, in column-major order, to host memory that has room for them.
 */
AFAPI af_err af_get_data_ptr(void *data, af_array arr);

/**
 * Copies the first element to the host.
 */
AFAPI af_err af_get_scalar(void *output_value, af_array arr);

/**
 * Ends a handle of any backend, from any thread. Releasing NULL succeeds.
 */
AFAPI af_err af_release_array(af_array arr);

/**
 * A second handle on the same memory.
 */
AFAPI af_err af_retain_array(af_array *out, af_array in);

/**
 * How many handles, views and lazy expressions hold the array's memory; 0 while it is lazy.
 */
AFAPI af_err af_get_data_ref_count(int *use_count, af_array in);

/**
 * Computes and stores a lazy array. Results never depend on calling this.
 */
AFAPI af_err af_eval(af_array in);

/**
 * Stores `num` lazy arrays of one type and shape in one pass.
 */
AFAPI af_err af_eval_multiple(int num, af_array *arrays);

/**
 * Sets this thread's flag, which changes nothing else: long expressions are always cut.
 */
AFAPI af_err af_set_manual_eval_flag(bool flag);

/**
 * What `af_set_manual_eval_flag` last set on this thread.
 */
AFAPI af_err af_get_manual_eval_flag(bool *flag);

/**
 * The number of elements.
 */
AFAPI af_err af_get_elements(dim_t *elems, af_array arr);

/**
 * The type of the elements.
 */
AFAPI af_err af_get_type(af_dtype *type, af_array arr);

/**
 * The four extents.
 */
AFAPI af_err af_get_dims(dim_t *d0, dim_t *d1, dim_t *d2, dim_t *d3, af_array arr);

/**
 * The dimensions up to the last that is not 1; 0 for an empty array.
 */
AFAPI af_err af_get_numdims(unsigned int *result, af_array arr);

/**
 * Whether it has no elements.
 */
AFAPI af_err af_is_empty(bool *result, af_array arr);

/**
 * Whether it has one element.
 */
AFAPI af_err af_is_scalar(bool *result, af_array arr);

/**
 * Whether only dimension 1 is longer than 1.
 */
AFAPI af_err af_is_row(bool *result, af_array arr);

/**
 * Whether only dimension 0 is longer than 1.
 */
AFAPI af_err af_is_column(bool *result, af_array arr);

/**
 * Whether exactly one dimension is longer than 1.
 */
AFAPI af_err af_is_vector(bool *result, af_array arr);

/**
 * Whether it is c32 or c64.
 */
AFAPI af_err af_is_complex(bool *result, af_array arr);

/**
 * Whether it is not complex.
 */
AFAPI af_err af_is_real(bool *result, af_array arr);

/**
 * Whether it is f64 or c64.
 */
AFAPI af_err af_is_double(bool *result, af_array arr);

/**
 * Whether it is f32 or c32.
 */
AFAPI af_err af_is_single(bool *result, af_array arr);

/**
 * Whether it is f16.
 */
AFAPI af_err af_is_half(bool *result, af_array arr);

/**
 * Whether it is f16, f32 or f64.
 */
AFAPI af_err af_is_realfloating(bool *result, af_array arr);

/**
 * Whether it is a real or complex float.
 */
AFAPI af_err af_is_floating(bool *result, af_array arr);

/**
 * Whether it is an integer type, which b8 is not.
 */
AFAPI af_err af_is_integer(bool *result, af_array arr);

/**
 * Whether it is b8.
 */
AFAPI af_err af_is_bool(bool *result, af_array arr);

/**
 * Whether it is a sparse matrix.
 */
AFAPI af_err af_is_sparse(bool *result, af_array arr);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
