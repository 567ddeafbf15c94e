//! Reductions of each run of equal keys: a segmented scan, read where the runs end.

use ferrofire_core::DType::*;
use ferrofire_core::device::Scan;
use ferrofire_core::{Array, Result, Shape, ensure};

use super::plain::{Reduction, widened};
use super::scan::{changes, ends_of_runs};
use crate::check;
use crate::data::flat;
use crate::expr::Expr;
use crate::index::{lookup, nonzero};

/// The key of each run, and its totals along `dim`.
pub fn by_key(reduction: Reduction, keys: &Array, values: &Array, dim: i32) -> Result<[Array; 2]> {
    let (dim, shape, len) = (check::dim("dim", dim)?, values.shape(), keys.len());
    ensure!(keys.shape().is_vector(), Argument, "keys is {}, but must be a vector", keys.shape());
    ensure!(shape[dim] == len, Argument, "vals is {shape}, but dimension {dim} must match the {len} keys");
    check::dtype("keys", keys, |dtype| matches!(dtype, S32 | U32), "s32 or u32")?;

    let (terms, op, dtype) = reduction.plan(values);
    let dtype = if reduction == Reduction::Product { widened(dtype) } else { dtype };
    if values.is_empty() {
        return Ok([keys.dtype(), dtype].map(|dtype| Array::zeros(keys.device(), dtype, Shape::EMPTY)));
    }
    let lined_up = keys.reshape(Shape::SCALAR.with(dim, len)?)?;
    let ends = nonzero(&ends_of_runs(&lined_up, dim).done()?)?;
    let heads = changes(&lined_up, dim, -1).done()?;
    let totals = terms.cast(widened(terms.dtype())).done()?.scan(Scan { op, dim, inclusive: true }, Some(&heads))?;
    let totals = Expr::from(lookup(&totals, &ends, dim as u32)).cast(dtype).done()?;
    // Stored, it lets go of the scan.
    totals.eval()?;
    Ok([lookup(&flat(keys)?, &ends, 0)?, totals])
}
