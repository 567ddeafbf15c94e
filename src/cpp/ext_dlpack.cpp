#include <af/ext.h>

#include "call.hpp"

namespace af::ext {

DLManagedTensorVersioned *toDLPack(const array &in, void *stream) { return query(afx_to_dlpack, in, stream); }
array fromDLPack(DLManagedTensorVersioned *tensor) { return make(afx_from_dlpack, tensor); }

DLManagedTensor *toUnversionedDLPack(const array &in, void *stream) {
    return query(afx_to_dlpack_unversioned, in, stream);
}
array fromDLPack(DLManagedTensor *tensor) { return make(afx_from_dlpack_unversioned, tensor); }

}  // namespace af::ext
