//! Norms of vectors and matrices.

use std::ops::Range;

use ferrofire_core::device::ReduceOp;
use ferrofire_core::{Array, DType, Result, ensure};

use super::solver::check_single;
use crate::expr::{Expr, Formula};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Norm {
    /// Of all the elements, with this exponent.
    Vector(f64),
    /// The second exponent's norm of the first's norms of the columns.
    Columns(f64, f64),
    /// The largest sum of a row.
    Rows,
    /// Refused, as ArrayFire's tests require.
    Spectral,
}

/// The `p`-norm of magnitudes.
fn along(sizes: &Expr, p: f64, dims: Range<usize>) -> Expr {
    match p {
        1.0 => sizes.sum(dims),
        2.0 => sizes.square().sum(dims).sqrt(),
        f64::INFINITY => sizes.reduce(ReduceOp::Max, dims),
        _ => sizes.pow(p).sum(dims).pow(1.0 / p),
    }
}

pub fn norm(input: &Array, norm: Norm) -> Result<f64> {
    check_single("in", input)?;
    ensure!(input.dtype().is_float(), Argument, "in is {}, but must be a float", input.dtype());
    if input.is_empty() {
        return Ok(0.0);
    }
    ensure!(
        norm != Norm::Spectral,
        NotSupported,
        "type is AF_NORM_MATRIX_2; take the first singular value from af_svd"
    );
    let number = |value: Expr| value.done()?.first().map(|value| value.parts()[0]);
    let measure = |sizes: &Expr| match norm {
        Norm::Vector(p) => number(along(sizes, p, 0..2)),
        Norm::Columns(p, q) => number(along(&along(sizes, p, 0..1), q, 1..2)),
        Norm::Rows | Norm::Spectral => number(sizes.sum(1..2).reduce(ReduceOp::Max, 0..1)),
    };
    let input = &input.convert(if input.dtype() == DType::F16 { DType::F32 } else { input.dtype() })?;
    let sizes = || input.expr().abs();
    let plain = measure(&sizes())?;
    // Powers overflow or vanish long before the norm does; those of the scaled elements do neither.
    let tiny = if input.dtype().is_double() { 1e-140 } else { 1e-15 };
    if plain.is_nan() || plain.is_finite() && plain > tiny {
        return Ok(plain);
    }
    let largest = number(sizes().reduce(ReduceOp::Max, 0..2))?;
    if largest > 0.0 && largest.is_finite() { Ok(measure(&(sizes() / largest))? * largest) } else { Ok(plain) }
}
