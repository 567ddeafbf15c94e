//! Counts of values in evenly spaced bins.

use ferrofire_core::DType::*;
use ferrofire_core::{Array, Result, ensure};

use super::moments::working;
use crate::check;
use crate::expr::Formula;

/// A column of `bins` counts for each matrix. Values outside the range, and NaN, count in the nearest or first bin.
pub fn histogram(input: &Array, bins: u32, low: f64, high: f64) -> Result<Array> {
    if input.is_empty() {
        return Ok(input.clone());
    }
    check::dtype("in", input, |dtype| !dtype.is_complex(), "real")?;
    ensure!((1..=i32::MAX as u32).contains(&bins), Argument, "nbins is {bins}, but must be from 1 to 2^31 - 1");
    let exact = matches!(input.dtype(), S32 | U32) && input.device().info().has_f64 && low.abs().max(high.abs()) > 1e7;
    let x = input.expr().cast(if exact { F64 } else { working(input.dtype()) });
    // ArrayFire's bins are as wide as an f32 says, whatever the type.
    let width = f64::from(((high - low) / f64::from(bins)) as f32);
    ((x - low) / width).cast(S32).clamp(0, bins as i32 - 1).done()?.histogram(2, bins as usize)
}
