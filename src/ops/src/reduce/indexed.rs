//! Extremes, and where they are.

use std::ops::Range;

use ferrofire_core::DType::*;
use ferrofire_core::{Array, DType, Layout, ReduceOp, Result, Scalar, Shape, ensure};

use super::plain::widened;
use crate::check::{self, RANK};
use crate::data::coordinate;
use crate::expr::{Expr, Formula};

/// As in ArrayFire, the last of equal minima wins, and the first of equal maxima.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extreme {
    Min,
    Max,
}

impl Extreme {
    /// Reverses the order for a maximum, and so undoes itself.
    fn oriented(self, values: Expr) -> Expr {
        match self {
            Self::Min => values,
            Self::Max if values.dtype().is_float() => -values,
            Self::Max => values ^ -1,
        }
    }

    /// The values and their `U32` positions within `dims`, among the elements that are `eligible`.
    fn find(self, input: &Array, dims: Range<usize>, eligible: Option<Expr>) -> Result<[Array; 2]> {
        let (x, shape) = (input.expr(), input.shape());
        let count = shape.split(dims.clone())[1];
        ensure!(count < u32::MAX as usize, Size, "in is {shape}, which has more elements than a u32 can number");
        let numbered = Layout::packed(shape.collapsed(0..dims.start).collapsed(dims.end..RANK));
        let position = Array::positions(input.device(), DType::index_for(count), &numbered).expr();
        let mut rank = self.oriented(match input.dtype() {
            C32 | C64 => x.abs(),
            B8 => x.ne(0).cast(U32),
            dtype => x.cast(widened(dtype)),
        });
        let in_order = |number: Expr| if self == Self::Min { (count - 1) as f64 - number } else { number };
        let mut label = in_order(position.clone()).cast(if rank.dtype().size() == 4 { U32 } else { U64 });
        if let Some(eligible) = eligible {
            rank = eligible.select(&rank, rank.scalar(Scalar::highest(rank.dtype())));
            label = eligible.select(&label, -1);
        }
        let label = rank.then(|rank| rank.least(&label.done()?, dims.clone())).done()?;
        let found = label.expr().lt(count).select(&in_order(label.expr()), 0).cast(U32).done()?;
        let value = match input.dtype() {
            C32 | C64 => position.eq(&found).select(&x, 0).sum(dims),
            dtype => self.oriented(rank.reduce(ReduceOp::Min, dims)).cast(dtype),
        };
        let value = if input.dtype().is_float() { label.expr().lt(count).select(&value, f64::NAN) } else { value };
        Ok([value.done()?, found])
    }
}

fn unless_trivial(input: &Array, dim: i32, find: impl FnOnce(usize) -> Result<[Array; 2]>) -> Result<[Array; 2]> {
    let dim = check::dim("dim", dim)?;
    ensure!(!input.is_empty(), Argument, "in is empty, so it has no extreme");
    if dim < input.shape().rank() {
        find(dim)
    } else {
        Ok([input.clone(), Array::zeros(input.device(), U32, input.shape())])
    }
}

pub fn indexed_along(extreme: Extreme, input: &Array, dim: i32) -> Result<[Array; 2]> {
    unless_trivial(input, dim, |dim| extreme.find(input, dim..dim + 1, None))
}

pub fn indexed_whole(extreme: Extreme, input: &Array) -> Result<[Array; 2]> {
    unless_trivial(input, 0, |_| extreme.find(input, 0..RANK, None))
}

/// The maximum of only the first `lengths` elements of each line, and at least the first.
pub fn ragged_max(input: &Array, lengths: &Array, dim: i32) -> Result<[Array; 2]> {
    unless_trivial(input, dim, |dim| {
        let (wanted, shape): (Shape, _) = (input.shape().collapsed(dim..dim + 1), lengths.shape());
        ensure!(shape == wanted, Argument, "ragged_len is {shape}, but must be {wanted}");
        check::dtype("ragged_len", lengths, |dtype| dtype == U32, "u32")?;
        let eligible = coordinate(input.device(), input.shape(), dim).lt(lengths.expr().max(1));
        Extreme::Max.find(input, dim..dim + 1, Some(eligible))
    })
}
