/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Saves what was drawn in a window as an image file, in the extension's format. No display is needed.
 */
AFAPI af_err afx_save_window(af_window wind, const char *filename);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
