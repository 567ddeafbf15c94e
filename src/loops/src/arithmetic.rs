//! Chooses the loop for a unary or binary operation.

use ferrofire_elements::{BinaryOp, DType, UnaryOp};
use num_complex::Complex;

use crate::kernel::{self, Kernel, Single, binary_unvectorized, binary_with};
use crate::{math, with_type};

pub fn unary(op: UnaryOp, operand: DType) -> Kernel {
    with_type!(operand.real(), T in float => match op {
        UnaryOp::Real => kernel::unary(|[real, _]: [T; 2], _| real),
        UnaryOp::Imag => kernel::unary(|[_, imaginary]: [T; 2], _| imaginary),
        UnaryOp::SignBit => kernel::unary(|a: T, _| a.is_sign_negative()),
        UnaryOp::Neg => kernel::unary(|a: T, _| -a),
        UnaryOp::Abs => kernel::unary(|a: T, _| a.abs()),
        UnaryOp::Sqrt => kernel::unary(|a: T, _| a.sqrt()),
        UnaryOp::Rsqrt => kernel::unary(|a: T, _| 1.0 / a.sqrt()),
        _ => math::unary::<T>(op),
    })
}

/// Whether the operation has loops in which an operand is a single element.
pub fn takes_single(op: BinaryOp, operands: DType) -> bool {
    use BinaryOp::*;
    operands.is_real_float() && matches!(op, Add | Sub | Mul | Div | Min | Max | Lt | Le)
}

pub fn binary(op: BinaryOp, operands: DType, single: Single) -> Kernel {
    match operands {
        DType::F32 | DType::F64 => float(op, operands, single),
        DType::C32 | DType::C64 => complex(op, operands),
        _ => integer(op, operands),
    }
}

fn float(op: BinaryOp, operands: DType, single: Single) -> Kernel {
    with_type!(operands, T in float => match op {
        BinaryOp::Add => binary_with(single, |a: T, b| a + b),
        BinaryOp::Sub => binary_with(single, |a: T, b| a - b),
        BinaryOp::Mul => binary_with(single, |a: T, b| a * b),
        BinaryOp::Div => binary_with(single, |a: T, b| a / b),
        BinaryOp::Min => binary_with(single, |a: T, b| if b < a { b } else { a }),
        BinaryOp::Max => binary_with(single, |a: T, b| if a < b { b } else { a }),
        BinaryOp::Lt => binary_with(single, |a: T, b| a < b),
        BinaryOp::Le => binary_with(single, |a: T, b| a <= b),
        BinaryOp::Eq => kernel::binary(|a: T, b| a == b),
        BinaryOp::Ne => kernel::binary(|a: T, b| a != b),
        BinaryOp::Complex => kernel::binary(|a: T, b| [a, b]),
        _ => math::binary::<T>(op),
    })
}

fn complex(op: BinaryOp, operands: DType) -> Kernel {
    with_type!(operands.real(), T in float => match op {
        BinaryOp::Add => kernel::binary(|[a, b]: [T; 2], [c, d]| [a + c, b + d]),
        BinaryOp::Sub => kernel::binary(|[a, b]: [T; 2], [c, d]| [a - c, b - d]),
        BinaryOp::Mul => kernel::binary(|a: Complex<T>, b| a * b),
        BinaryOp::Div => kernel::binary(|[a, b]: [T; 2], [c, d]| {
            // Turning both numbers by a right angle puts the divisor's larger part first.
            let [a, b, c, d] = if c.abs() >= d.abs() { [a, b, c, d] } else { [b, -a, d, -c] };
            let ratio = if d == 0.0 { d } else { d / c };
            let scale = c + d * ratio;
            [(a + b * ratio) / scale, (b - a * ratio) / scale]
        }),
        _ => unreachable!("{op:?} of {operands}"),
    })
}

#[allow(clippy::unnecessary_cast, reason = "each expression stands for every integer type")]
fn integer(op: BinaryOp, operands: DType) -> Kernel {
    use BinaryOp::*;
    match op {
        Add | Sub | Mul | And | Or | Xor | Shl | Eq | Ne => with_type!(operands, T in unsigned => match op {
            Add => kernel::binary(T::wrapping_add),
            Sub => kernel::binary(T::wrapping_sub),
            Mul => kernel::binary(T::wrapping_mul),
            And => kernel::binary(|a: T, b| a & b),
            Or => kernel::binary(|a: T, b| a | b),
            Xor => kernel::binary(|a: T, b| a ^ b),
            Shl => kernel::binary(|a: T, b| if b < T::BITS as T { a << b } else { 0 }),
            Eq => kernel::binary(|a: T, b| a == b),
            _ => kernel::binary(|a: T, b| a != b),
        }),
        _ => with_type!(operands, T in integer => {
            /// Up to 32 bits, an `f64` quotient has the right whole part, and unlike an integer one it vectorizes.
            #[inline(always)]
            fn quotient(a: T, b: T) -> T {
                let negates = T::MIN != 0 && b == !0;
                let divisor = if b == 0 || negates { 1 } else { b };
                let whole = match T::BITS {
                    // SAFETY: the divisor is neither 0 nor -1, so the quotient fits the type.
                    ..=32 => unsafe { (a as f64 / divisor as f64).to_int_unchecked() },
                    _ => a / divisor,
                };
                if b == 0 { 0 } else if negates { a.wrapping_neg() } else { whole }
            }
            match op {
                Div => kernel::binary(quotient),
                // Every index is brought into its range so, and few were outside.
                Mod => kernel::binary_unless(
                    |a: T, b| (0..b).contains(&a),
                    |a: T, b| if b == 0 { 0 } else { a.wrapping_sub(quotient(a, b).wrapping_mul(b)) },
                ),
                Pow => binary_unvectorized(|a: T, b| power(a as i128, b as i128) as T),
                Min => kernel::binary(T::min),
                Max => kernel::binary(T::max),
                Shr => kernel::binary(|a: T, b| {
                    if (0..T::BITS as T).contains(&b) { a >> b } else { a >> (T::BITS - 1) >> 1 }
                }),
                Lt => kernel::binary(|a: T, b| a < b),
                Le => kernel::binary(|a: T, b| a <= b),
                _ => unreachable!("{op:?} of {operands}"),
            }
        }),
    }
}

/// The low 64 bits of the power, or of its truncated value where the exponent is negative.
#[inline]
fn power(base: i128, exponent: i128) -> u64 {
    if exponent < 0 && base.abs() != 1 {
        return 0;
    }
    let (mut result, mut square, mut bits) = (1u64, base as u64, exponent.unsigned_abs() as u64);
    while bits != 0 {
        result = result.wrapping_mul(if bits & 1 == 1 { square } else { 1 });
        square = square.wrapping_mul(square);
        bits >>= 1;
    }
    result
}

/// The second operand where the first is not zero, else the third.
pub fn select(dtype: DType) -> Kernel {
    with_type!(dtype, T in bits => kernel::select::<T>())
}
