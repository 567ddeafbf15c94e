//! Counts of values in evenly spaced bins.

use ferrofire_core::DType::*;
use ferrofire_core::{Array, Result, ensure};

use crate::check;
use crate::expr::{Formula, Operand, widest};

/// Below this, `F32` holds whole numbers exactly.
const WHOLE: f64 = (1 << 24) as f64;
/// While the range's ends lie within so many bins of zero, `F32` places an edge to a small part of a bin.
const NEAR: f64 = (1 << 16) as f64;

/// A column of `bins` counts for each matrix. Values outside the range count in the nearest bin, and NaN in none.
pub fn histogram(input: &Array, bins: u32, low: f64, high: f64) -> Result<Array> {
    if input.is_empty() {
        return Ok(input.clone());
    }
    check::dtype("in", input, |dtype| !dtype.is_complex(), "real")?;
    ensure!((1..=i32::MAX as u32).contains(&bins), Argument, "nbins is {bins}, but must be from 1 to 2^31 - 1");
    let (count, span, reach) = (f64::from(bins), (high - low).abs(), low.abs().max(high.abs()));
    let is_coarse = match input.dtype() {
        F64 => false,
        F16 | F32 => (1e-25..1e25).contains(&span) && reach / span * count < NEAR,
        _ => (reach + span) * count < WHOLE && low.fract() == 0.0 && high.fract() == 0.0,
    };
    let mut x = input.expr().cast(if is_coarse { F32 } else { widest(input) });
    let unit = if reach > 1e290 { 2f64.powi(-64) } else { 1.0 };
    if unit != 1.0 {
        x = x * unit;
    }
    // Dividing last leaves a value on an edge exactly there. A power of two can be divided out first.
    let (above, width) = (x - low * unit, high * unit - low * unit);
    let is_binary = is_coarse && span == span.log2().round().exp2();
    let place = if is_binary { above * (count / width) } else { above * count / width }.clamp(0, count - 1.0);
    // With no range, its one value gives NaN too.
    let lost = if span == 0.0 { 0 } else { -1 };
    lost.beside(&place).max(place).cast(S32).done()?.histogram(2, bins as usize)
}
