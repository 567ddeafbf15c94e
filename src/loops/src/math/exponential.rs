//! `exp`, and the functions made from it.

use std::f64::consts::{LN_2, LOG2_E};

use super::coefficients::EXP;
use super::float::{Float, exact_ordered_sum, exact_sum, fma, pick};
use crate::simd::Simd;

/// `log(2)` in two parts. The first is so short that its product with any exponent is exact.
#[inline(always)]
pub fn ln_2<T: Float>() -> (T, T) {
    (T::either(0.693359375, 0.6931471803691238), T::either(-2.1219444005469057e-4, 1.9082149292705877e-10))
}

/// `x = k log(2) + high + low`, where `k` is whole and `high + low` is at most `log(2) / 2`.
pub struct Reduced<T> {
    /// `k + ROUNDER`.
    pub rounded: T,
    pub high: T,
    pub low: T,
}

/// Beyond the range in which `exp` is finite and not zero, `x` is clamped.
#[inline(always)]
pub fn reduce<T: Float>(x: T, simd: Simd) -> Reduced<T> {
    let (x, (ln_2_high, ln_2_low)) = (x.at_least(-limit::<T>()).at_most(limit()), ln_2::<T>());
    let rounded = fma(x, T::of(LOG2_E), T::ROUNDER, simd);
    let k = rounded - T::ROUNDER;
    Reduced { rounded, high: fma(k, -ln_2_high, x, simd), low: k * -ln_2_low }
}

#[inline(always)]
fn limit<T: Float>() -> T {
    T::either(120.0, 800.0)
}

/// `y * 2^k` in two steps, so that it overflows and underflows as it should.
#[inline(always)]
pub fn scale<T: Float>(y: T, rounded: T) -> T {
    let both = rounded.bits() - T::ROUNDER.bits() + T::int(2 * T::BIAS);
    let first = both >> 1;
    y * T::with_bits(first << T::FRACTION) * T::with_bits((both - first) << T::FRACTION)
}

#[inline(always)]
pub fn expm1_reduced<T: Float>(r: T, simd: Simd) -> T {
    fma(r * r, EXP.at(r, simd), r, simd)
}

#[inline(always)]
pub fn exp<T: Float>(x: T, simd: Simd) -> T {
    let Reduced { rounded, high, low } = reduce(x, simd);
    scale(T::ONE + expm1_reduced(high + low, simd), rounded)
}

/// `exp(x + tail)`, so close that a result which a float can hold comes out exact.
#[inline(always)]
pub fn exp_precise(x: f64, tail: f64, simd: Simd) -> f64 {
    let Reduced { rounded, high, low } = reduce(x, simd);
    let (r, r_tail) = exact_sum(high, low + pick(x.abs() < limit(), tail, 0.0));
    let (sum, error) = exact_ordered_sum(1.0, r);
    scale(sum + fma(r * r, EXP.at(r, simd), fma(r_tail, sum, error, simd), simd), rounded)
}

/// For weights: `x` is not positive, and what is below the least normal number may be zero.
#[inline(always)]
pub fn exp2_of_negative<T: Float>(x: T, simd: Simd) -> T {
    let x = x.at_least(T::either(-127.0, -1023.0));
    let rounded = x + T::ROUNDER;
    let power = T::with_bits((rounded.bits() - T::ROUNDER.bits() + T::int(T::BIAS)) << T::FRACTION);
    fma(power, expm1_reduced((x - (rounded - T::ROUNDER)) * T::of(LN_2), simd), power, simd)
}

#[inline(always)]
pub fn exp2<T: Float>(x: T, simd: Simd) -> T {
    let x = x.at_least(T::either(-170.0, -1100.0)).at_most(T::either(170.0, 1100.0));
    let rounded = x + T::ROUNDER;
    scale(T::ONE + expm1_reduced((x - (rounded - T::ROUNDER)) * T::of(LN_2), simd), rounded)
}

#[inline(always)]
pub fn expm1<T: Float>(x: T, simd: Simd) -> T {
    let Reduced { rounded, high, low } = reduce(x.at_least(T::of(-40.0)).at_most(T::either(88.9, 710.0)), simd);
    let small = expm1_reduced(high + low, simd);
    // Half of 2^k, which is finite even for the largest k.
    let half = T::with_bits((rounded.bits() + T::int(T::BIAS - 1)) << T::FRACTION);
    pick(rounded == T::ROUNDER, small, fma(half, small, half - T::HALF, simd) * T::TWO).copysign(x)
}

#[inline(always)]
pub fn sigmoid<T: Float>(x: T, simd: Simd) -> T {
    let small = exp(-x.abs(), simd);
    pick(x < T::ZERO, small, T::ONE) / (T::ONE + small)
}

#[inline(always)]
pub fn sinh<T: Float>(x: T, simd: Simd) -> T {
    let e = expm1(x.abs(), simd);
    ((e + e / (e + T::ONE)) * T::HALF).copysign(x)
}

#[inline(always)]
pub fn cosh<T: Float>(x: T, simd: Simd) -> T {
    let e = exp(x.abs(), simd);
    pick(e < T::INFINITY, fma(e, T::HALF, T::HALF / e, simd), T::NAN)
}

#[inline(always)]
pub fn tanh<T: Float>(x: T, simd: Simd) -> T {
    let Reduced { rounded, high, low } = reduce((x.abs() * T::TWO).at_most(T::of(40.0)), simd);
    let power = T::with_bits((rounded.bits() + T::int(T::BIAS)) << T::FRACTION);
    let e = fma(power, expm1_reduced(high + low, simd), power - T::ONE, simd);
    (e / (e + T::TWO)).copysign(x)
}
