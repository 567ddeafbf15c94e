//! Medians, by selection.

use ferrofire_core::DType::*;
use ferrofire_core::{Array, Layout, Result, Scalar, Shape, ensure};

use super::lines::Lines;
use crate::check;
use crate::expr::{Formula, holding};

/// Integers give `F32`, unless there is nothing to compare.
pub fn along(input: &Array, dim: i64) -> Result<Array> {
    check_input(input)?;
    let dim = check::dim("dim", dim)?;
    if input.shape()[dim] == 1 {
        return Ok(input.clone());
    }
    let (middle, shape) = (middle(input, dim)?, input.shape().collapsed(dim..dim + 1));
    let (count, dtype) = (middle.shape()[0], if input.dtype().is_float() { input.dtype() } else { F32 });
    if count == 1 {
        return middle.reshape(shape)?.expr().cast(dtype).done();
    }
    let strides = Layout::packed(shape).strides.map(|stride| 2 * stride);
    let side =
        |offset| middle.rearranged(|_| Layout { shape, strides, offset }).map(|side| side.expr().cast(holding(input)));
    let (low, high) = (side(0)?, side(1)?);
    // Halving first cannot overflow, but would round the smallest numbers.
    let sum = &low + &high;
    sum.is_finite().select(&(&sum * 0.5), low * 0.5 + high * 0.5).cast(dtype).done()
}

pub fn whole(input: &Array) -> Result<f64> {
    check_input(input)?;
    let (dtype, bytes) = (input.dtype(), middle(&input.reshape(input.shape().flat())?, 0)?.to_bytes()?);
    let [low, high] = [0, bytes.len() - dtype.size()].map(|at| Scalar::from_bytes(dtype, &bytes[at..]).parts()[0]);
    Ok(low.midpoint(high))
}

fn check_input(input: &Array) -> Result<()> {
    ensure!(!input.is_empty(), Argument, "in is empty, so it has no median");
    let is_allowed = |dtype| !matches!(dtype, B8 | S64 | U64 | C32 | C64);
    check::dtype("in", input, is_allowed, "a real float, or an integer of at most 32 bits")
}

/// A column for each line, with its one or two middle elements.
fn middle(input: &Array, dim: usize) -> Result<Array> {
    let lines = Lines::new(input, dim)?;
    let (device, runs) = (input.device(), lines.runs(false));
    let ranks = (runs.len - 1) / 2..runs.len / 2 + 1;
    let shape = Shape::new(&[ranks.len(), runs.count])?;
    Array::generate(device, input.dtype(), shape, |output| device.select(runs, ranks, output))
}
