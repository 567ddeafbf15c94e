/* Devices and their memory. */
#pragma once

#include <af/defines.h>

#include <af/c/device.h>

#ifdef __cplusplus
namespace af {

/** Prints the version and the devices. */
AFAPI void info();
/** What `info` prints, in memory that the caller frees with `freeHost`. */
AFAPI const char *infoString(bool verbose = false);
/** Describes the active device in buffers of 64, 10, 64 and 10 bytes. */
AFAPI void deviceInfo(char *d_name, char *d_platform, char *d_toolkit, char *d_compute);

AFAPI int getDeviceCount();
AFAPI int getDevice();
/** Chooses this thread's device. */
AFAPI void setDevice(int device);
/** Whether a device computes in f64, and in f16. */
AFAPI bool isDoubleAvailable(int device);
AFAPI bool isHalfAvailable(int device);
/** Waits for a device's work; by default, the active one's. */
AFAPI void sync(int device = -1);

/** Device memory, a `cl_mem` on OpenCL, that stays the caller's until it is freed. */
AFAPI void *allocV2(size_t bytes);
AFAPI void freeV2(const void *ptr);
/** The same, but a pointer to a `cl::Buffer` on OpenCL. */
AF_DEPRECATED("use allocV2") AFAPI void *alloc(size_t elements, dtype type);
template <typename T> AF_DEPRECATED("use allocV2") T *alloc(size_t elements);
AF_DEPRECATED("use freeV2") AFAPI void free(const void *ptr);

/** Host memory that the device copies to and from quickly. */
AFAPI void *pinned(size_t elements, dtype type);
template <typename T> T *pinned(size_t elements);
AFAPI void freePinned(const void *ptr);

/** Plain host memory. */
AFAPI void *allocHost(size_t elements, dtype type);
template <typename T> T *allocHost(size_t elements);
AFAPI void freeHost(const void *ptr);

/** The `alloc` counts include pooled buffers, and the `lock` counts only those in use. */
AFAPI void deviceMemInfo(size_t *alloc_bytes, size_t *alloc_buffers, size_t *lock_bytes, size_t *lock_buffers);
/** Frees the pooled buffers. */
AFAPI void deviceGC();
/** Prints `msg` and a device's use of memory. */
AFAPI void printMemInfo(const char *msg = NULL, int device_id = -1);
/** Allocations are rounded up to multiples of the step. */
AFAPI void setMemStepSize(size_t size);
AFAPI size_t getMemStepSize();

}  // namespace af
#endif
