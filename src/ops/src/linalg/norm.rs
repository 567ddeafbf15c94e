//! Norms of vectors and matrices.

use std::ops::Range;

use ferrofire_core::{Array, DType, ReduceOp, Result, Scalar, ensure};

use super::solver::check_single;
use crate::expr::{Expr, Formula, Operand};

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

/// NaN counts as infinite, where a maximum would skip it.
fn largest(sizes: &Expr, dims: Range<usize>) -> Expr {
    f64::INFINITY.beside(sizes).min(sizes).reduce(ReduceOp::Max, dims)
}

/// The `p`-norm of magnitudes.
fn along(sizes: &Expr, p: f64, dims: Range<usize>) -> Expr {
    match p {
        1.0 => sizes.sum(dims),
        2.0 => sizes.square().sum(dims).sqrt(),
        f64::INFINITY => largest(sizes, dims),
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
        Norm::Vector(2.0) => {
            number(sizes.square().sum(0..2)).map(|sum| Scalar::from_f64(sizes.dtype(), sum.sqrt()).parts()[0])
        }
        Norm::Vector(p) => number(along(sizes, p, 0..2)),
        Norm::Columns(p, q) => number(along(&along(sizes, p, 0..1), q, 1..2)),
        Norm::Rows | Norm::Spectral => number(largest(&sizes.sum(1..2), 0..1)),
    };
    let input = &input.convert(if input.dtype() == DType::F16 { DType::F32 } else { input.dtype() })?;
    let sizes = || input.expr().abs();
    let plain = measure(&sizes())?;
    // Powers overflow or vanish long before the norm does; those of the scaled elements do neither.
    let power = match norm {
        Norm::Vector(p) => p,
        Norm::Columns(p, q) => [p, q].into_iter().filter(|power| power.is_finite()).fold(1.0, f64::max),
        Norm::Rows | Norm::Spectral => 1.0,
    };
    let tiny: f64 = if input.dtype().is_double() { 1e-280 } else { 1e-30 };
    if plain.is_finite() && plain > tiny.powf(if power.is_finite() { power.max(1.0).recip() } else { 1.0 }) {
        return Ok(plain);
    }
    if number(input.expr().is_nan().reduce(ReduceOp::Max, 0..2))? > 0.0 {
        return Ok(f64::NAN);
    }
    let [real, imaginary] = [input.expr().real(), input.expr().imag()];
    let unit = number(real.abs().max(imaginary.abs()).reduce(ReduceOp::Max, 0..2))?;
    if unit > 0.0 && unit.is_finite() { Ok(measure(&(real / unit).hypot(imaginary / unit))? * unit) } else { Ok(plain) }
}
