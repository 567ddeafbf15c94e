#include <af/internal.h>

#include "call.hpp"

namespace af {

array createStridedArray(const void *data, dim_t offset, dim4 dims, dim4 strides, dtype ty, source location) {
    return make(af_create_strided_array, data, offset, dims.ndims(), dims.get(), strides.get(), ty, location);
}

dim4 getStrides(const array &in) {
    dim_t s0, s1, s2, s3;
    call(af_get_strides, &s0, &s1, &s2, &s3, in);
    return {s0, s1, s2, s3};
}

dim_t getOffset(const array &in) { return query(af_get_offset, in); }
void *getRawPtr(const array &in) { return query(af_get_raw_ptr, in); }
bool isLinear(const array &in) { return query(af_is_linear, in); }
bool isOwner(const array &in) { return query(af_is_owner, in); }

}  // namespace af
