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
AFAPI bool isDoubleAvailable(int device);
AFAPI bool isHalfAvailable(int device);
/** Waits for a device's work; by default, the active one's. */
AFAPI void sync(int device = -1);

/** Plain host memory. */
AFAPI void *allocHost(size_t elements, dtype type);
template <typename T> T *allocHost(size_t elements);
AFAPI void freeHost(const void *ptr);

/** The `alloc` counts include pooled buffers, and the `lock` counts only those in use. */
AFAPI void deviceMemInfo(size_t *alloc_bytes, size_t *alloc_buffers, size_t *lock_bytes, size_t *lock_buffers);
/** Frees the pooled buffers. */
AFAPI void deviceGC();

}  // namespace af
#endif
