//! The operators and named operations of [`Expr`].

use std::ops;

use ferrofire_core::{Array, BinaryOp, Scalar, UnaryOp};

use super::{Expr, Formula, Operand};

impl Operand for Expr {
    fn beside(self, _: &Expr) -> Expr {
        self
    }
}

impl Operand for &Expr {
    fn beside(self, _: &Expr) -> Expr {
        self.clone()
    }
}

impl Operand for &Array {
    fn beside(self, _: &Expr) -> Expr {
        self.expr()
    }
}

impl Operand for f64 {
    fn beside(self, other: &Expr) -> Expr {
        other.scalar(Scalar::from_f64(other.dtype(), self))
    }
}

macro_rules! integer_operands {
    ($($integer:ty)+) => {$(
        impl Operand for $integer {
            fn beside(self, other: &Expr) -> Expr {
                other.scalar(Scalar::from_integer(other.dtype(), self as i128))
            }
        }
    )+};
}
integer_operands!(i32 i64 u64 isize usize);

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident,)+) => {$(
        impl<T: Operand> ops::$trait<T> for &Expr {
            type Output = Expr;

            fn $method(self, other: T) -> Expr {
                self.binary(BinaryOp::$op, other)
            }
        }

        impl<T: Operand> ops::$trait<T> for Expr {
            type Output = Expr;

            fn $method(self, other: T) -> Expr {
                self.binary(BinaryOp::$op, other)
            }
        }

        impl ops::$trait<&Expr> for f64 {
            type Output = Expr;

            fn $method(self, other: &Expr) -> Expr {
                self.beside(other).binary(BinaryOp::$op, other)
            }
        }

        impl ops::$trait<Expr> for f64 {
            type Output = Expr;

            fn $method(self, other: Expr) -> Expr {
                self.$method(&other)
            }
        }
    )+};
}
operators! {
    Add add Add, Sub sub Sub, Mul mul Mul, Div div Div, Rem rem Mod,
    BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor, Shl shl Shl, Shr shr Shr,
}

impl ops::Neg for &Expr {
    type Output = Expr;

    fn neg(self) -> Expr {
        if self.dtype().is_float() { self.unary(UnaryOp::Neg) } else { 0.0 - self }
    }
}

impl ops::Neg for Expr {
    type Output = Expr;

    fn neg(self) -> Expr {
        -&self
    }
}

macro_rules! named {
    (unary: $($unary:ident $unary_op:ident)+; binary: $($binary:ident $binary_op:ident)+) => {
        impl Expr {
            $(pub fn $unary(&self) -> Self {
                self.unary(UnaryOp::$unary_op)
            })+

            $(pub fn $binary(&self, other: impl Operand) -> Self {
                self.binary(BinaryOp::$binary_op, other)
            })+
        }
    };
}
named! {
    unary: abs Abs  sqrt Sqrt  exp Exp  log Log  log1p Log1p  sin Sin  cos Cos  tan Tan  sinh Sinh  cosh Cosh
        asinh Asinh;
    binary: eq Eq  ne Ne  lt Lt  le Le  min Min  max Max  pow Pow  atan2 Atan2  hypot Hypot  complex Complex
}
