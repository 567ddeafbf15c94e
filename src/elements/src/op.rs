//! The operations on single elements that every device has.
//!
//! Each rounds once and none is contracted with a neighbour, so a value does not depend on where its expression was
//! cut. None takes `F16`; `B8` counts as `S8`.

use crate::DType;

/// On `F32` and `F64`, within 4 ulp, unless a variant says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    /// The parts of a complex number.
    Real,
    Imag,
    /// Gives `B8`.
    SignBit,
    Neg,
    Abs,
    Floor,
    Ceil,
    Trunc,
    /// Halves go away from zero.
    Round,
    Sqrt,
    Rsqrt,
    Cbrt,
    Exp,
    Exp2,
    Expm1,
    Log,
    Log1p,
    Log2,
    Log10,
    Sigmoid,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Erf,
    Erfc,
    Tgamma,
    Lgamma,
}

impl UnaryOp {
    pub fn result(self, operand: DType) -> DType {
        if self == Self::SignBit { DType::B8 } else { operand.real() }
    }
}

/// Both operands have one type. Integers wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    /// This and the next three take complex numbers too.
    Add,
    Sub,
    Mul,
    /// An integer divided by zero is zero. Complex division scales by the divisor's larger part (Smith's method).
    Div,
    /// C's `%` and `fmod`. An integer modulo zero is zero.
    Mod,
    /// Exact for integers, where a negative exponent gives the truncated quotient: zero unless the base is 1 or -1.
    Pow,
    /// `b < a ? b : a`, so a NaN on either side gives `a`.
    Min,
    /// `a < b ? b : a`.
    Max,
    /// This and the next three take `F32` and `F64`. IEEE 754's remainder.
    Remainder,
    Atan2,
    Hypot,
    /// Joins a real and an imaginary part.
    Complex,
    /// This and the next four take integers.
    And,
    Or,
    Xor,
    /// A count that is negative or reaches the type's width shifts every bit out.
    Shl,
    /// As `Shl`. Signed types keep their sign.
    Shr,
    /// This and the next three take real types, and give `B8`.
    Eq,
    Ne,
    Lt,
    Le,
}

impl BinaryOp {
    pub fn result(self, operands: DType) -> DType {
        match self {
            Self::Eq | Self::Ne | Self::Lt | Self::Le => DType::B8,
            Self::Complex => operands.complex(),
            _ => operands,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReduceOp {
    /// Of any type of 4 bytes or more. Integers wrap. Floats are added blocked or pairwise, in an order that depends
    /// on nothing but the shape.
    Sum,
    /// As `Sum`.
    Product,
    /// Of any type but `F16`. NaN is skipped, and is what a fold of no numbers gives. Complex numbers compare by magnitude, and the first wins a tie.
    Min,
    /// As `Min`.
    Max,
    /// Of a rank of 4 or 8 bytes and an unsigned label of the same size: the lowest label of the lowest rank. NaN is
    /// skipped, so nothing but NaN gives the highest label.
    Least,
}
