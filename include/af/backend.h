/* Choosing among the CPU, CUDA and OpenCL backends. */
#pragma once

#include <af/defines.h>

#include <af/c/backend.h>

#ifdef __cplusplus
namespace af {

/** Chooses this thread's backend. */
AFAPI void setBackend(Backend bknd);

AFAPI Backend getActiveBackend();
AFAPI unsigned getBackendCount();
/** A mask of `Backend` values. */
AFAPI int getAvailableBackends();

/** Where an array lives. */
AFAPI Backend getBackendId(const array &in);
AFAPI int getDeviceId(const array &in);

}  // namespace af
#endif
