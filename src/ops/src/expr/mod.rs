//! Formulas over arrays, written as formulas: `(x.expr() * 2.0 + &y).sqrt().done()?`.
//!
//! Operands broadcast and are promoted as in ArrayFire; a bare number takes the type of what it meets. `F16` is computed
//! in `F32` and rounded after each operation. The first error travels along, and [`Expr::done`] returns it.

mod cast;
mod complex;
mod operators;

use std::ops::Range;

pub use cast::{epsilon, floating, holding, promote, widest};
use ferrofire_core::DType::{self, *};
use ferrofire_core::{Array, BinaryOp, ReduceOp, Result, Scalar, Shape, UnaryOp};

#[derive(Clone)]
pub struct Expr(Result<Array>);

impl From<Result<Array>> for Expr {
    fn from(array: Result<Array>) -> Self {
        Self(array)
    }
}

/// Starts a formula.
pub trait Formula {
    fn expr(&self) -> Expr;
}

impl Formula for Array {
    fn expr(&self) -> Expr {
        Expr(Ok(self.clone()))
    }
}

/// What can stand beside an expression: another, an array, or a number.
pub trait Operand {
    fn beside(self, other: &Expr) -> Expr;
}

impl Expr {
    pub fn done(self) -> Result<Array> {
        self.0
    }

    /// `F32` after an error, when it no longer matters.
    pub fn dtype(&self) -> DType {
        self.0.as_ref().map_or(F32, Array::dtype)
    }

    /// Applies any function of an array.
    pub fn then(&self, step: impl FnOnce(&Array) -> Result<Array>) -> Self {
        Self(self.array().and_then(step))
    }

    fn array(&self) -> Result<&Array> {
        self.0.as_ref().map_err(Clone::clone)
    }

    /// One value on the same device.
    pub fn scalar(&self, value: Scalar) -> Self {
        self.then(|array| Ok(Array::full(array.device(), value, Shape::SCALAR)))
    }

    /// Of a float, real or complex.
    pub fn unary(&self, op: UnaryOp) -> Self {
        match self.dtype() {
            F16 => self.cast(F32).unary(op).narrowed(),
            C32 | C64 if !matches!(op, UnaryOp::Real | UnaryOp::Imag) => complex::unary(op, self),
            _ => self.then(|array| array.unary(op)),
        }
    }

    pub fn binary(&self, op: BinaryOp, other: impl Operand) -> Self {
        self.then(|array| Self::combining(op, array, other.beside(self).array()?).0)
    }

    /// [`Expr::binary`] of two arrays.
    pub fn combining(op: BinaryOp, a: &Array, b: &Array) -> Self {
        use BinaryOp::{Add, Div, Mul, Sub};
        match promote(a.dtype(), b.dtype()) {
            F16 => a.expr().cast(F32).binary(op, b.expr().cast(F32)).narrowed(),
            common if a.dtype() != b.dtype() => a.expr().cast(common).binary(op, b.expr().cast(common)),
            C32 | C64 if !matches!(op, Add | Sub | Mul | Div) => complex::binary(op, &a.expr(), &b.expr()),
            _ => Self(a.binary(op, b)),
        }
    }

    /// Rounds what was computed for `F16` operands.
    fn narrowed(self) -> Self {
        if self.dtype() == F32 { self.cast(F16) } else { self }
    }

    /// `chosen` where this `B8` expression holds, else `otherwise`.
    pub fn select(&self, chosen: &Self, otherwise: impl Operand) -> Self {
        let otherwise = otherwise.beside(chosen);
        let common = promote(chosen.dtype(), otherwise.dtype());
        self.then(|condition| condition.select(chosen.cast(common).array()?, otherwise.cast(common).array()?))
    }

    /// Folds the neighbouring dimensions `dims`.
    pub fn reduce(&self, op: ReduceOp, dims: Range<usize>) -> Self {
        self.then(|array| array.reduce(op, dims))
    }

    pub fn sum(&self, dims: Range<usize>) -> Self {
        self.reduce(ReduceOp::Sum, dims)
    }

    pub fn gt(&self, other: impl Operand) -> Self {
        other.beside(self).lt(self)
    }

    pub fn ge(&self, other: impl Operand) -> Self {
        other.beside(self).le(self)
    }

    pub fn clamp(&self, low: impl Operand, high: impl Operand) -> Self {
        self.max(low).min(high)
    }

    /// [`Expr::pow`] for complex numbers too.
    pub fn power(&self, exponent: &Self) -> Self {
        let common = promote(self.dtype(), exponent.dtype());
        if !common.is_complex() {
            return self.pow(exponent);
        }
        complex::power(&self.cast(common), exponent)
    }

    pub fn square(&self) -> Self {
        self * self
    }

    pub fn is_nan(&self) -> Self {
        self.ne(self)
    }

    pub fn is_finite(&self) -> Self {
        if self.dtype().is_complex() {
            return self.real().is_finite() & self.imag().is_finite();
        }
        self.abs().lt(f64::INFINITY)
    }

    /// How far apart two integers lie, as the unsigned type of their size, which always holds that.
    pub fn distance(&self, other: &Self) -> Self {
        let unsigned = [U8, U16, U32, U64][self.dtype().size().ilog2() as usize];
        (self.max(other) - self.min(other)).cast(unsigned)
    }

    /// The magnitude of this real float with the sign of `sign`.
    pub fn copysign(&self, sign: &Self) -> Self {
        let magnitude = self.abs();
        sign.unary(UnaryOp::SignBit).select(&-&magnitude, &magnitude)
    }

    pub fn real(&self) -> Self {
        if self.dtype().is_complex() { self.unary(UnaryOp::Real) } else { self.clone() }
    }

    pub fn imag(&self) -> Self {
        if self.dtype().is_complex() {
            return self.unary(UnaryOp::Imag);
        }
        self.then(|array| Ok(Array::zeros(array.device(), array.dtype(), array.shape())))
    }

    pub fn conj(&self) -> Self {
        if self.dtype().is_complex() { self.real().complex(-self.imag()) } else { self.clone() }
    }
}
