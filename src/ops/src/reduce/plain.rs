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
    Min,
    Max,
    /// Of the elements that are not zero.
    Count,
}

impl Reduction {
    /// What is folded, in the type that it is folded in.
    fn terms(self, input: &Array) -> Expr {
        let x = input.expr();
        match (self, input.dtype()) {
            (Self::Count, _) | (Self::Sum, B8) => x.ne(0).cast(U32),
            (Self::Sum, dtype) => x.cast(widened(dtype)),
            (Self::Min | Self::Max, B8) => x.gt(0),
            (Self::Min | Self::Max, F16) => x.cast(F32),
            (Self::Min | Self::Max, _) => x,
        }
    }

    fn op(self) -> ReduceOp {
        match self {
            Self::Sum | Self::Count => ReduceOp::Sum,
            Self::Min => ReduceOp::Min,
            Self::Max => ReduceOp::Max,
        }
    }

    fn fold(self, input: &Array, dims: Range<usize>) -> Result<Array> {
        let folded = self.terms(input).then(|terms| terms.reduce(self.op(), dims));
        if matches!(self, Self::Min | Self::Max) { folded.cast(input.dtype()) } else { folded }.done()
    }
}

/// The type in which elements are added or multiplied.
fn widened(dtype: DType) -> DType {
    match dtype {
        S8 | S16 => S32,
        B8 | U8 | U16 => U32,
        F16 => F32,
        other => other,
    }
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
        let nothing = Scalar::from_integer(reduction.terms(input).dtype(), 0);
        return Ok(Array::full(input.device(), nothing, Shape::SCALAR));
    }
    let counts = reduction == Reduction::Count || (reduction, input.dtype()) == (Reduction::Sum, B8);
    if counts && input.len() > u32::MAX as usize {
        return reduction.terms(input).cast(U64).done()?.reduce(ReduceOp::Sum, 0..RANK);
    }
    reduction.fold(input, 0..RANK)
}
