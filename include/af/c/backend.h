/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Chooses this thread's backend. If it cannot run, the message says why.
 */
AFAPI af_err af_set_backend(af_backend bknd);

/**
 * How many backends can run.
 */
AFAPI af_err af_get_backend_count(unsigned int *num_backends);

/**
 * The backends that can run, as a mask of `af_backend` values.
 */
AFAPI af_err af_get_available_backends(int *backends);

/**
 * The backend that made an array.
 */
AFAPI af_err af_get_backend_id(af_backend *backend, af_array in);

/**
 * This thread's backend.
 */
AFAPI af_err af_get_active_backend(af_backend *backend);

/**
 * The device that holds an array.
 */
AFAPI af_err af_get_device_id(int *device, af_array in);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
