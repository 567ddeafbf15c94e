//! The feedback of a recursive filter.

use crate::{Buffer, DType, Result};

/// `count` packed columns of `len` floats, each with its own packed column of `order` taps.
#[derive(Clone, Copy)]
pub struct Feedback<'a> {
    /// Of 4 bytes or more.
    pub dtype: DType,
    pub len: usize,
    pub count: usize,
    pub order: usize,
    /// The weight of the oldest value comes first.
    pub taps: &'a Buffer,
}

pub trait Recurrence {
    /// For each `n` in turn, subtracts from `values[n]` every `taps[k] * values[n - order + k]` that exists.
    fn feed_back(&'static self, feedback: Feedback, values: &Buffer) -> Result<()>;
}
