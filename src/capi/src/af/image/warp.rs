//! Resizing, and affine and perspective maps.

use std::ffi::c_int;

use ferrofire_core::{Result, ensure};
use ferrofire_ops::image::warp;
use ferrofire_ops::interpolation::Method;

use crate::af::defines::af_interp_type::{self, *};
use crate::af::defines::{af_array, af_err, dim_t};
use crate::arg::{Enum, Flag, Out, array, required};
use crate::call::{produce, produce_into};

fn planar(method: Enum<af_interp_type>) -> Result<Method> {
    let linear = [AF_INTERP_LINEAR, AF_INTERP_LINEAR_COSINE, AF_INTERP_CUBIC, AF_INTERP_CUBIC_SPLINE];
    let is_linear = linear.iter().any(|&member| member as c_int == method.0);
    ensure!(!is_linear, Argument, "method is {}, which is for one dimension", method.0);
    method.get("method")
}

/// Each matrix at another size. The first pixels coincide. `AF_INTERP_NEAREST` rounds from there, and a bilinear blend
/// of integers loses its fraction.
#[unsafe(no_mangle)]
pub extern "C" fn af_resize(
    out: Out<af_array>,
    r#in: af_array,
    odim0: dim_t,
    odim1: dim_t,
    method: Enum<af_interp_type>,
) -> af_err {
    produce("af_resize", out, || warp::resize(&array("in", r#in)?, [odim0, odim1], planar(method)?))
}

/// Turns each matrix about its centre by `theta` radians. Unless `crop`, the result grows to hold it all. b8 gives u8.
#[unsafe(no_mangle)]
pub extern "C" fn af_rotate(
    out: Out<af_array>,
    r#in: af_array,
    theta: f32,
    crop: Flag,
    method: Enum<af_interp_type>,
) -> af_err {
    produce("af_rotate", out, || warp::rotate(&array("in", r#in)?, theta, crop.get(), planar(method)?))
}

/// Each pixel comes from `trans0` rows and `trans1` columns further on. A size of 0 keeps the image's.
#[unsafe(no_mangle)]
pub extern "C" fn af_translate(
    out: Out<af_array>,
    r#in: af_array,
    trans0: f32,
    trans1: f32,
    odim0: dim_t,
    odim1: dim_t,
    method: Enum<af_interp_type>,
) -> af_err {
    produce("af_translate", out, || {
        warp::translate(&array("in", r#in)?, [trans0, trans1], [odim0, odim1], planar(method)?)
    })
}

/// Stretches each matrix. Where the factors or the size are 0, they follow from the other.
#[unsafe(no_mangle)]
pub extern "C" fn af_scale(
    out: Out<af_array>,
    r#in: af_array,
    scale0: f32,
    scale1: f32,
    odim0: dim_t,
    odim1: dim_t,
    method: Enum<af_interp_type>,
) -> af_err {
    produce("af_scale", out, || warp::scale(&array("in", r#in)?, [scale0, scale1], [odim0, odim1], planar(method)?))
}

/// Shears each matrix by two angles in radians. A size of 0 keeps the image's.
#[unsafe(no_mangle)]
pub extern "C" fn af_skew(
    out: Out<af_array>,
    r#in: af_array,
    skew0: f32,
    skew1: f32,
    odim0: dim_t,
    odim1: dim_t,
    method: Enum<af_interp_type>,
    inverse: Flag,
) -> af_err {
    produce("af_skew", out, || {
        warp::skew(&array("in", r#in)?, [skew0, skew1], [odim0, odim1], planar(method)?, inverse.get())
    })
}

/// Warps by f32 matrices of 3 x 2 (affine) or 3 x 3 (perspective), whose batches broadcast with the image's.
///
/// A row of (row, column, 1) times the matrix is a place in the image if `inverse`, and otherwise one in the result.
/// What lies outside the image is 0. A size of 0 keeps the image's. The cosine methods ease on every backend.
#[unsafe(no_mangle)]
pub extern "C" fn af_transform(
    out: Out<af_array>,
    r#in: af_array,
    transform: af_array,
    odim0: dim_t,
    odim1: dim_t,
    method: Enum<af_interp_type>,
    inverse: Flag,
) -> af_err {
    produce("af_transform", out, || {
        warp::transform(
            None,
            &required("in", r#in)?,
            &required("transform", transform)?,
            [odim0, odim1],
            planar(method)?,
            inverse.get(),
        )
    })
}

/// `af_transform`, into the array that `out` holds unless that is NULL. That array must have the result's shape and
/// type.
#[unsafe(no_mangle)]
pub extern "C" fn af_transform_v2(
    out: Out<af_array>,
    r#in: af_array,
    transform: af_array,
    odim0: dim_t,
    odim1: dim_t,
    method: Enum<af_interp_type>,
    inverse: Flag,
) -> af_err {
    produce_into("af_transform_v2", out, |target| {
        warp::transform(
            target,
            &required("in", r#in)?,
            &required("transform", transform)?,
            [odim0, odim1],
            planar(method)?,
            inverse.get(),
        )
    })
}

/// Where a 3 x 3 matrix takes (0, 0), (0, `d0`), (`d1`, `d0`) and (`d1`, 0), as the rows of a 4 x 2 matrix.
#[unsafe(no_mangle)]
pub extern "C" fn af_transform_coordinates(out: Out<af_array>, tf: af_array, d0: f32, d1: f32) -> af_err {
    produce("af_transform_coordinates", out, || warp::transform_corners(&array("tf", tf)?, [d0, d1]))
}
