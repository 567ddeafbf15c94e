/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

/**
 * The values are those of `cl_device_type`.
 */
typedef enum afcl_device_type {
    AFCL_DEVICE_TYPE_CPU = 2,
    AFCL_DEVICE_TYPE_GPU = 4,
    AFCL_DEVICE_TYPE_ACC = 8,
    AFCL_DEVICE_TYPE_UNKNOWN = -1,
} afcl_device_type;

/**
 * Who made a driver.
 */
typedef enum afcl_platform {
    AFCL_PLATFORM_AMD = 0,
    AFCL_PLATFORM_APPLE = 1,
    AFCL_PLATFORM_INTEL = 2,
    AFCL_PLATFORM_NVIDIA = 3,
    AFCL_PLATFORM_BEIGNET = 4,
    AFCL_PLATFORM_POCL = 5,
    AFCL_PLATFORM_UNKNOWN = -1,
} afcl_platform;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The active device's context. With `retain`, the caller must release it.
 */
AFAPI af_err afcl_get_context(cl_context *ctx, bool retain);

/**
 * The in-order queue on which the active device does all its work. With `retain`, the caller must release it.
 */
AFAPI af_err afcl_get_queue(cl_command_queue *queue, bool retain);

/**
 * OpenCL's handle for the active device.
 */
AFAPI af_err afcl_get_device_id(cl_device_id *id);

/**
 * Chooses this thread's device by OpenCL's handle for it.
 */
AFAPI af_err afcl_set_device_id(cl_device_id id);

/**
 * Appends a device that works in the caller's context, on its in-order queue or, if that is NULL, on a new one.
 */
AFAPI af_err afcl_add_device_context(cl_device_id dev, cl_context ctx, cl_command_queue que);

/**
 * Chooses this thread's device by its handle and its context.
 */
AFAPI af_err afcl_set_device_context(cl_device_id dev, cl_context ctx);

/**
 * Removes an added device that is not active, and gives up our references to its context and queue.
 */
AFAPI af_err afcl_delete_device_context(cl_device_id dev, cl_context ctx);

/**
 * What kind of processor the active device is.
 */
AFAPI af_err afcl_get_device_type(enum afcl_device_type *res);

/**
 * Who made the active device's driver, by the name of its platform.
 */
AFAPI af_err afcl_get_platform(enum afcl_platform *res);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
