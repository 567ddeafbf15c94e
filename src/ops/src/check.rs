//! Refusals that many functions share.

use ferrofire_core::{Array, DType, Result, ensure, error};

/// The dimensions that clients see.
pub const RANK: usize = 4;

/// A dimension's number.
pub fn dim(name: &str, dim: impl Into<i64>) -> Result<usize> {
    let dim = dim.into();
    let valid = usize::try_from(dim).ok().filter(|&dim| dim < RANK);
    valid.ok_or_else(|| error!(Argument, "{name} is {dim}, but must be 0, 1, 2 or 3"))
}

/// Refuses the array unless its type is one that `allowed` accepts, as `wanted` says in words.
pub fn dtype(name: &str, array: &Array, allowed: impl Fn(DType) -> bool, wanted: &str) -> Result<()> {
    ensure!(allowed(array.dtype()), Type, "{name} is {}, but must be {wanted}", array.dtype());
    Ok(())
}

pub fn same_shape((name, array): (&str, &Array), (other_name, other): (&str, &Array)) -> Result<()> {
    let (shape, other_shape) = (array.shape(), other.shape());
    ensure!(shape == other_shape, Size, "{name} is {shape} and {other_name} is {other_shape}, but they must match");
    Ok(())
}

pub fn same_type((name, array): (&str, &Array), (other_name, other): (&str, &Array)) -> Result<()> {
    let (dtype, other_dtype) = (array.dtype(), other.dtype());
    ensure!(
        dtype == other_dtype,
        DifferentTypes,
        "{name} is {dtype} and {other_name} is {other_dtype}, but they must match"
    );
    Ok(())
}

/// Refuses an array that the client has given to be filled, unless the result fits it.
pub fn output(target: &Array, result: &Array) -> Result<()> {
    ensure!(target.shape() == result.shape(), Size, "out is {}, but the result is {}", target.shape(), result.shape());
    ensure!(target.dtype() == result.dtype(), Type, "out is {}, but the result is {}", target.dtype(), result.dtype());
    Ok(())
}
