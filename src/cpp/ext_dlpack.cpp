#include <af/ext.h>

#include "call.hpp"

namespace af::ext {

DLManagedTensorVersioned *toDLPack(const array &in, void *stream) { return query(afx_to_dlpack, in, stream); }
array fromDLPack(DLManagedTensorVersioned *tensor) { return make(afx_from_dlpack, tensor); }

}  // namespace af::ext
