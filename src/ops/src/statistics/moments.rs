//! Means and variances, in one pass over the lazy input.

use std::ops::Range;

use ferrofire_core::DType::{self, *};
use ferrofire_core::device::ReduceOp;
use ferrofire_core::{Array, Result, Scalar, Shape, ensure};

use crate::check::{self, RANK};
use crate::expr::{Expr, Formula};

/// What a variance divides by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bias {
    /// The total weight.
    Population = 0,
    /// One less.
    Sample = 1,
}

/// The type of a statistic of `dtype`.
pub(super) fn statistic(dtype: DType) -> DType {
    match dtype {
        S64 | U64 => F64,
        _ if dtype.is_float() => dtype,
        _ => F32,
    }
}

/// The type in which it is computed.
pub(super) fn working(dtype: DType) -> DType {
    if dtype == F16 { F32 } else { statistic(dtype) }
}

pub struct Moments {
    pub(super) mean: Expr,
    /// The weighted sum of squared distances from the mean.
    pub(super) spread: Expr,
    weight: Expr,
    dtype: DType,
}

impl Moments {
    /// Along `dim`, or without one, of the whole array. Weights broadcast.
    pub fn new(input: &Array, weights: Option<&Array>, dim: Option<i64>) -> Result<Self> {
        let dims = match dim {
            Some(dim) => check::dim("dim", dim).map(|dim| dim..dim + 1)?,
            None => 0..RANK,
        };
        let (x, shape) = (input.expr().cast(working(input.dtype())), input.shape());
        let number = |value: f64, shape| Array::full(input.device(), Scalar::from_f64(x.dtype().real(), value), shape);
        let weights = match weights {
            Some(weights) => {
                let (dtype, own) = (weights.dtype(), weights.shape());
                ensure!(matches!(dtype, F32 | F64), Argument, "weights is {dtype}, but must be f32 or f64");
                let fits = shape.broadcast(&own).is_ok_and(|both| both == shape);
                ensure!(fits, Argument, "weights is {own}, which does not broadcast to in, {shape}");
                weights.expr().cast(x.dtype().real()).done()?
            }
            None => number(1.0, Shape::SCALAR),
        };
        let of = |part: Expr, dims: Range<usize>| match input.is_empty() {
            true => Ok([0.0; 3].map(|value| number(value, shape.collapsed(dims.clone())))),
            false => {
                Array::reduce_together([&part.done()?, &number(0.0, Shape::SCALAR), &weights], ReduceOp::Moments, dims)
            }
        };
        let [mut mean, mut spread, weight] = of(x.real(), dims.clone())?.map(|moment| moment.expr());
        if input.dtype().is_complex() {
            // ArrayFire squares complex distances without conjugating, and (a + b)^2 - a^2 - b^2 gives the cross term.
            let [imaginary_mean, imaginary_spread, _] = of(x.imag(), dims.clone())?;
            let [_, diagonal_spread, _] = of(x.real() + x.imag(), dims)?;
            mean = mean.complex(&imaginary_mean);
            spread = (&spread - &imaginary_spread).complex(diagonal_spread.expr() - &spread - &imaginary_spread);
        }
        // A whole array's statistic goes to the host as a double, so it is not rounded to f16.
        Ok(Self { mean, spread, weight, dtype: if dim.is_some() { statistic(input.dtype()) } else { x.dtype() } })
    }

    pub fn mean(&self) -> Result<Array> {
        self.mean.cast(self.dtype).done()
    }

    pub fn variance(&self, bias: Bias) -> Result<Array> {
        self.mean_square(bias).cast(self.dtype).done()
    }

    pub fn deviation(&self, bias: Bias) -> Result<Array> {
        ensure!(!self.dtype.is_complex(), Type, "in is {}, but must be real", self.dtype);
        self.mean_square(bias).sqrt().cast(self.dtype).done()
    }

    fn mean_square(&self, bias: Bias) -> Expr {
        &self.spread / (&self.weight - bias as i32)
    }
}
