/* Functions that ArrayFire does not have. */
#pragma once

#include <af/graphics.h>

#include <af/c/ext.h>

#ifdef __cplusplus
namespace af {
namespace ext {

/** Saves what was drawn as an image file. No display is needed. */
AFAPI void saveWindow(const Window &window, const char *filename);

}  // namespace ext
}  // namespace af
#endif
