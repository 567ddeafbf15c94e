//! Running totals.

use ferrofire_core::DType::*;
use ferrofire_core::device::Scan;
use ferrofire_core::{Array, EdgeRule, ReduceOp, Result, ensure};

use super::plain::{replace_nan, widened};
use crate::check::{self, RANK};
use crate::data::coordinate;
use crate::expr::{Expr, Formula};

/// Whether each key differs from its neighbour `step` further along `dim`. One at the end does not.
pub(crate) fn changes(keys: &Array, dim: usize, step: isize) -> Expr {
    let mut starts = [0; RANK];
    starts[dim] = step;
    Expr::from(keys.window(keys.shape(), &starts, EdgeRule::Clamp)).ne(keys)
}

/// Whether each key is the last of a run of equal ones along `dim`.
pub(crate) fn ends_of_runs(keys: &Array, dim: usize) -> Expr {
    changes(keys, dim, 1) | coordinate(keys.device(), keys.shape(), dim).eq(keys.shape()[dim] - 1)
}

/// Running sums, in the type that `af_sum` gives.
pub fn accumulate(input: &Array, dim: i32) -> Result<Array> {
    scan(&if input.dtype() == B8 { input.expr().ne(0).done()? } else { input.clone() }, dim, ReduceOp::Sum, true)
}

pub fn scan(input: &Array, dim: i32, op: ReduceOp, inclusive: bool) -> Result<Array> {
    segmented(input, dim, op, inclusive, |_| Ok(None))
}

/// The totals begin anew wherever the key changes.
pub fn scan_by_key(keys: &Array, input: &Array, dim: i32, op: ReduceOp, inclusive: bool) -> Result<Array> {
    segmented(input, dim, op, inclusive, |dim| {
        let (shape, key_shape) = (input.shape(), keys.shape());
        ensure!(shape == key_shape, Argument, "key is {key_shape} and in is {shape}, but they must match");
        check::dtype("key", keys, |dtype| matches!(dtype, S32 | U32 | S64 | U64), "s32, u32, s64 or u64")?;
        changes(keys, dim, -1).done().map(Some)
    })
}

fn segmented(
    input: &Array,
    dim: i32,
    op: ReduceOp,
    inclusive: bool,
    heads: impl FnOnce(usize) -> Result<Option<Array>>,
) -> Result<Array> {
    let dim = check::dim("dim", dim)?;
    // ArrayFire returns these inputs as they are, in their own type.
    if input.is_empty() || inclusive && dim >= input.shape().rank() {
        return Ok(input.clone());
    }
    let heads = heads(dim)?;
    let totals = input.expr().cast(widened(input.dtype())).done()?.scan(Scan { op, dim, inclusive }, heads.as_ref())?;
    match op {
        // Before its first number, an extreme is an infinity; or, by magnitude, zero.
        ReduceOp::Min if !inclusive => replace_nan(&totals, f64::INFINITY),
        ReduceOp::Max if !inclusive && totals.dtype().is_complex() => replace_nan(&totals, 0.0),
        ReduceOp::Max if !inclusive => replace_nan(&totals, f64::NEG_INFINITY),
        _ => Ok(totals),
    }
}
