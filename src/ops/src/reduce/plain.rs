//! Reductions along one dimension or over a whole array, straight from the lazy graph.

use std::ops::Range;

use ferrofire_core::DType::{self, *};
use ferrofire_core::{Array, ReduceOp, Result, Scalar, Shape, ensure};

use crate::check::{self, RANK};
use crate::expr::{Expr, Formula, promote, widest};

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
            (Self::Min | Self::Max, B8) => (x.ne(0), extreme, B8),
            (Self::Min | Self::Max, F16) => (x.cast(F32), extreme, F16),
            (Self::Min | Self::Max, _) => (x, extreme, dtype),
        }
    }

    fn fold(self, input: &Array, dims: Range<usize>) -> Result<Array> {
        let (terms, op, dtype) = self.plan(input);
        if input.shape()[dims.clone()].contains(&0) {
            ensure!(!matches!(self, Self::Min | Self::Max), Argument, "in is empty, so it has no extreme");
            let nothing = Scalar::from_integer(dtype, matches!(self, Self::Product | Self::All).into());
            return Ok(Array::full(input.device(), nothing, input.shape().collapsed(dims)));
        }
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
    let is_arithmetic = !matches!(reduction, Reduction::Count | Reduction::All | Reduction::Any);
    // ArrayFire returns these inputs as they are, in their own type.
    if input.shape() == Shape::EMPTY || is_arithmetic && !input.is_empty() && dim >= input.shape().rank() {
        return Ok(input.clone());
    }
    reduction.fold(input, dim..dim + 1)
}

/// An array of one element.
pub fn whole(reduction: Reduction, input: &Array) -> Result<Array> {
    let counts = reduction == Reduction::Count || (reduction, input.dtype()) == (Reduction::Sum, B8);
    if counts && input.len() > u32::MAX as usize {
        return input.expr().ne(0).cast(U64).reduce(ReduceOp::Sum, 0..RANK).done();
    }
    reduction.fold(input, 0..RANK)
}

/// [`whole`], for a client that takes it as a double: it may be more than the array's own type holds.
pub fn number(reduction: Reduction, input: &Array) -> Result<Scalar> {
    let (x, dtype) = (input.expr(), input.dtype());
    let of = |values: Expr| {
        let values = values.done()?;
        match reduction.plan(&values) {
            (terms, op, dtype) if dtype == terms.dtype() && (1..=u32::MAX as usize).contains(&values.len()) => {
                terms.done()?.total(op)
            }
            _ => whole(reduction, &values)?.first(),
        }
    };
    let doubled = || of(x.cast(promote(dtype, widest(input))));
    match reduction {
        Reduction::Sum if dtype.is_integer() && dtype.size() == 8 => {
            let [high, low] = [&x >> 32, (&x & 0xffff_ffff_u64).cast(U64)].map(|half| whole(reduction, &half.done()?));
            let exact = |half: Result<Array>| half?.first().map(|sum| sum.integer().unwrap_or_default());
            Ok(Scalar::from_integer(F64, (exact(high)? << 32) + exact(low)?))
        }
        Reduction::Sum if dtype.is_integer() && input.len() >> (32 - 8 * dtype.size()) > 0 => of(x.cast(S64)),
        // Integers give NaN only where a zero meets an overflow.
        Reduction::Product if dtype.is_integer() => {
            doubled().map(|product| if product.parts()[0].is_nan() { Scalar::from_f64(F64, 0.0) } else { product })
        }
        Reduction::Sum | Reduction::Product if matches!(dtype, F16 | F32 | C32) => {
            let quick = of(x.clone())?;
            let size = quick.parts().iter().map(|part| part.abs() as f32).sum::<f32>();
            if size.is_normal() || reduction == Reduction::Sum && size.is_finite() { Ok(quick) } else { doubled() }
        }
        _ => of(x.clone()),
    }
}
