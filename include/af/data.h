/* Generating and rearranging data. */
#pragma once

#include <af/defines.h>

#include <af/c/data.h>

#ifdef __cplusplus
#include <af/dim4.hpp>
#include <af/traits.hpp>

namespace af {

/** An array full of `val`. A double, an int or a char gives f32 unless `ty` says otherwise. */
template <typename T> array constant(T val, const dim4 &dims, dtype ty = dtype(dtype_traits<T>::ctype));
template <typename T> array constant(T val, const dim_t d0, dtype ty = dtype(dtype_traits<T>::ctype));
template <typename T>
array constant(T val, const dim_t d0, const dim_t d1, dtype ty = dtype(dtype_traits<T>::ctype));
template <typename T>
array constant(T val, const dim_t d0, const dim_t d1, const dim_t d2, dtype ty = dtype(dtype_traits<T>::ctype));
template <typename T>
array constant(T val, const dim_t d0, const dim_t d1, const dim_t d2, const dim_t d3,
               dtype ty = dtype(dtype_traits<T>::ctype));

AFAPI array identity(const dim4 &dims, dtype ty = f32);
AFAPI array identity(dim_t d0, dtype ty = f32);
AFAPI array identity(dim_t d0, dim_t d1, dtype ty = f32);
AFAPI array identity(dim_t d0, dim_t d1, dim_t d2, dtype ty = f32);
AFAPI array identity(dim_t d0, dim_t d1, dim_t d2, dim_t d3, dtype ty = f32);

/** Each element's coordinate along `seq_dim`. */
AFAPI array range(const dim4 &dims, int seq_dim = -1, dtype ty = f32);
AFAPI array range(dim_t d0, dim_t d1 = 1, dim_t d2 = 1, dim_t d3 = 1, int seq_dim = -1, dtype ty = f32);
/** 0, 1, 2, ... in the shape `dims`, then tiled. */
AFAPI array iota(const dim4 &dims, const dim4 &tile_dims = dim4(1), dtype ty = f32);

/** Diagonal `num` of a matrix; or, unless `extract`, a matrix with `in` as that diagonal. */
AFAPI array diag(const array &in, int num = 0, bool extract = true);

AFAPI array lower(const array &in, bool is_unit_diag = false);
AFAPI array upper(const array &in, bool is_unit_diag = false);

AFAPI array join(int dim, const array &first, const array &second);
AFAPI array join(int dim, const array &first, const array &second, const array &third);
AFAPI array join(int dim, const array &first, const array &second, const array &third, const array &fourth);

AFAPI array tile(const array &in, unsigned x, unsigned y = 1, unsigned z = 1, unsigned w = 1);
AFAPI array tile(const array &in, const dim4 &dims);
/** An array whose dimensions are dimensions `x`, `y`, `z` and `w` of `in`. */
AFAPI array reorder(const array &in, unsigned x, unsigned y = 1, unsigned z = 2, unsigned w = 3);
/** A circular shift. */
AFAPI array shift(const array &in, int x, int y = 0, int z = 0, int w = 0);

AFAPI array flip(const array &in, unsigned dim);
AFAPI array pad(const array &in, const dim4 &beginPadding, const dim4 &endPadding, borderType padFillType);

/** The same elements in another shape. */
AFAPI array moddims(const array &in, const dim4 &dims);
AFAPI array moddims(const array &in, dim_t d0, dim_t d1 = 1, dim_t d2 = 1, dim_t d3 = 1);
AFAPI array moddims(const array &in, unsigned ndims, const dim_t *const dims);

AFAPI array flat(const array &in);

/** `a` where `cond` holds, and `b` elsewhere. */
AFAPI array select(const array &cond, const array &a, const array &b);
AFAPI array select(const array &cond, const array &a, const double &b);
AFAPI array select(const array &cond, const array &a, long long b);
AFAPI array select(const array &cond, const array &a, unsigned long long b);
AFAPI array select(const array &cond, const double &a, const array &b);
AFAPI array select(const array &cond, long long a, const array &b);
AFAPI array select(const array &cond, unsigned long long a, const array &b);

/** Keeps `a` where `cond` holds, and writes `b` elsewhere. */
AFAPI void replace(array &a, const array &cond, const array &b);
AFAPI void replace(array &a, const array &cond, const double &b);
AFAPI void replace(array &a, const array &cond, long long b);
AFAPI void replace(array &a, const array &cond, unsigned long long b);

}  // namespace af
#endif
