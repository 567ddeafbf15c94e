//! ArrayFire's example of how to add a function, which serves as ours.

use ferrofire_core::DType::*;
use ferrofire_core::{Array, Result, ensure};

use crate::check;
use crate::expr::Formula;

/// Adds an array to itself.
pub fn doubled(input: &Array) -> Result<Array> {
    ensure!(input.shape().rank() <= 3, Argument, "in is {}, but must have at most 3 dimensions", input.shape());
    let is_allowed = |dtype| !matches!(dtype, F16 | S16 | U16 | S64 | U64);
    check::dtype("in", input, is_allowed, "neither a 16-bit type nor a 64-bit integer")?;
    (input.expr() + input).done()
}
