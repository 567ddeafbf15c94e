//! How two arrays vary together.

use ferrofire_core::{Array, DType, Result, ensure};

use super::moments::{Bias, Moments};
use crate::check;

fn check_pair(x: &Array, y: &Array) -> Result<()> {
    ensure!(x.shape() == y.shape(), Argument, "X is {} and Y is {}, but they must match", x.shape(), y.shape());
    ensure!(x.dtype() == y.dtype(), Argument, "X is {} and Y is {}, but they must match", x.dtype(), y.dtype());
    check::dtype("X", x, |dtype| !dtype.is_complex(), "real")?;
    ensure!(!x.is_empty(), Size, "X is empty");
    Ok(())
}

/// Of each pair of columns.
pub fn covariance(x: &Array, y: &Array, bias: Bias) -> Result<Array> {
    ensure!(x.shape().rank() <= 2, Argument, "X is {}, but must have at most two dimensions", x.shape());
    check_pair(x, y)?;
    check::dtype("X", x, |dtype| dtype != DType::B8, "a number")?;
    Moments::new(x, None, Some(0))?.covariance(y, bias)
}

/// Pearson's coefficient of the whole arrays.
pub fn correlation(x: &Array, y: &Array) -> Result<Array> {
    check_pair(x, y)?;
    Moments::new(x, None, None)?.correlation(y)
}
