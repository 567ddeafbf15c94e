/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Lends the stream on which a device does all its work, in its primary context.
 */
AFAPI af_err afcu_get_stream(cudaStream_t *stream, int id);

/**
 * CUDA's number for a device. Ours are sorted by speed.
 */
AFAPI af_err afcu_get_native_id(int *nativeid, int id);

/**
 * Chooses this thread's device by CUDA's number for it.
 */
AFAPI af_err afcu_set_native_id(int nativeid);

/**
 * Sets the mode of the active device's cuBLAS handle, which by default keeps f32 in full.
 */
AFAPI af_err afcu_cublasSetMathMode(cublasMath_t mode);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
