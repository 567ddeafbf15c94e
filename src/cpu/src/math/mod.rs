//! Elementary and special functions.

use ferrofire_core::{BinaryOp, UnaryOp};

use crate::eval::kernel::{self, Kernel};

pub(crate) trait Float: Copy + Into<f64> {
    fn of(value: f64) -> Self;
}

impl Float for f32 {
    fn of(value: f64) -> Self {
        value as f32
    }
}

impl Float for f64 {
    fn of(value: f64) -> Self {
        value
    }
}

pub(crate) fn unary<T: Float>(op: UnaryOp) -> Kernel {
    macro_rules! table {
        ($($op:ident => $f:expr),+) => {
            match op {
                $(UnaryOp::$op => kernel::binary_unvectorized(|a: T, _| T::of($f(a.into()))),)+
                _ => unreachable!("{op:?}"),
            }
        };
    }
    table!(Floor => f64::floor, Ceil => f64::ceil, Trunc => f64::trunc, Round => f64::round, Cbrt => f64::cbrt,
        Exp => f64::exp, Exp2 => f64::exp2, Expm1 => f64::exp_m1, Log => f64::ln, Log1p => f64::ln_1p,
        Log2 => f64::log2, Log10 => f64::log10, Sigmoid => |x: f64| 1.0 / (1.0 + (-x).exp()), Sin => f64::sin,
        Cos => f64::cos, Tan => f64::tan, Asin => f64::asin, Acos => f64::acos, Atan => f64::atan, Sinh => f64::sinh,
        Cosh => f64::cosh, Tanh => f64::tanh, Asinh => libm::asinh, Acosh => libm::acosh, Atanh => libm::atanh,
        Erf => libm::erf, Erfc => libm::erfc, Tgamma => libm::tgamma, Lgamma => libm::lgamma)
}

pub(crate) fn binary<T: Float>(op: BinaryOp) -> Kernel {
    macro_rules! table {
        ($($op:ident => $f:expr),+) => {
            match op {
                $(BinaryOp::$op => kernel::binary_unvectorized(|a: T, b| T::of($f(a.into(), b.into()))),)+
                _ => unreachable!("{op:?}"),
            }
        };
    }
    table!(Mod => libm::fmod, Pow => f64::powf, Remainder => libm::remainder, Atan2 => f64::atan2, Hypot => f64::hypot)
}
