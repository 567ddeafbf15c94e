/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Device memory, a `cl_mem` on OpenCL, that stays locked until it is freed or unlocked. 0 bytes give NULL.
 */
AFAPI af_err af_alloc_device_v2(void **ptr, dim_t bytes);

/**
 * Gives back memory from `af_alloc_device_v2`.
 */
AFAPI af_err af_free_device_v2(void *ptr);

/**
 * As `af_alloc_device_v2`, but on OpenCL it gives a pointer to a `cl::Buffer`.
 */
AFAPI AF_DEPRECATED("use af_alloc_device_v2") af_err af_alloc_device(void **ptr, dim_t bytes);

/**
 * Gives back memory from `af_alloc_device`.
 */
AFAPI AF_DEPRECATED("use af_free_device_v2") af_err af_free_device(void *ptr);

/**
 * Host memory that the active device copies to and from quickly.
 */
AFAPI af_err af_alloc_pinned(void **ptr, dim_t bytes);

/**
 * Gives back memory from `af_alloc_pinned`.
 */
AFAPI af_err af_free_pinned(void *ptr);

/**
 * Chooses the folder. Unless `override_env`, `AF_JIT_KERNEL_CACHE_DIRECTORY` comes first.
 */
AFAPI af_err af_set_kernel_cache_directory(const char *path, int override_env);

/**
 * With a NULL `path`, gives the name's length. Otherwise copies the name, with no NUL, to `*length` bytes at `path`.
 */
AFAPI af_err af_get_kernel_cache_directory(size_t *length, char *path);

/**
 * Starts this thread's device, which the first array would otherwise do.
 */
AFAPI af_err af_init(void);

/**
 * Prints the version, the backend's devices with the active one in brackets, and why a faster backend is absent.
 */
AFAPI af_err af_info(void);

/**
 * What `af_info` prints, to be freed with `af_free_host`. `verbose` changes nothing.
 */
AFAPI af_err af_info_string(char **str, bool verbose);

/**
 * The active device's name, platform, toolkit and compute version, in buffers of 64, 10, 64 and 10 bytes.
 */
AFAPI af_err af_device_info(char *d_name, char *d_platform, char *d_toolkit, char *d_compute);

/**
 * How many devices the backend has. None is started.
 */
AFAPI af_err af_get_device_count(int *num_of_devices);

/**
 * Whether a device computes in f64.
 */
AFAPI af_err af_get_dbl_support(bool *available, int device);

/**
 * Whether a device takes f16 arrays, which all do.
 */
AFAPI af_err af_get_half_support(bool *available, int device);

/**
 * Chooses this thread's device. The CPU backend has only device 0.
 */
AFAPI af_err af_set_device(int device);

/**
 * This thread's device.
 */
AFAPI af_err af_get_device(int *device);

/**
 * Waits for a device's queued work; -1 is the active device.
 */
AFAPI af_err af_sync(int device);

/**
 * Host memory from `malloc`.
 */
AFAPI af_err af_alloc_host(void **ptr, dim_t bytes);

/**
 * Frees memory from `af_alloc_host`, or a string that the library returned.
 */
AFAPI af_err af_free_host(void *ptr);

/**
 * The active device's array memory: all that is allocated, and the part in use. NULL outputs are skipped.
 */
AFAPI af_err af_device_mem_info(size_t *alloc_bytes, size_t *alloc_buffers, size_t *lock_bytes, size_t *lock_buffers);

/**
 * Frees the memory that is kept for reuse on the active device.
 */
AFAPI af_err af_device_gc(void);

/**
 * Prints `msg`, which may be NULL, and a device's use of memory; -1 is the active device.
 */
AFAPI af_err af_print_mem_info(const char *msg, int device_id);

/**
 * Rounds the backend's allocations up to multiples of so many bytes. It starts at 1024.
 */
AFAPI af_err af_set_mem_step_size(size_t step_bytes);

/**
 * What allocations are rounded up to multiples of.
 */
AFAPI af_err af_get_mem_step_size(size_t *step_bytes);

/**
 * An array over device memory, with no copy. Unless it is then locked, the memory is freed with the last handle.
 */
AFAPI af_err af_device_array(af_array *arr, void *data, unsigned int ndims, const dim_t *dims, af_dtype type);

/**
 * Locks the array's memory, and gives its address. A view or a shared array first gets packed memory of its own.
 */
AFAPI af_err af_get_device_ptr(void **ptr, af_array arr);

/**
 * Keeps the array's memory from being freed or reused, even after its last handle, until it is unlocked.
 */
AFAPI af_err af_lock_array(af_array arr);

/**
 * Gives the array's memory back into the library's care, however often it was locked.
 */
AFAPI af_err af_unlock_array(af_array arr);

/**
 * The same as `af_lock_array`.
 */
AFAPI AF_DEPRECATED("use af_lock_array") af_err af_lock_device_ptr(af_array arr);

/**
 * The same as `af_unlock_array`.
 */
AFAPI AF_DEPRECATED("use af_unlock_array") af_err af_unlock_device_ptr(af_array arr);

/**
 * Whether the array's memory is locked.
 */
AFAPI af_err af_is_locked_array(bool *res, af_array arr);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
