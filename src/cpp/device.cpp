#include <af/compatible.h>
#include <af/device.h>

#include <climits>

#include "scalar.hpp"

namespace af {

namespace {

dim_t bytesOf(size_t elements, dtype type) {
    const size_t size = getSizeOf(type);
    if (elements > LLONG_MAX / size) refuse(AF_ERR_NO_MEM, "%zu elements do not fit in any memory", elements);
    return static_cast<dim_t>(elements * size);
}

}  // namespace

void info() { call(af_info); }
const char *infoString(bool verbose) { return query(af_info_string, verbose); }

void deviceInfo(char *name, char *platform, char *toolkit, char *compute) {
    call(af_device_info, name, platform, toolkit, compute);
}

int getDeviceCount() { return query(af_get_device_count); }
int getDevice() { return query(af_get_device); }
void setDevice(int device) { call(af_set_device, device); }
bool isDoubleAvailable(int device) { return query(af_get_dbl_support, device); }
bool isHalfAvailable(int device) { return query(af_get_half_support, device); }
void sync(int device) { call(af_sync, device); }

void *allocHost(size_t elements, dtype type) { return query(af_alloc_host, bytesOf(elements, type)); }
void *alloc(size_t elements, dtype type) { return query(af_alloc_device, bytesOf(elements, type)); }
void *allocV2(size_t bytes) { return query(af_alloc_device_v2, bytesOf(bytes, u8)); }
void *pinned(size_t elements, dtype type) { return query(af_alloc_pinned, bytesOf(elements, type)); }

void freeHost(const void *ptr) { call(af_free_host, const_cast<void *>(ptr)); }
void free(const void *ptr) { call(af_free_device, const_cast<void *>(ptr)); }
void freeV2(const void *ptr) { call(af_free_device_v2, const_cast<void *>(ptr)); }
void freePinned(const void *ptr) { call(af_free_pinned, const_cast<void *>(ptr)); }

#define EXPORT(NAME, T) template AFAPI T *NAME(size_t);
#define TYPED(NAME) \
    template <class T> T *NAME(size_t elements) { return static_cast<T *>(NAME(elements, typeOf<T>)); } \
    EACH_NUMBER(EXPORT, NAME)
TYPED(allocHost)
TYPED(alloc)
TYPED(pinned)

void deviceMemInfo(size_t *alloc_bytes, size_t *alloc_buffers, size_t *lock_bytes, size_t *lock_buffers) {
    call(af_device_mem_info, alloc_bytes, alloc_buffers, lock_bytes, lock_buffers);
}

void deviceGC() { call(af_device_gc); }
void printMemInfo(const char *msg, int device_id) { call(af_print_mem_info, msg, device_id); }
void setMemStepSize(size_t size) { call(af_set_mem_step_size, size); }
size_t getMemStepSize() { return query(af_get_mem_step_size); }

int devicecount() { return getDeviceCount(); }
int deviceget() { return getDevice(); }
void deviceset(int device) { setDevice(device); }

void deviceprop(char *name, char *platform, char *toolkit, char *compute) {
    deviceInfo(name, platform, toolkit, compute);
}

}  // namespace af
