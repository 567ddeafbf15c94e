//! How two arrays vary together.

use ferrofire_core::{Array, DType, Result, ensure};

use super::moments::{Bias, Moments, statistic, working};
use crate::check::{self, RANK};
use crate::expr::{Expr, Formula};

/// The products of the two arrays' distances from their means, and the moments of each.
fn products(x: &Array, y: &Array) -> Result<(Expr, [Moments; 2])> {
    ensure!(x.shape() == y.shape(), Argument, "X is {} and Y is {}, but they must match", x.shape(), y.shape());
    ensure!(x.dtype() == y.dtype(), Argument, "X is {} and Y is {}, but they must match", x.dtype(), y.dtype());
    check::dtype("X", x, |dtype| !dtype.is_complex(), "real")?;
    ensure!(!x.is_empty(), Size, "X is empty");
    let moments = [Moments::new(x, None, None)?, Moments::new(y, None, None)?];
    let distance = |array: &Array, moments: &Moments| array.expr().cast(working(array.dtype())) - &moments.mean;
    Ok((distance(x, &moments[0]) * distance(y, &moments[1]), moments))
}

/// Of each pair of columns, about the means of the whole matrices, as in ArrayFire.
pub fn covariance(x: &Array, y: &Array, bias: Bias) -> Result<Array> {
    ensure!(x.shape().rank() <= 2, Argument, "X is {}, but must have at most two dimensions", x.shape());
    let (products, _) = products(x, y)?;
    check::dtype("X", x, |dtype| dtype != DType::B8, "a number")?;
    (products.sum(0..1) / (x.shape()[0] - bias as usize)).cast(statistic(x.dtype())).done()
}

/// Pearson's coefficient of the whole arrays.
pub fn correlation(x: &Array, y: &Array) -> Result<Array> {
    let (products, [x, y]) = products(x, y)?;
    (products.sum(0..RANK) / (x.spread.sqrt() * y.spread.sqrt())).done()
}
