//! Functions of complex numbers, from functions of their parts.
//!
//! The inverse functions and `tanh` follow Kahan's "Branch cuts for complex elementary functions", so that the sign of a
//! zero picks the side of a cut and nothing cancels.

use ferrofire_core::{BinaryOp, UnaryOp, error};

use super::Expr;

type Parts = [Expr; 2];

/// Beyond this, `tanh` is 1 in double precision, and the square of `sinh` still fits single precision.
const TANH_LIMIT: f64 = 20.0;

pub fn unary(op: UnaryOp, z: &Expr) -> Expr {
    let (x, y) = (z.real(), z.imag());
    let [real, imag] = match op {
        UnaryOp::Abs => return x.hypot(y),
        UnaryOp::Neg => [-x, -y],
        UnaryOp::Exp => polar(x.exp(), y),
        UnaryOp::Log => [x.hypot(&y).log(), y.atan2(x)],
        UnaryOp::Sqrt => sqrt([x, y]),
        UnaryOp::Cos => [x.cos() * y.cosh(), -(x.sin() * y.sinh())],
        UnaryOp::Cosh => [x.cosh() * y.cos(), x.sinh() * y.sin()],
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

fn polar(magnitude: Expr, angle: Expr) -> Parts {
    [&magnitude * angle.cos(), magnitude * angle.sin()]
}

/// Swapping the parts before and after turns a circular function into its hyperbolic twin, and back.
fn mirrored(function: fn(Parts) -> Parts, [x, y]: Parts) -> Parts {
    let [real, imag] = function([y, x]);
    [imag, real]
}

fn sqrt([x, y]: Parts) -> Parts {
    let larger = (x.abs() * 0.5 + x.hypot(&y) * 0.5).sqrt();
    let smaller = larger.eq(0).select(&larger, y.abs() / (&larger * 2.0));
    let negative = x.lt(0);
    [negative.select(&smaller, &larger), negative.select(&larger, &smaller).copysign(&y)]
}

fn sinh([x, y]: Parts) -> Parts {
    [x.sinh() * y.cos(), x.cosh() * y.sin()]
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
    let real = (&size * 4.0 / (gap.square() + y.square())).log1p() * 0.25;
    [real.copysign(&x), (&y * 2.0).atan2(gap * (size + 1.0) - y.square()) * 0.5]
}
