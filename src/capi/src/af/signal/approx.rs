//! Interpolation.

use std::ffi::c_int;

use ferrofire_core::{Array, Result, ensure};
use ferrofire_ops::interpolation::Method;
use ferrofire_ops::signal::{Positions, approx};

use crate::af::defines::af_interp_type::{self, *};
use crate::af::defines::{af_array, af_err};
use crate::arg::{Enum, Out, array, meanings};
use crate::call::{produce, produce_into};

meanings! {
    af_interp_type as Method, else Argument;
    AF_INTERP_NEAREST => Method::Nearest, AF_INTERP_LOWER => Method::Lower,
    AF_INTERP_LINEAR => Method::Linear, AF_INTERP_BILINEAR => Method::Linear,
    AF_INTERP_LINEAR_COSINE => Method::Cosine, AF_INTERP_BILINEAR_COSINE => Method::Cosine,
    AF_INTERP_CUBIC => Method::Cubic, AF_INTERP_BICUBIC => Method::Cubic,
    AF_INTERP_CUBIC_SPLINE => Method::Spline, AF_INTERP_BICUBIC_SPLINE => Method::Spline,
}

fn positions(name: &'static str, handle: af_array, dim: c_int, start: f64, step: f64) -> Result<Positions> {
    Ok(Positions { name, array: array(name, handle)?, dim, start, step })
}

fn along_one(
    target: Option<Array>,
    input: af_array,
    axis: Positions,
    method: Enum<af_interp_type>,
    off_grid: f32,
) -> Result<Array> {
    let method = || {
        let planar = [AF_INTERP_BILINEAR, AF_INTERP_BILINEAR_COSINE, AF_INTERP_BICUBIC, AF_INTERP_BICUBIC_SPLINE];
        let is_planar = planar.iter().any(|&member| member as c_int == method.0);
        ensure!(!is_planar, Argument, "method is {}, which needs two dimensions", method.0);
        method.get("method")
    };
    approx(target, &array("in", input)?, &[axis], method, off_grid)
}

/// The values of each column at the fractional rows `pos`, or `off_grid` outside it. `pos` is one column, or has one
/// for each column of `in`. A position that is NaN is outside. f16 is computed in f32.
#[unsafe(no_mangle)]
pub extern "C" fn af_approx1(
    out: Out<af_array>,
    r#in: af_array,
    pos: af_array,
    method: Enum<af_interp_type>,
    off_grid: f32,
) -> af_err {
    produce("af_approx1", out, || along_one(None, r#in, positions("pos", pos, 0, 0.0, 1.0)?, method, off_grid))
}

/// `af_approx1` along `interp_dim`, whose samples lie at `idx_start`, `idx_start + idx_step` and so on.
#[unsafe(no_mangle)]
pub extern "C" fn af_approx1_uniform(
    out: Out<af_array>,
    r#in: af_array,
    pos: af_array,
    interp_dim: c_int,
    idx_start: f64,
    idx_step: f64,
    method: Enum<af_interp_type>,
    off_grid: f32,
) -> af_err {
    produce("af_approx1_uniform", out, || {
        along_one(None, r#in, positions("pos", pos, interp_dim, idx_start, idx_step)?, method, off_grid)
    })
}

/// The values of each matrix at the fractional rows `pos0` and columns `pos1`, or `off_grid` outside it.
#[unsafe(no_mangle)]
pub extern "C" fn af_approx2(
    out: Out<af_array>,
    r#in: af_array,
    pos0: af_array,
    pos1: af_array,
    method: Enum<af_interp_type>,
    off_grid: f32,
) -> af_err {
    produce("af_approx2", out, || {
        let axes = [positions("pos0", pos0, 0, 0.0, 1.0)?, positions("pos1", pos1, 1, 0.0, 1.0)?];
        approx(None, &array("in", r#in)?, &axes, || method.get("method"), off_grid)
    })
}

/// `af_approx2` along any two dimensions, each with the position of its first sample and the step between them. The two
/// dimensions must differ.
#[unsafe(no_mangle)]
pub extern "C" fn af_approx2_uniform(
    out: Out<af_array>,
    r#in: af_array,
    pos0: af_array,
    interp_dim0: c_int,
    idx_start_dim0: f64,
    idx_step_dim0: f64,
    pos1: af_array,
    interp_dim1: c_int,
    idx_start_dim1: f64,
    idx_step_dim1: f64,
    method: Enum<af_interp_type>,
    off_grid: f32,
) -> af_err {
    produce("af_approx2_uniform", out, || {
        let axes = [
            positions("pos0", pos0, interp_dim0, idx_start_dim0, idx_step_dim0)?,
            positions("pos1", pos1, interp_dim1, idx_start_dim1, idx_step_dim1)?,
        ];
        approx(None, &array("in", r#in)?, &axes, || method.get("method"), off_grid)
    })
}

/// `af_approx1`, written into `*out` unless that is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn af_approx1_v2(
    out: Out<af_array>,
    r#in: af_array,
    pos: af_array,
    method: Enum<af_interp_type>,
    off_grid: f32,
) -> af_err {
    produce_into("af_approx1_v2", out, |target| {
        along_one(target, r#in, positions("pos", pos, 0, 0.0, 1.0)?, method, off_grid)
    })
}

/// `af_approx1_uniform`, written into `*out` unless that is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn af_approx1_uniform_v2(
    out: Out<af_array>,
    r#in: af_array,
    pos: af_array,
    interp_dim: c_int,
    idx_start: f64,
    idx_step: f64,
    method: Enum<af_interp_type>,
    off_grid: f32,
) -> af_err {
    produce_into("af_approx1_uniform_v2", out, |target| {
        along_one(target, r#in, positions("pos", pos, interp_dim, idx_start, idx_step)?, method, off_grid)
    })
}

/// `af_approx2`, written into `*out` unless that is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn af_approx2_v2(
    out: Out<af_array>,
    r#in: af_array,
    pos0: af_array,
    pos1: af_array,
    method: Enum<af_interp_type>,
    off_grid: f32,
) -> af_err {
    produce_into("af_approx2_v2", out, |target| {
        let axes = [positions("pos0", pos0, 0, 0.0, 1.0)?, positions("pos1", pos1, 1, 0.0, 1.0)?];
        approx(target, &array("in", r#in)?, &axes, || method.get("method"), off_grid)
    })
}

/// `af_approx2_uniform`, written into `*out` unless that is NULL.
#[unsafe(no_mangle)]
pub extern "C" fn af_approx2_uniform_v2(
    out: Out<af_array>,
    r#in: af_array,
    pos0: af_array,
    interp_dim0: c_int,
    idx_start_dim0: f64,
    idx_step_dim0: f64,
    pos1: af_array,
    interp_dim1: c_int,
    idx_start_dim1: f64,
    idx_step_dim1: f64,
    method: Enum<af_interp_type>,
    off_grid: f32,
) -> af_err {
    produce_into("af_approx2_uniform_v2", out, |target| {
        let axes = [
            positions("pos0", pos0, interp_dim0, idx_start_dim0, idx_step_dim0)?,
            positions("pos1", pos1, interp_dim1, idx_start_dim1, idx_step_dim1)?,
        ];
        approx(target, &array("in", r#in)?, &axes, || method.get("method"), off_grid)
    })
}
