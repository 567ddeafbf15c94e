//! Functions of two arrays.

use ferrofire_core::DType::{self, F32, F64, U64};
use ferrofire_core::{Array, BinaryOp, Result, Scalar, Shape, ensure, error};

use crate::check;
use crate::expr::{Expr, Formula, Operand, holding, promote, widest};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    /// The graph's own operation on the promoted operands.
    Op(BinaryOp),
    Gt,
    Ge,
    LogicalAnd,
    LogicalOr,
    /// The `lhs`-th root of `rhs`.
    Root,
}

pub fn binary(function: Binary, lhs: &Array, rhs: &Array, batch: bool) -> Result<Array> {
    use BinaryOp::*;
    let common = promote(lhs.dtype(), rhs.dtype());
    let types = || format!("lhs is {} and rhs is {}", lhs.dtype(), rhs.dtype());
    match function {
        Binary::Op(Atan2 | Hypot) => ensure!(common.is_real_float(), NotSupported, "{}: one must be a float", types()),
        Binary::Op(Complex) => ensure!(!common.is_complex(), Argument, "{}, but both must be real", types()),
        _ => {}
    }
    // The Python wrapper's tests want a shift refused.
    let stretches_unasked = !matches!(function, Binary::Op(Shl | Shr)) && lhs.is_empty() == rhs.is_empty();
    // ArrayFire gives an empty result the operands' type, whatever the function.
    let shape = result_shape(lhs, rhs, batch || stretches_unasked)?;
    if shape.is_empty() {
        let dtype = if function == Binary::Op(Complex) { common.complex().real() } else { common };
        return Ok(Array::zeros(lhs.device(), dtype, Shape::EMPTY));
    }
    let (a, b) = (|| lhs.expr(), || rhs.expr());
    match function {
        Binary::Op(op @ (Eq | Ne | Lt | Le)) => compare(op, lhs, rhs),
        Binary::Gt => compare(Lt, rhs, lhs),
        Binary::Ge => compare(Le, rhs, lhs),
        Binary::Op(op @ (Min | Max)) => extreme(op, lhs, rhs),
        Binary::LogicalAnd => a().ne(0) & b().ne(0),
        Binary::LogicalOr => a().ne(0) | b().ne(0),
        Binary::Root if common.is_float() => {
            b().power(&(1.0 / a().cast(promote(lhs.dtype(), promote(common.real(), F32))))).cast(common)
        }
        Binary::Root => integer_root(lhs, rhs).cast(common),
        Binary::Op(Pow) if is_two(rhs) && !common.is_complex() => {
            a().cast(common).square().then(|squares| squares.broadcast_to(shape))
        }
        Binary::Op(Pow) => a().power(&b()),
        Binary::Op(Remainder) if !common.is_float() => a() % b(),
        Binary::Op(Complex) => a().cast(common.complex().real()).complex(b().cast(common.complex().real())),
        Binary::Op(And | Or | Xor | Shl | Shr) if common.is_float() => {
            return Err(error!(Type, "{}, but both must be integers", types()));
        }
        Binary::Op(op) => Expr::combining(op, lhs, rhs),
    }
    .done()
}

#[inline]
fn result_shape(lhs: &Array, rhs: &Array, broadcasts: bool) -> Result<Shape> {
    let (left, right) = (lhs.shape(), rhs.shape());
    if left == right {
        return Ok(left);
    }
    ensure!(broadcasts, Size, "lhs is {left} and rhs is {right}, but they must match unless batch is set");
    let stretches = left.iter().zip(&*right).all(|(&a, &b)| a == b || a == 1 || b == 1);
    ensure!(stretches, Size, "lhs is {left} and rhs is {right}, but each dimension must match or be 1");
    left.broadcast(&right)
}

fn is_two(exponent: &Array) -> bool {
    exponent.constant().is_some_and(|value| value.parts() == [2.0, 0.0])
}

/// Whether promotion would turn the negative values of one into large ones.
fn loses_sign(a: DType, b: DType) -> bool {
    promote(a, b).is_unsigned() && [a, b].iter().any(|dtype| dtype.is_integer() && !dtype.is_unsigned())
}

/// By the operands' own values, which promotion does not always keep.
fn compare(op: BinaryOp, lhs: &Array, rhs: &Array) -> Expr {
    let (a, b) = (lhs.expr(), rhs.expr());
    if loses_sign(lhs.dtype(), rhs.dtype()) {
        let (is_below, is_above) = (a.lt(0), b.lt(0));
        return (&is_below | &is_above).select(&is_above.binary(op, is_below), a.binary(op, b));
    }
    if lhs.dtype().is_float() == rhs.dtype().is_float() {
        return a.binary(op, b);
    }
    let is_short = |value: Scalar| value.parts()[0].abs() < 1e7;
    let needed = |array: &Array| if array.constant().is_some_and(is_short) { F32 } else { holding(array) };
    let exact = promote(promote(lhs.dtype(), rhs.dtype()), promote(needed(lhs), needed(rhs)));
    a.cast(exact).binary(op, b.cast(exact))
}

/// The lesser or the greater of each pair, or NaN if either is.
fn extreme(op: BinaryOp, lhs: &Array, rhs: &Array) -> Expr {
    let (a, b) = (lhs.expr(), rhs.expr());
    if loses_sign(lhs.dtype(), rhs.dtype()) {
        let (first, second) = if op == BinaryOp::Min { (&a, &b) } else { (&b, &a) };
        return compare(BinaryOp::Lt, lhs, rhs).select(first, second);
    }
    let is_number =
        !rhs.dtype().is_float() || rhs.constant().is_some_and(|value| value.parts().iter().all(|part| !part.is_nan()));
    if is_number && !promote(lhs.dtype(), rhs.dtype()).is_complex() {
        return a.binary(op, b);
    }
    a.is_nan().select(&a, b.is_nan().select(&b, a.binary(op, &b)))
}

/// Without its fraction. An even root of a negative number is zero, as NaN is once it is cast.
fn integer_root(degree: &Array, radicand: &Array) -> Expr {
    let (n, x) = (degree.expr(), radicand.expr());
    let float = if radicand.dtype().size() == 8 { F64 } else { widest(radicand) };
    let size = x.distance(&0.beside(&x)).cast(U64);
    // A little too large, so that its whole part is the answer or one more.
    let margin = 1.0 + if float == F64 { 1e-13 } else { 2e-6 };
    let guess = (size.cast(float).pow(1.0 / n.cast(float)) * margin).cast(U64);
    let is_over = n.gt(0) & guess.pow(n.cast(U64) - 1).gt(&size / &guess);
    let root = n.eq(1).select(&size, guess - is_over);
    x.lt(0).select(&(&n & 1).ne(0).select(&-&root, 0), root)
}

pub fn clamp(input: &Array, low: &Array, high: &Array, batch: bool) -> Result<Array> {
    check::same_shape(("lo", low), ("hi", high))?;
    let (low_type, high_type) = (low.dtype(), high.dtype());
    ensure!(low_type == high_type, DifferentTypes, "lo is {low_type} and hi is {high_type}, but they must match");
    if !batch {
        check::same_shape(("in", input), ("lo", low))?;
    }
    extreme(BinaryOp::Min, &extreme(BinaryOp::Max, input, low).done()?, high).done()
}
