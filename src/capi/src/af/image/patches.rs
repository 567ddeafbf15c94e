//! The windows of an image as a matrix, and back.

use ferrofire_ops::image::patches::{Patches, unwrap, wrap};

use crate::af::defines::{af_array, af_err, dim_t};
use crate::arg::{Flag, Out, array, required};
use crate::call::{produce, produce_into};

/// A column, or else a row, for each `wx` x `wy` window. They lie `sx` and `sy` apart, within `px` and `py` zeros.
#[unsafe(no_mangle)]
pub extern "C" fn af_unwrap(
    out: Out<af_array>,
    r#in: af_array,
    wx: dim_t,
    wy: dim_t,
    sx: dim_t,
    sy: dim_t,
    px: dim_t,
    py: dim_t,
    is_column: Flag,
) -> af_err {
    produce("af_unwrap", out, || {
        let patches = Patches { window: [wx, wy], stride: [sx, sy], padding: [px, py], is_column: is_column.get() };
        unwrap(&array("in", r#in)?, patches)
    })
}

/// Puts the windows of `af_unwrap` back into an `ox` x `oy` image. Where they overlap, they add up.
#[unsafe(no_mangle)]
pub extern "C" fn af_wrap(
    out: Out<af_array>,
    r#in: af_array,
    ox: dim_t,
    oy: dim_t,
    wx: dim_t,
    wy: dim_t,
    sx: dim_t,
    sy: dim_t,
    px: dim_t,
    py: dim_t,
    is_column: Flag,
) -> af_err {
    produce("af_wrap", out, || {
        let patches = Patches { window: [wx, wy], stride: [sx, sy], padding: [px, py], is_column: is_column.get() };
        wrap(None, &required("in", r#in)?, [ox, oy], patches)
    })
}

/// `af_wrap`, added onto the array that `out` holds unless that is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn af_wrap_v2(
    out: Out<af_array>,
    r#in: af_array,
    ox: dim_t,
    oy: dim_t,
    wx: dim_t,
    wy: dim_t,
    sx: dim_t,
    sy: dim_t,
    px: dim_t,
    py: dim_t,
    is_column: Flag,
) -> af_err {
    produce_into("af_wrap_v2", out, |target| {
        let patches = Patches { window: [wx, wy], stride: [sx, sy], padding: [px, py], is_column: is_column.get() };
        wrap(target, &required("in", r#in)?, [ox, oy], patches)
    })
}
