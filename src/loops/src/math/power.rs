//! Powers and roots.

use super::coefficients::{ATANH_SHORT, EXP_SHORT};
use super::exponential::{exp, exp_precise};
use super::float::{Float, exact_product, fma, pick};
use super::logarithm::{is_positive_normal, log, log_precise, split};
use super::rounding::trunc;
use crate::simd::Simd;

#[inline(always)]
pub fn pow<T: Float>(x: T, y: T, simd: Simd) -> T {
    let (a, b) = (x.abs().into(), y.into());
    let size = T::of(if T::DOUBLE { double_pow(a, b, simd) } else { single_pow(a, b, simd) });
    let size = pick(is_positive_normal(x.abs()), size, pick((x == T::ZERO) & (y > T::ZERO), T::ZERO, T::NAN));
    let (whole, even) = (trunc(y, simd) == y, trunc(y * T::HALF, simd) * T::TWO == y);
    pick(whole, pick(even, size, size.times_sign(x)), pick(x < T::ZERO, T::NAN, size))
}

#[inline(always)]
fn double_pow(x: f64, y: f64, simd: Simd) -> f64 {
    let (log, log_tail) = log_precise(x, simd);
    let (product, tail) = exact_product(y, log, simd);
    exp_precise(product, fma(y, log_tail, tail, simd), simd)
}

/// Good to some 29 bits, within the range of `f32`.
#[inline(always)]
fn single_pow(x: f64, y: f64, simd: Simd) -> f64 {
    use std::f64::consts::{LN_2, LOG2_E};
    let (k, f) = split(x);
    let s = f / (2.0 + f);
    let atanh = fma(s * s * s, ATANH_SHORT.at(s * s, simd), s, simd);
    let exponent = (y * fma(atanh, 2.0 * LOG2_E, k, simd)).at_least(-200.0).at_most(200.0);
    let rounded = exponent + f64::ROUNDER;
    let r = (exponent - (rounded - f64::ROUNDER)) * LN_2;
    let power = f64::with_bits((rounded.bits() + f64::int(f64::BIAS)) << f64::FRACTION);
    fma(r * r, EXP_SHORT.at(r, simd), 1.0 + r, simd) * power
}

#[inline(always)]
pub fn cbrt<T: Float>(x: T, simd: Simd) -> T {
    let (a, third) = (x.abs(), T::of(1.0 / 3.0));
    let guess = exp(log(a, simd) * third, simd);
    // One step of Newton's method.
    pick(x == T::ZERO, x, fma(a / (guess * guess) - guess, third, guess, simd).copysign(x))
}

#[inline(always)]
pub fn hypot<T: Float>(x: T, y: T, simd: Simd) -> T {
    let square = fma(x, x, y * y, simd);
    pick(is_positive_normal(square) | (x.abs() + y.abs() == T::ZERO), square.sqrt(), T::NAN)
}
