//! Elementary and special functions of `f32` and `f64`, within 4 ulp, with no branches so that loops vectorize.
//!
//! A function may answer NaN for a rare argument that it finds hard, such as a huge angle or a subnormal number's
//! logarithm. The loops here then ask the C library for those elements.

mod coefficients;
pub mod exponential;
mod float;
pub mod logarithm;
pub mod power;
mod reference;
pub mod rounding;
pub mod special;
#[cfg(test)]
mod tests;
pub mod trigonometry;

use std::slice::{from_raw_parts, from_raw_parts_mut};

use ferrofire_elements::{BinaryOp, UnaryOp};
pub use float::Float;

use crate::kernel::{Kernel, at, recall};
use crate::simd::{Simd, vectorized};

/// From the fast and the sure function of each operation, defines the choice of its loop, and a list for the tests.
macro_rules! functions {
    ($($name:ident($Op:ident, $sure_name:ident, $arguments:tt) { $($op:ident: $fast:path, $sure:expr;)+ })+) => {$(
        pub(crate) fn $name<T: Float>(op: $Op) -> Kernel {
            match op {
                $($Op::$op => patched::<T, _, _>(functions!(@fast $fast, $arguments), functions!(@sure $sure, $arguments)),)+
                _ => unreachable!("{op:?} of floats"),
            }
        }

        #[cfg(test)]
        const $sure_name: &[($Op, fn(f64, f64) -> f64)] = &[$(($Op::$op, functions!(@sure $sure, $arguments))),+];
    )+};
    (@fast $fast:path, 1) => { #[inline(always)] |x, _, simd| $fast(x, simd) };
    (@fast $fast:path, 2) => { #[inline(always)] |x, y, simd| $fast(x, y, simd) };
    (@sure $sure:expr, 1) => { |x, _| $sure(x) };
    (@sure $sure:expr, 2) => { |x, y| $sure(x, y) };
}

functions! {
    unary(UnaryOp, UNARY, 1) {
        Floor: rounding::floor, f64::floor;
        Ceil: rounding::ceil, f64::ceil;
        Trunc: rounding::trunc, f64::trunc;
        Round: rounding::round, f64::round;
        Cbrt: power::cbrt, f64::cbrt;
        Exp: exponential::exp, f64::exp;
        Exp2: exponential::exp2, f64::exp2;
        Expm1: exponential::expm1, f64::exp_m1;
        Sigmoid: exponential::sigmoid, reference::sigmoid;
        Sinh: exponential::sinh, f64::sinh;
        Cosh: exponential::cosh, f64::cosh;
        Tanh: exponential::tanh, f64::tanh;
        Log: logarithm::log, f64::ln;
        Log1p: logarithm::log1p, f64::ln_1p;
        Log2: logarithm::log2, f64::log2;
        Log10: logarithm::log10, f64::log10;
        Asinh: logarithm::asinh, reference::asinh;
        Acosh: logarithm::acosh, reference::acosh;
        Atanh: logarithm::atanh, reference::atanh;
        Sin: trigonometry::sin, f64::sin;
        Cos: trigonometry::cos, f64::cos;
        Tan: trigonometry::tan, f64::tan;
        Asin: trigonometry::asin, f64::asin;
        Acos: trigonometry::acos, f64::acos;
        Atan: trigonometry::atan, f64::atan;
        Erf: special::erf, reference::erf;
        Erfc: special::erfc, reference::erfc;
        Tgamma: special::tgamma, reference::tgamma;
        Lgamma: special::lgamma, reference::lgamma;
    }
    binary(BinaryOp, BINARY, 2) {
        Mod: rounding::fmod, std::ops::Rem::rem;
        Remainder: rounding::remainder, reference::remainder;
        Pow: power::pow, f64::powf;
        Hypot: power::hypot, f64::hypot;
        Atan2: trigonometry::atan2, f64::atan2;
    }
}

/// A loop over `fast`, whose NaNs `sure` then replaces. A unary step's second operand is its first.
fn patched<T: Float, F: Fn(T, T, Simd) -> T + Copy, S: Fn(f64, f64) -> f64 + Copy>(_: F, _: S) -> Kernel {
    /// Slices tell the compiler that nothing overlaps, which spares a second copy of each long loop.
    #[inline(always)]
    fn any_nan<T: Float>(out: &mut [T], a: &[T], b: &[T], fast: impl Fn(T, T, Simd) -> T, simd: Simd) -> bool {
        let mut seen = T::int(0);
        for n in 0..out.len() {
            out[n] = fast(a[n], b[n], simd);
            seen = seen | float::pick(out[n].is_nan(), T::int(u64::MAX), T::int(0));
        }
        seen != T::int(0)
    }
    // SAFETY: the contract of `Kernel`.
    |out, a, b, _, len| unsafe {
        let hard = vectorized(
            #[inline(always)]
            move |simd| {
                let [a, b] = [from_raw_parts(a.cast(), len), from_raw_parts(b.cast(), len)];
                any_nan(from_raw_parts_mut(out.cast(), len), a, b, recall::<F>(), simd)
            },
        );
        if hard {
            patch::<T>(out, a, b, len, |x, y| recall::<S>()(x, y));
        }
    }
}

/// # Safety
/// The contract of `Kernel`.
#[cold]
#[inline(never)]
unsafe fn patch<T: Float>(out: *mut u8, a: *const u8, b: *const u8, len: usize, sure: fn(f64, f64) -> f64) {
    // SAFETY: the caller's promise.
    unsafe {
        for n in (0..len).filter(|&n| at::<T>(out, n).is_nan()) {
            out.cast::<T>().add(n).write(T::of(sure(at::<T>(a, n).into(), at::<T>(b, n).into())));
        }
    }
}
