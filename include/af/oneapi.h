/* The oneAPI backend is OpenCL on Intel's platforms. Like ArrayFire 3.10's, this header declares no function. */
#pragma once

#include <af/array.h>

#include <stdio.h>

typedef enum {
    AF_ONEAPI_PLATFORM_UNKNOWN = -1,
    AF_ONEAPI_PLATFORM_AMD,
    AF_ONEAPI_PLATFORM_APPLE,
    AF_ONEAPI_PLATFORM_INTEL,
    AF_ONEAPI_PLATFORM_NVIDIA,
    AF_ONEAPI_PLATFORM_BEIGNET,
    AF_ONEAPI_PLATFORM_POCL
} af_oneapi_platform;

#ifdef __cplusplus
namespace afoneapi {}
#endif
