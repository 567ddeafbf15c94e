//! Means, variances and covariances.
//!
//! Values of up to 32 bits are added as doubles, in which nothing overflows, vanishes or cancels: one pass does it all.
//! Wider values have no such room, so they are scaled, and their mean is found before their distances from it.

use std::ops::Range;

use ferrofire_core::DType::{self, *};
use ferrofire_core::{Array, ReduceOp, Result, Scalar, UnaryOp, ensure};

use crate::check::{self, RANK};
use crate::expr::{Expr, Formula, Operand, promote, widest};

/// A sum of values that were multiplied by this cannot overflow.
const SHRINKING: f64 = 1.0 / (1u128 << 64) as f64;

/// What a variance divides by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bias {
    /// The total weight.
    Population = 0,
    /// One less.
    Sample = 1,
}

/// The values along some dimensions of an array, and their weights.
pub struct Moments {
    input: Array,
    weights: Option<Expr>,
    dims: Range<usize>,
    /// Of the sums, and of the answers.
    working: DType,
    dtype: DType,
}

/// The distances of real values from somewhere near their mean.
struct Distances {
    scaled: Expr,
    /// What they were divided by, if anything.
    unit: Option<Expr>,
}

impl Moments {
    /// Along `dim`, or without one, of the whole array. Weights broadcast.
    pub fn new(input: &Array, weights: Option<&Array>, dim: Option<i64>) -> Result<Self> {
        let dims = match dim {
            Some(dim) => check::dim("dim", dim).map(|dim| dim..dim + 1)?,
            None => 0..RANK,
        };
        let (shape, working) = (input.shape(), promote(input.dtype(), widest(input)));
        let weights = weights.map(|weights| {
            let (dtype, own) = (weights.dtype(), weights.shape());
            ensure!(matches!(dtype, F32 | F64), Argument, "weights is {dtype}, but must be f32 or f64");
            let fits = shape.broadcast(&own).is_ok_and(|both| both == shape);
            ensure!(fits, Argument, "weights is {own}, which does not broadcast to in, {shape}");
            Ok(weights.broadcast_to(shape)?.expr().cast(working.real()))
        });
        let dtype = match input.dtype() {
            // A whole array's statistic goes to the host as a double.
            _ if dim.is_none() => working,
            S64 | U64 => F64,
            dtype if dtype.is_float() => dtype,
            _ => F32,
        };
        Ok(Self { input: input.clone(), weights: weights.transpose()?, dims, working, dtype })
    }

    pub fn mean(&self) -> Result<Array> {
        self.answer(|| {
            let mut means = self.parts().into_iter().map(|part| self.mean_of(&part.cast(self.working.real())));
            let real = means.next().expect("a real part");
            means.fold(real, |real, imaginary| real.complex(imaginary))
        })
    }

    /// That of complex numbers is real: the sum of their two parts'.
    pub fn variance(&self, bias: Bias) -> Result<Array> {
        let of = |part: Expr| {
            let distances = self.distances(part);
            distances.restored(distances.restored(self.mean_square(&distances, bias)))
        };
        self.answer(|| self.parts().into_iter().map(of).reduce(|a, b| a + b).expect("a real part"))
    }

    pub fn deviation(&self, bias: Bias) -> Result<Array> {
        ensure!(!self.dtype.is_complex(), Type, "in is {}, but must be real", self.input.dtype());
        self.answer(|| {
            let distances = self.distances(self.input.expr());
            distances.restored(self.mean_square(&distances, bias).sqrt())
        })
    }

    /// With real values of the same shape and type.
    pub(super) fn covariance(&self, other: &Array, bias: Bias) -> Result<Array> {
        let [x, y] = [&self.input, other].map(|values| self.distances(values.expr()));
        y.restored(x.restored(self.spread(&x, &y) / (self.weight() - bias as i32))).cast(self.dtype).done()
    }

    /// As [`Moments::covariance`].
    pub(super) fn correlation(&self, other: &Array) -> Result<Array> {
        let [x, y] = [&self.input, other].map(|values| self.distances(values.expr()));
        (self.spread(&x, &y) / (self.spread(&x, &x).sqrt() * self.spread(&y, &y).sqrt())).clamp(-1, 1).done()
    }

    /// A statistic of no values is NaN.
    fn answer(&self, statistic: impl FnOnce() -> Expr) -> Result<Array> {
        if self.input.is_empty() {
            let shape = self.input.shape().collapsed(self.dims.clone());
            return Ok(Array::full(self.input.device(), Scalar::from_f64(self.dtype, f64::NAN), shape));
        }
        statistic().cast(self.dtype).done()
    }

    fn parts(&self) -> Vec<Expr> {
        let x = self.input.expr();
        if x.dtype().is_complex() { vec![x.real(), x.imag()] } else { vec![x] }
    }

    fn has_room(&self) -> bool {
        self.input.dtype().real().size() < self.working.real().size()
    }

    fn total(&self, terms: &Expr) -> Expr {
        self.weights.iter().fold(terms.clone(), |terms, weights| terms * weights).sum(self.dims.clone())
    }

    fn weight(&self) -> Expr {
        let count = self.input.shape().split(self.dims.clone())[1];
        let plain = || self.input.expr().scalar(Scalar::from_integer(self.working.real(), count as i128));
        self.weights.as_ref().map_or_else(plain, |weights| weights.sum(self.dims.clone()))
    }

    fn extremes(&self, x: &Expr) -> [Expr; 2] {
        [ReduceOp::Min, ReduceOp::Max].map(|op| x.reduce(op, self.dims.clone()))
    }

    fn mean_of(&self, x: &Expr) -> Expr {
        let (weight, total) = (self.weight(), self.total(x));
        if self.has_room() {
            return total / weight;
        }
        let mean = total.is_finite().select(&(&total / &weight), self.total(&(x * SHRINKING)) / weight / SHRINKING);
        // Rounding must not move the mean of equal values.
        let [least, greatest] = self.extremes(x);
        (least.eq(greatest) & mean.is_finite()).select(&least, mean)
    }

    fn distances(&self, values: Expr) -> Distances {
        let float = self.working.real();
        let first = || {
            values.then(|values| values.rearranged(|all| all.sliced(all.shape.collapsed(self.dims.clone()), &[], &[])))
        };
        if self.has_room() && self.weights.is_none() {
            return Distances { scaled: values.cast(float) - first().cast(float), unit: None };
        }
        let x = if values.dtype().is_float() {
            values.cast(float)
        } else {
            let (first, size) = (first(), |first: &Expr| values.distance(first).cast(float));
            values.lt(&first).select(&-size(&first), size(&first))
        };
        if self.has_room() {
            return Distances { scaled: &x - self.mean_of(&x), unit: None };
        }
        // A power of two, whose reciprocal is finite too.
        let ([least, greatest], limit) = (self.extremes(&x), if float == F64 { 1000 } else { 120 });
        let exponent = least.abs().max(greatest.abs()).unary(UnaryOp::Log2).unary(UnaryOp::Ceil);
        let unit = 2.beside(&x).pow(exponent.clamp(-limit, limit));
        let shrunk = |value: &Expr| value * (1.0 / &unit);
        Distances { scaled: shrunk(&x) - shrunk(&self.mean_of(&x)), unit: Some(unit) }
    }

    /// The weighted sum of the products of their distances from their means, in their units.
    fn spread(&self, x: &Distances, y: &Distances) -> Expr {
        self.total(&(&x.scaled * &y.scaled)) - self.total(&x.scaled) * self.total(&y.scaled) / self.weight()
    }

    fn mean_square(&self, x: &Distances, bias: Bias) -> Expr {
        let spread = self.spread(x, x);
        // Only negative weights can make it negative.
        (if self.weights.is_some() { spread } else { spread.max(0) }) / (self.weight() - bias as i32)
    }
}

impl Distances {
    /// Undoes the scaling of one factor of `value`.
    fn restored(&self, value: Expr) -> Expr {
        self.unit.iter().fold(value, |value, unit| value * unit)
    }
}
