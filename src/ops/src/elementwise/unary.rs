//! Functions of one array.

use ferrofire_core::DType::{self, *};
use ferrofire_core::{Array, Result, Shape, UnaryOp, ensure};

use crate::check;
use crate::expr::{Formula, Operand, floating, promote};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    /// The graph's own operation, on the input as a float.
    Op(UnaryOp),
    /// 1 where the sign bit is set, else 0.
    Sign,
    Pow2,
    Factorial,
    Real,
    Imag,
    Arg,
    Conjugate,
    ToComplex,
    BitNot,
    IsZero,
    IsInfinite,
    IsNan,
}

pub fn unary(function: Unary, input: &Array) -> Result<Array> {
    let (x, dtype) = (input.expr(), input.dtype());
    if matches!(function, Unary::Sign | Unary::ToComplex) {
        ensure!(!dtype.is_complex(), Argument, "in is {dtype}, but must be real");
    }
    if input.is_empty() {
        return Ok(input.clone());
    }
    let float = || x.cast(floating(dtype));
    match function {
        Unary::Op(op) => float().unary(op),
        Unary::Sign => float().unary(UnaryOp::SignBit).cast(floating(dtype)),
        Unary::Pow2 if dtype.is_real_float() => x.unary(UnaryOp::Exp2),
        Unary::Pow2 => 2.beside(&x).power(&x),
        Unary::Factorial => (x.cast(promote(dtype, F32)) + 1.0).unary(UnaryOp::Tgamma).cast(floating(dtype)),
        Unary::Real => x.real(),
        Unary::Arg if dtype.is_complex() => x.imag().atan2(x.real()),
        Unary::Arg if dtype.is_real_float() => 0.beside(&x).atan2(x),
        Unary::Arg if dtype.is_integer() && !dtype.is_unsigned() => x.lt(0).cast(F32) * std::f64::consts::PI,
        Unary::Imag | Unary::Arg => x.imag(),
        Unary::Conjugate => x.conj(),
        Unary::ToComplex => {
            check::dtype("in", input, |dtype| matches!(dtype, F32 | F64), "f32 or f64")?;
            x.complex(0)
        }
        Unary::BitNot if dtype == B8 => x.eq(0),
        Unary::BitNot => {
            check::dtype("in", input, |dtype| !dtype.is_float(), "an integer")?;
            x ^ -1
        }
        Unary::IsZero => x.eq(0),
        Unary::IsInfinite if dtype.is_complex() => x.real().abs().eq(f64::INFINITY) | x.imag().abs().eq(f64::INFINITY),
        Unary::IsInfinite => float().abs().eq(f64::INFINITY),
        Unary::IsNan => x.is_nan(),
    }
    .done()
}

pub fn cast(input: &Array, to: DType) -> Result<Array> {
    let from = input.dtype();
    // ArrayFire refuses only floating-point targets, so complex to integer must pass.
    ensure!(!(from.is_complex() && to.is_real_float()), Type, "in is {from}: take real, imag or abs to get {to}");
    if input.is_empty() && from != to {
        return Ok(Array::zeros(input.device(), to, Shape::EMPTY));
    }
    input.expr().cast(to).done()
}
