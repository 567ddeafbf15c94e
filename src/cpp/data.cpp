#include <af/data.h>

#include "scalar.hpp"

namespace af {

template <class T> array constant(T val, const dim4 &dims, dtype ty) { return Scalar(val).filling(dims, ty); }
template <class T> array constant(T val, const dim_t d0, dtype ty) { return constant(val, dim4(d0), ty); }

template <class T> array constant(T val, const dim_t d0, const dim_t d1, dtype ty) {
    return constant(val, dim4(d0, d1), ty);
}

template <class T> array constant(T val, const dim_t d0, const dim_t d1, const dim_t d2, dtype ty) {
    return constant(val, dim4(d0, d1, d2), ty);
}

template <class T> array constant(T val, const dim_t d0, const dim_t d1, const dim_t d2, const dim_t d3, dtype ty) {
    return constant(val, dim4(d0, d1, d2, d3), ty);
}

#define EXPORT(_, T) \
    template AFAPI array constant(T, const dim4 &, dtype); \
    template AFAPI array constant(T, const dim_t, dtype); \
    template AFAPI array constant(T, const dim_t, const dim_t, dtype); \
    template AFAPI array constant(T, const dim_t, const dim_t, const dim_t, dtype); \
    template AFAPI array constant(T, const dim_t, const dim_t, const dim_t, const dim_t, dtype);
EACH_SCALAR(EXPORT, )
EACH_HALF(EXPORT, )

array identity(const dim4 &dims, dtype ty) { return make(af_identity, dims.ndims(), dims.get(), ty); }
SIZE_OVERLOADS(identity)

array range(const dim4 &dims, int seq_dim, dtype ty) { return make(af_range, dims.ndims(), dims.get(), seq_dim, ty); }

array range(dim_t d0, dim_t d1, dim_t d2, dim_t d3, int seq_dim, dtype ty) {
    return range(dim4(d0, d1, d2, d3), seq_dim, ty);
}

array iota(const dim4 &dims, const dim4 &tile_dims, dtype ty) {
    return make(af_iota, dims.ndims(), dims.get(), tile_dims.ndims(), tile_dims.get(), ty);
}

array diag(const array &in, int num, bool extract) { return make(extract ? af_diag_extract : af_diag_create, in, num); }
array lower(const array &in, bool is_unit_diag) { return make(af_lower, in, is_unit_diag); }
array upper(const array &in, bool is_unit_diag) { return make(af_upper, in, is_unit_diag); }

array join(int dim, const array &first, const array &second) { return make(af_join, dim, first, second); }

array join(int dim, const array &first, const array &second, const array &third) {
    const af_array inputs[] = {first.get(), second.get(), third.get()};
    return make(af_join_many, dim, 3, inputs);
}

array join(int dim, const array &first, const array &second, const array &third, const array &fourth) {
    const af_array inputs[] = {first.get(), second.get(), third.get(), fourth.get()};
    return make(af_join_many, dim, 4, inputs);
}

array tile(const array &in, unsigned x, unsigned y, unsigned z, unsigned w) { return make(af_tile, in, x, y, z, w); }

array tile(const array &in, const dim4 &dims) {
    for (dim_t count : dims.dims) {
        if (count != static_cast<unsigned>(count)) refuse(AF_ERR_SIZE, "tile: dims has a count of %lld", count);
    }
    return tile(in, dims[0], dims[1], dims[2], dims[3]);
}

array reorder(const array &in, unsigned x, unsigned y, unsigned z, unsigned w) {
    return make(af_reorder, in, x, y, z, w);
}

array shift(const array &in, int x, int y, int z, int w) { return make(af_shift, in, x, y, z, w); }
array flip(const array &in, unsigned dim) { return make(af_flip, in, dim); }

array pad(const array &in, const dim4 &beginPadding, const dim4 &endPadding, borderType padFillType) {
    return make(af_pad, in, AF_MAX_DIMS, beginPadding.get(), AF_MAX_DIMS, endPadding.get(), padFillType);
}

array moddims(const array &in, unsigned ndims, const dim_t *dims) { return make(af_moddims, in, ndims, dims); }
array moddims(const array &in, const dim4 &dims) { return make(af_moddims, in, dims.ndims(), dims.get()); }
array moddims(const array &in, dim_t d0, dim_t d1, dim_t d2, dim_t d3) { return array(in, d0, d1, d2, d3); }
array flat(const array &in) { return make(af_flat, in); }

array select(const array &cond, const array &a, const array &b) { return make(af_select, cond, a, b); }
void replace(array &a, const array &cond, const array &b) { call(af_replace, a, cond, b); }

#define WITH_SCALAR(T, SUFFIX) \
    array select(const array &cond, const array &a, T b) { return make(af_select_scalar_r##SUFFIX, cond, a, b); } \
    array select(const array &cond, T a, const array &b) { return make(af_select_scalar_l##SUFFIX, cond, a, b); } \
    void replace(array &a, const array &cond, T b) { call(af_replace_scalar##SUFFIX, a, cond, b); }
WITH_SCALAR(const double &, )
WITH_SCALAR(long long, _long)
WITH_SCALAR(unsigned long long, _ulong)

}  // namespace af
