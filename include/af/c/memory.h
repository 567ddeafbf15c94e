/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

/**
 * A handle to a memory manager.
 */
typedef void *af_memory_manager;

/**
 * Called once, when the manager is installed.
 */
typedef af_err (*af_memory_manager_initialize_fn)(af_memory_manager handle);

/**
 * Called for each device, when the manager is replaced.
 */
typedef af_err (*af_memory_manager_shutdown_fn)(af_memory_manager handle);

/**
 * Gives memory for the product of `dims` elements, held by the client if `user_lock` and else by the library.
 */
typedef af_err (*af_memory_manager_alloc_fn)(af_memory_manager handle, void **ptr, int user_lock, unsigned int ndims, dim_t *dims, unsigned int element_size);

/**
 * Tells the size of an allocation.
 */
typedef af_err (*af_memory_manager_allocated_fn)(af_memory_manager handle, size_t *size, void *ptr);

/**
 * The client, if `user_unlock`, or else the library has done with an allocation.
 */
typedef af_err (*af_memory_manager_unlock_fn)(af_memory_manager handle, void *ptr, int user_unlock);

/**
 * Frees what is not in use.
 */
typedef af_err (*af_memory_manager_signal_memory_cleanup_fn)(af_memory_manager handle);

/**
 * Describes a device's allocations, under the heading `buffer`.
 */
typedef af_err (*af_memory_manager_print_info_fn)(af_memory_manager handle, char *buffer, int id);

/**
 * The client holds an allocation from now on.
 */
typedef af_err (*af_memory_manager_user_lock_fn)(af_memory_manager handle, void *ptr);

/**
 * The client no longer holds an allocation.
 */
typedef af_err (*af_memory_manager_user_unlock_fn)(af_memory_manager handle, void *ptr);

/**
 * Tells whether the client holds an allocation.
 */
typedef af_err (*af_memory_manager_is_user_locked_fn)(af_memory_manager handle, int *out, void *ptr);

/**
 * Tells how scarce memory is, to be compared with the threshold.
 */
typedef af_err (*af_memory_manager_get_memory_pressure_fn)(af_memory_manager handle, float *pressure);

/**
 * Under pressure, tells whether an expression that holds `size` bytes should be evaluated.
 */
typedef af_err (*af_memory_manager_jit_tree_exceeds_memory_pressure_fn)(af_memory_manager handle, int *out, size_t size);

/**
 * A device was added.
 */
typedef void (*af_memory_manager_add_memory_management_fn)(af_memory_manager handle, int id);

/**
 * A device is being removed.
 */
typedef void (*af_memory_manager_remove_memory_management_fn)(af_memory_manager handle, int id);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Sets the `initialize` callback.
 */
AFAPI af_err af_memory_manager_set_initialize_fn(af_memory_manager handle, af_memory_manager_initialize_fn fn);

/**
 * Sets the `shutdown` callback.
 */
AFAPI af_err af_memory_manager_set_shutdown_fn(af_memory_manager handle, af_memory_manager_shutdown_fn fn);

/**
 * Sets the `alloc` callback.
 */
AFAPI af_err af_memory_manager_set_alloc_fn(af_memory_manager handle, af_memory_manager_alloc_fn fn);

/**
 * Sets the `allocated` callback.
 */
AFAPI af_err af_memory_manager_set_allocated_fn(af_memory_manager handle, af_memory_manager_allocated_fn fn);

/**
 * Sets the `unlock` callback.
 */
AFAPI af_err af_memory_manager_set_unlock_fn(af_memory_manager handle, af_memory_manager_unlock_fn fn);

/**
 * Sets the `signal_memory_cleanup` callback.
 */
AFAPI af_err af_memory_manager_set_signal_memory_cleanup_fn(af_memory_manager handle, af_memory_manager_signal_memory_cleanup_fn fn);

/**
 * Sets the `print_info` callback.
 */
AFAPI af_err af_memory_manager_set_print_info_fn(af_memory_manager handle, af_memory_manager_print_info_fn fn);

/**
 * Sets the `user_lock` callback.
 */
AFAPI af_err af_memory_manager_set_user_lock_fn(af_memory_manager handle, af_memory_manager_user_lock_fn fn);

/**
 * Sets the `user_unlock` callback.
 */
AFAPI af_err af_memory_manager_set_user_unlock_fn(af_memory_manager handle, af_memory_manager_user_unlock_fn fn);

/**
 * Sets the `is_user_locked` callback.
 */
AFAPI af_err af_memory_manager_set_is_user_locked_fn(af_memory_manager handle, af_memory_manager_is_user_locked_fn fn);

/**
 * Sets the `get_memory_pressure` callback.
 */
AFAPI af_err af_memory_manager_set_get_memory_pressure_fn(af_memory_manager handle, af_memory_manager_get_memory_pressure_fn fn);

/**
 * Sets the `jit_tree_exceeds_memory_pressure` callback.
 */
AFAPI af_err af_memory_manager_set_jit_tree_exceeds_memory_pressure_fn(af_memory_manager handle, af_memory_manager_jit_tree_exceeds_memory_pressure_fn fn);

/**
 * Sets the `add_memory_management` callback.
 */
AFAPI af_err af_memory_manager_set_add_memory_management_fn(af_memory_manager handle, af_memory_manager_add_memory_management_fn fn);

/**
 * Sets the `remove_memory_management` callback.
 */
AFAPI af_err af_memory_manager_set_remove_memory_management_fn(af_memory_manager handle, af_memory_manager_remove_memory_management_fn fn);

/**
 * A manager with no callbacks yet.
 */
AFAPI af_err af_create_memory_manager(af_memory_manager *out);

/**
 * Ends a manager's handle. Unset it first.
 */
AFAPI af_err af_release_memory_manager(af_memory_manager handle);

/**
 * Takes the active backend's device memory from this manager, after shutting down the one before.
 */
AFAPI af_err af_set_memory_manager(af_memory_manager handle);

/**
 * The same for pinned memory, which the CPU backend does not have.
 */
AFAPI af_err af_set_memory_manager_pinned(af_memory_manager handle);

/**
 * Shuts down the manager, and goes back to the pool. Release the arrays in its memory first.
 */
AFAPI af_err af_unset_memory_manager(void);

/**
 * The same for pinned memory.
 */
AFAPI af_err af_unset_memory_manager_pinned(void);

/**
 * Keeps a pointer for the callbacks' own use.
 */
AFAPI af_err af_memory_manager_set_payload(af_memory_manager handle, void *payload);

/**
 * The pointer that was kept.
 */
AFAPI af_err af_memory_manager_get_payload(af_memory_manager handle, void **payload);

/**
 * Sets the pressure from which expressions may be evaluated early. It starts at 1.
 */
AFAPI af_err af_memory_manager_set_memory_pressure_threshold(af_memory_manager handle, float value);

/**
 * The pressure from which expressions may be evaluated early.
 */
AFAPI af_err af_memory_manager_get_memory_pressure_threshold(af_memory_manager handle, float *value);

/**
 * The device that a callback is being called for.
 */
AFAPI af_err af_memory_manager_get_active_device_id(af_memory_manager handle, int *id);

/**
 * The bytes of memory that a device has.
 */
AFAPI af_err af_memory_manager_get_max_memory_size(af_memory_manager handle, size_t *size, int id);

/**
 * Memory straight from the active device's driver; pinned, for a manager of pinned memory.
 */
AFAPI af_err af_memory_manager_native_alloc(af_memory_manager handle, void **ptr, size_t size);

/**
 * Frees what `af_memory_manager_native_alloc` gave.
 */
AFAPI af_err af_memory_manager_native_free(af_memory_manager handle, void *ptr);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
