//! Arithmetic, comparisons and mathematical functions.

pub mod binary;
pub mod unary;

use ferrofire_core::{Array, Result};

use super::defines::{af_array, af_err};
use crate::arg::Out;
use crate::call::{answer, publish};

/// These functions stay lazy even when they read memory whose address a client has, as they do in ArrayFire.
fn lazily(name: &str, out: Out<af_array>, mut body: impl FnMut() -> Result<Array>) -> af_err {
    answer(name, out, || body().and_then(publish_lazy))
}

fn publish_lazy(array: Array) -> Result<af_array> {
    array.watch().map(|()| publish(array))
}
