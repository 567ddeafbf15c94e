//! Reductions along one dimension or over a whole array, straight from the lazy graph.

use std::ops::Range;

use ferrofire_core::DType::{self, *};
use ferrofire_core::device::ReduceOp;
use ferrofire_core::{Array, Result, Scalar, Shape, ensure};

use crate::check::{self, RANK};
use crate::expr::{Expr, Formula};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    Sum,
    Product,
    Min,
    Max,
    /// This and the next two ask of each element whether it is not zero.
    Count,
    All,
    Any,
}

impl Reduction {
    /// What is folded and how, and the type of the answer.
    pub(super) fn plan(self, input: &Array) -> (Expr, ReduceOp, DType) {
        let (x, dtype) = (input.expr(), input.dtype());
        let extreme = if self == Self::Min { ReduceOp::Min } else { ReduceOp::Max };
        match (self, dtype) {
            (Self::Count, _) | (Self::Sum, B8) => (x.ne(0).cast(U32), ReduceOp::Sum, U32),
            (Self::All, _) | (Self::Product, B8) => (x.ne(0), ReduceOp::Min, B8),
            (Self::Any, _) => (x.ne(0), ReduceOp::Max, B8),
            (Self::Sum, _) => (x.cast(widened(dtype)), ReduceOp::Sum, widened(dtype)),
            (Self::Product, _) => (x.cast(widened(dtype)), ReduceOp::Product, widened(dtype)),
            (Self::Min | Self::Max, B8) => (x.gt(0), extreme, B8),
            (Self::Min | Self::Max, F16) => (x.cast(F32), extreme, F16),
            (Self::Min | Self::Max, _) => (x, extreme, dtype),
        }
    }

    fn fold(self, input: &Array, dims: Range<usize>) -> Result<Array> {
        let (terms, op, dtype) = self.plan(input);
        terms.reduce(op, dims).cast(dtype).done()
    }
}

/// The type in which elements are added or multiplied.
pub(crate) fn widened(dtype: DType) -> DType {
    match dtype {
        S8 | S16 => S32,
        B8 | U8 | U16 => U32,
        F16 => F32,
        other => other,
    }
}

/// Lazily puts `value` in the place of each NaN.
pub fn replace_nan(input: &Array, value: f64) -> Result<Array> {
    let x = input.expr();
    if input.dtype().is_float() { x.eq(&x).select(&x, value).done() } else { Ok(input.clone()) }
}

pub fn along(reduction: Reduction, input: &Array, dim: i32) -> Result<Array> {
    let dim = check::dim("dim", dim)?;
    // ArrayFire returns the input as it is, even for a count.
    if dim >= input.shape().rank() {
        return Ok(input.clone());
    }
    reduction.fold(input, dim..dim + 1)
}

/// An array of one element.
pub fn whole(reduction: Reduction, input: &Array) -> Result<Array> {
    if input.is_empty() {
        ensure!(!matches!(reduction, Reduction::Min | Reduction::Max), Argument, "in is empty, so it has no extreme");
        let nothing = matches!(reduction, Reduction::Product | Reduction::All);
        return Ok(Array::full(
            input.device(),
            Scalar::from_integer(reduction.plan(input).2, nothing.into()),
            Shape::SCALAR,
        ));
    }
    let counts = reduction == Reduction::Count || (reduction, input.dtype()) == (Reduction::Sum, B8);
    if counts && input.len() > u32::MAX as usize {
        return input.expr().ne(0).cast(U64).reduce(ReduceOp::Sum, 0..RANK).done();
    }
    reduction.fold(input, 0..RANK)
}
