//! Functions of two arrays.

use ferrofire_core::{Array, BinaryOp, DType, Result, Shape, ensure, error};

use crate::check;
use crate::expr::{Expr, Formula, promote};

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
    let stretches_unasked = match function {
        Binary::Op(Add | Sub | Mul | Div | Min | Max) => lhs.is_empty() == rhs.is_empty(),
        Binary::Op(Pow) | Binary::Root => common.is_complex(),
        _ => false,
    };
    // ArrayFire gives an empty result the operands' type, whatever the function.
    if result_shape(lhs, rhs, batch || stretches_unasked)?.is_empty() {
        let dtype = if function == Binary::Op(Complex) { common.complex().real() } else { common };
        return Ok(Array::zeros(lhs.device(), dtype, Shape::EMPTY));
    }
    // The usual call needs no conversion, and so none of a formula's references.
    if let Binary::Op(op @ (Add | Sub | Mul | Div)) = function
        && lhs.dtype() == rhs.dtype()
        && common != DType::F16
    {
        return lhs.binary(op, rhs);
    }
    let (a, b) = (lhs.expr(), rhs.expr());
    let truth = |operand: Expr| operand.cast(common).ne(0);
    match function {
        Binary::Gt => a.gt(b),
        Binary::Ge => a.ge(b),
        Binary::LogicalAnd => truth(a) & truth(b),
        Binary::LogicalOr => truth(a) | truth(b),
        Binary::Root if common.is_complex() => (b.cast(common).log() / a).exp(),
        Binary::Root => power(&b, &(1.0 / a.cast(common))),
        Binary::Op(Pow) if is_two(rhs) && !common.is_complex() => a.cast(common).square(),
        Binary::Op(Pow) => power(&a, &b),
        Binary::Op(Remainder) if !common.is_float() => a % b,
        Binary::Op(Complex) => a.cast(common.complex().real()).complex(b.cast(common.complex().real())),
        Binary::Op(And | Or | Xor | Shl | Shr) if common.is_float() => {
            return Err(error!(Type, "{}, but both must be integers", types()));
        }
        Binary::Op(op) => a.binary(op, b),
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

pub(super) fn power(base: &Expr, exponent: &Expr) -> Expr {
    let common = promote(base.dtype(), exponent.dtype());
    if !common.is_complex() {
        return base.pow(exponent);
    }
    let base = base.cast(common);
    if exponent.dtype().is_complex() {
        // The logarithm of zero would turn the result into NaN.
        return base.eq(0).select(&exponent.eq(0).cast(common), (base.log() * exponent).exp());
    }
    let (magnitude, angle) = (base.abs().pow(exponent), base.imag().atan2(base.real()) * exponent);
    (&magnitude * angle.cos()).complex(magnitude * angle.sin())
}

pub fn clamp(input: &Array, low: &Array, high: &Array, batch: bool) -> Result<Array> {
    check::same_shape(("lo", low), ("hi", high))?;
    let (low_type, high_type) = (low.dtype(), high.dtype());
    ensure!(low_type == high_type, DifferentTypes, "lo is {low_type} and hi is {high_type}, but they must match");
    if !batch {
        check::same_shape(("in", input), ("lo", low))?;
    }
    input.expr().clamp(low, high).done()
}
