/* Sharing streams and devices with the caller's CUDA code. With no toolkit, define AF_DEFINE_CUDA_TYPES first. */
#pragma once

#include <af/defines.h>
#include <af/exception.h>

#if defined(AF_DEFINE_CUDA_TYPES) && !defined(__NVCC__)
typedef struct CUstream_st *cudaStream_t;
typedef enum { CUBLAS_DEFAULT_MATH = 0, CUBLAS_TENSOR_OP_MATH = 1 } cublasMath_t;
#else
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>
#endif

#include <af/c/cuda.h>

#ifdef __cplusplus
namespace afcu {

/** The stream on which a device does all its work. */
static inline cudaStream_t getStream(int id) {
    cudaStream_t stream;
    af::detail::check(afcu_get_stream(&stream, id));
    return stream;
}

/** CUDA's number for a device. */
static inline int getNativeId(int id) {
    int nativeId;
    af::detail::check(afcu_get_native_id(&nativeId, id));
    return nativeId;
}

/** Chooses this thread's device by CUDA's number for it. */
static inline void setNativeId(int nativeId) { af::detail::check(afcu_set_native_id(nativeId)); }

}  // namespace afcu
#endif
