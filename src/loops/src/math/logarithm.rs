//! `log`, and the functions made from it.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E, LOG10_E};

use super::coefficients::{ATANH_TAIL, LOG};
use super::exponential::ln_2;
use super::float::{Float, exact_ordered_sum, exact_product, fma, pick};
use crate::simd::Simd;

/// `(k, f)` such that a positive normal `x` is `2^k (1 + f)`, with `1 + f` between √½ and √2.
#[inline(always)]
pub fn split<T: Float>(x: T) -> (T, T) {
    let biased = (x.bits() + (T::ONE.bits() - T::of(FRAC_1_SQRT_2).bits())) >> T::FRACTION;
    let k = T::with_bits(T::WHOLE.bits() + biased) - (T::WHOLE + T::of(T::BIAS as f64));
    (k, T::with_bits(x.bits() + T::ONE.bits() - (biased << T::FRACTION)) - T::ONE)
}

#[inline(always)]
pub fn is_positive_normal<T: Float>(x: T) -> bool {
    x.bits() - T::MIN_POSITIVE.bits() < T::INFINITY.bits() - T::MIN_POSITIVE.bits()
}

/// `y`, if it is a logarithm of an `x` that `split` takes.
#[inline(always)]
fn checked<T: Float>(x: T, y: T) -> T {
    pick(is_positive_normal(x), y, pick(x == T::ZERO, -T::INFINITY, T::NAN))
}

/// `log(x) + small`.
#[inline(always)]
fn log_plus<T: Float>(x: T, small: T, simd: Simd) -> T {
    let ((k, f), (high, low)) = (split(x), ln_2::<T>());
    checked(x, fma(k, high, f + fma(f * f, LOG.at(f, simd), fma(k, low, small, simd), simd), simd))
}

#[inline(always)]
pub fn log<T: Float>(x: T, simd: Simd) -> T {
    log_plus(x, -T::ZERO, simd)
}

#[inline(always)]
pub fn log1p<T: Float>(x: T, simd: Simd) -> T {
    let sum = T::ONE + x;
    log_plus(sum, (x - (sum - T::ONE)) / sum, simd).copysign(x)
}

#[inline(always)]
pub fn log2<T: Float>(x: T, simd: Simd) -> T {
    let (k, f) = split(x);
    checked(x, fma(fma(f * f, LOG.at(f, simd), f, simd), T::of(LOG2_E), k, simd))
}

#[inline(always)]
pub fn log10<T: Float>(x: T, simd: Simd) -> T {
    let (k, f) = split(x);
    let (high, low) =
        (T::either(0.301025390625, 0.30102999566361177), T::either(4.605038981195214e-6, 3.694239077158931e-13));
    let small = fma(fma(f * f, LOG.at(f, simd), f, simd), T::of(LOG10_E), k * low, simd);
    checked(x, fma(k, high, small, simd))
}

/// The logarithm of a positive normal number as a sum of two, good to some 64 bits.
#[inline(always)]
pub fn log_precise(x: f64, simd: Simd) -> (f64, f64) {
    const THIRD: (f64, f64) = (1.0 / 3.0, 1.850371707708594e-17);
    // log(1 + f) = 2 atanh(s), where s = f / (2 + f). The terms s and s³/3 need tails.
    let ((k, f), (ln_2_high, ln_2_low)) = (split(x), ln_2::<f64>());
    let (divisor, divisor_tail) = exact_ordered_sum(2.0, f);
    let reciprocal = 1.0 / divisor;
    let s = f * reciprocal;
    let (back, back_tail) = exact_product(s, divisor, simd);
    let s_tail = (f - back - back_tail - s * divisor_tail) * reciprocal;
    let (square, square_tail) = exact_product(s, s, simd);
    let (cube, cube_tail) = exact_product(square, s, simd);
    let (third, third_tail) = exact_product(cube, THIRD.0, simd);
    let third_tail = fma(fma(square_tail, s, cube_tail, simd), THIRD.0, fma(cube, THIRD.1, third_tail, simd), simd);
    let (atanh, atanh_tail) = exact_ordered_sum(s, third);
    let tails = atanh_tail + third_tail + s_tail * fma(square, 1.0 + square, 1.0, simd);
    let tails = fma(cube * square, ATANH_TAIL.at(square, simd), tails, simd);
    let (sum, sum_tail) = exact_ordered_sum(k * ln_2_high, 2.0 * atanh);
    exact_ordered_sum(sum, fma(2.0, tails, fma(k, ln_2_low, sum_tail, simd), simd))
}

#[inline(always)]
pub fn asinh<T: Float>(x: T, simd: Simd) -> T {
    log1p(x.abs() + x * x / (T::ONE + fma(x, x, T::ONE, simd).sqrt()), simd).copysign(x)
}

#[inline(always)]
pub fn acosh<T: Float>(x: T, simd: Simd) -> T {
    let t = x - T::ONE;
    pick(x < T::ONE, T::NAN, log1p(t + fma(t, t, t + t, simd).sqrt(), simd))
}

#[inline(always)]
pub fn atanh<T: Float>(x: T, simd: Simd) -> T {
    let a = x.abs();
    (log1p((a + a) / (T::ONE - a), simd) * T::HALF).copysign(x)
}
