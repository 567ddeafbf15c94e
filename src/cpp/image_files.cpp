#include <af/compatible.h>
#include <af/image.h>

#include "call.hpp"

namespace af {

array loadImage(const char *filename, bool is_color) { return make(af_load_image, filename, is_color); }
array loadImageNative(const char *filename) { return make(af_load_image_native, filename); }
array loadImageMem(const void *ptr) { return make(af_load_image_memory, ptr); }
void saveImage(const char *filename, const array &in) { call(af_save_image, filename, in); }
void saveImageNative(const char *filename, const array &in) { call(af_save_image_native, filename, in); }
void *saveImageMem(const array &in, imageFormat format) { return query(af_save_image_memory, in, format); }
void deleteImageMem(void *ptr) { call(af_delete_image_memory, ptr); }
bool isImageIOAvailable() { return query(af_is_image_io_available); }

array loadimage(const char *filename, bool is_color) { return loadImage(filename, is_color); }
void saveimage(const char *filename, const array &in) { saveImage(filename, in); }

}  // namespace af
