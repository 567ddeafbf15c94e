//! Functions of complex numbers, from functions of their parts.
//!
//! The inverse functions and `tanh` follow Kahan's "Branch cuts for complex elementary functions", so that the sign of a
//! zero picks the side of a cut and nothing cancels.

use std::f64::consts::LN_2;

use ferrofire_core::{BinaryOp, UnaryOp, error};

use super::{Expr, Operand};

type Parts = [Expr; 2];

/// Beyond this, `tanh` is 1 in double precision, and the square of `sinh` still fits single precision.
const TANH_LIMIT: f64 = 20.0;

/// Beyond this, `sinh` and `cosh` are half the exponential.
const EXPONENTIAL: f64 = 40.0;
/// A power of four that brings extreme numbers of either precision to where no magnitude overflows or loses bits.
const RESCALING: f64 = (1u64 << 54) as f64;

pub fn unary(op: UnaryOp, z: &Expr) -> Expr {
    let (x, y) = (z.real(), z.imag());
    let [real, imag] = match op {
        UnaryOp::Abs => return x.hypot(y),
        UnaryOp::Neg => [-x, -y],
        UnaryOp::Exp => {
            // In two halves, since a part can fit where the magnitude does not.
            let half = (x * 0.5).exp();
            [&half * y.cos() * &half, times(&times(&y.sin(), &half), &half)]
        }
        UnaryOp::Log => [log_magnitude([x.clone(), y.clone()]), y.atan2(x)],
        UnaryOp::Sqrt => sqrt([x, y]),
        UnaryOp::Cos => hyperbolic(&y, [x.cos(), -x.sin()]),
        UnaryOp::Cosh => hyperbolic(&x, [y.cos(), y.sin()]),
        UnaryOp::Sin => mirrored(sinh, [x, y]),
        UnaryOp::Sinh => sinh([x, y]),
        UnaryOp::Tan => mirrored(tanh, [x, y]),
        UnaryOp::Tanh => tanh([x, y]),
        UnaryOp::Asin => asin([x, y]),
        UnaryOp::Asinh => mirrored(asin, [x, y]),
        UnaryOp::Atan => mirrored(atanh, [x, y]),
        UnaryOp::Atanh => atanh([x, y]),
        UnaryOp::Acos => {
            let ([a, b], [c, d]) = (sqrt([1.0 - &x, -&y]), sqrt([x + 1.0, y]));
            [a.atan2(&c) * 2.0, (c * b - d * a).asinh()]
        }
        UnaryOp::Acosh => {
            let ([a, b], [c, d]) = (sqrt([&x - 1.0, y.clone()]), sqrt([x + 1.0, y]));
            [(a * &c + &b * d).asinh(), b.atan2(c) * 2.0]
        }
        _ => return Err(error!(Argument, "in is {}, but must be real", z.dtype())).into(),
    };
    real.complex(imag)
}

/// Order goes by magnitude.
pub fn binary(op: BinaryOp, a: &Expr, b: &Expr) -> Expr {
    match op {
        BinaryOp::Eq => a.real().eq(b.real()) & a.imag().eq(b.imag()),
        BinaryOp::Ne => a.real().ne(b.real()) | a.imag().ne(b.imag()),
        BinaryOp::Lt | BinaryOp::Le => a.abs().binary(op, b.abs()),
        BinaryOp::Min => a.lt(b).select(a, b),
        BinaryOp::Max => a.gt(b).select(a, b),
        _ => Err(error!(Type, "the operands are {}, but must be real", a.dtype())).into(),
    }
}

/// Any power of a complex number.
pub fn power(base: &Expr, exponent: &Expr) -> Expr {
    if !exponent.dtype().is_complex() {
        let (magnitude, angle) = (base.abs().pow(exponent), base.imag().atan2(base.real()) * exponent);
        return (angle.cos() * &magnitude).complex(times(&angle.sin(), &magnitude));
    }
    // The logarithm of zero would turn the result into NaN.
    let of_zero = base.real().abs().pow(exponent.real()).cast(base.dtype());
    base.eq(0).select(&of_zero, (base.log() * exponent).exp())
}

/// A product in which a `factor` of zero beats infinity, so that a real argument has a real result.
fn times(factor: &Expr, large: &Expr) -> Expr {
    factor.eq(0).select(factor, factor * large)
}

/// `a cosh x` and `b sinh x`.
fn hyperbolic(x: &Expr, [a, b]: Parts) -> Parts {
    let (near, excess) = (x.clamp(-EXPONENTIAL, EXPONENTIAL), ((x.abs() - EXPONENTIAL).max(0) * 0.5).exp());
    [near.cosh() * a, near.sinh() * b].map(|part| times(&times(&part, &excess), &excess))
}

/// What to multiply the parts by, before taking their magnitude.
fn rescaling([x, y]: &Parts) -> Expr {
    let (size, factor) = (x.abs().max(y.abs()), |value: f64| value.beside(x));
    size.gt(RESCALING).select(&factor(RESCALING.recip()), size.lt(RESCALING.recip()).select(&factor(RESCALING), 1))
}

fn log_magnitude(parts: Parts) -> Expr {
    let (scale, [x, y]) = (rescaling(&parts), parts);
    let (magnitude, larger, smaller) = ((&x * &scale).hypot(&y * &scale), x.abs().max(y.abs()), x.abs().min(y.abs()));
    let near_one = ((&larger - 1) * (larger + 1) + smaller.square()).log1p() * 0.5;
    (scale.eq(1) & (&magnitude - 1).abs().lt(0.25)).select(&near_one, magnitude.log() - scale.log())
}

/// Swapping the parts before and after turns a circular function into its hyperbolic twin, and back.
fn mirrored(function: fn(Parts) -> Parts, [x, y]: Parts) -> Parts {
    let [real, imag] = function([y, x]);
    [imag, real]
}

fn sqrt(parts: Parts) -> Parts {
    let (scale, [x, y]) = (rescaling(&parts), parts);
    let (near, is_steep) = (x.abs() * &scale, y.abs().eq(f64::INFINITY));
    let larger = is_steep.select(&y.abs(), ((near.hypot(&y * &scale) + near) * 0.5).sqrt() / scale.sqrt());
    let smaller = (larger.eq(0) | is_steep).select(&larger, y.abs() / (&larger * 2.0));
    let negative = x.lt(0);
    [negative.select(&smaller, &larger), negative.select(&larger, &smaller).copysign(&y)]
}

fn sinh([x, y]: Parts) -> Parts {
    let [imag, real] = hyperbolic(&x, [y.sin(), y.cos()]);
    [real, imag]
}

fn tanh([x, y]: Parts) -> Parts {
    let (sinh, tan) = (x.clamp(-TANH_LIMIT, TANH_LIMIT).sinh(), y.tan());
    let secant_squared = tan.square() + 1.0;
    let divisor = &secant_squared * sinh.square() + 1.0;
    [secant_squared * (sinh.square() + 1.0).sqrt() * sinh / &divisor, tan / divisor]
}

fn asin([x, y]: Parts) -> Parts {
    let ([a, b], [c, d]) = (sqrt([1.0 - &x, -&y]), sqrt([&x + 1.0, y]));
    [x.atan2(&a * &c - &b * &d), (a * d - b * c).asinh()]
}

fn atanh([x, y]: Parts) -> Parts {
    let size = x.abs();
    let gap = 1.0 - &size;
    // The distance from the pole, whose square could overflow or vanish.
    let reach = gap.hypot(&y);
    let real = reach.lt(1e-10).select(&((LN_2 - reach.log()) * 0.5), (&size / &reach / &reach * 4.0).log1p() * 0.25);
    [real.copysign(&x), y.atan2((gap * (size + 1.0) - y.square()) * 0.5) * 0.5]
}
