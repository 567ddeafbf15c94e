//! The error and gamma functions.

use super::coefficients::{ERF, ERF_TAIL, ERFC, LGAMMA, STIRLING};
use super::exponential::{Reduced, exp_precise, expm1_reduced, reduce, scale};
use super::float::{Float, exact_ordered_sum, exact_product, exact_sum, fma, pick};
use super::logarithm::log_precise;
use super::rounding::trunc;
use crate::simd::Simd;

#[inline(always)]
fn erf_below_one<T: Float>(x: T, simd: Simd) -> T {
    fma(x, ERF.at(x * x, simd), x, simd)
}

#[inline(always)]
pub fn erf<T: Float>(x: T, simd: Simd) -> T {
    let a = x.abs();
    let near = erf_below_one(a, simd);
    let root = ERF_TAIL.at(a - T::ONE, simd);
    let far = fma(-(root * root), root * root, T::ONE, simd);
    pick(a > T::either(3.92, 5.93), T::ONE, pick(a < T::ONE, near, far)).copysign(x)
}

#[inline(always)]
pub fn erfc<T: Float>(x: T, simd: Simd) -> T {
    let (a, three) = (x.abs().at_most(T::either(10.5, 28.0)), T::of(3.0));
    let (square, square_tail) = exact_product(a, a, simd);
    let (divisor, divisor_tail) = exact_sum(T::ONE, a + a);
    let Reduced { rounded, high, low } = reduce(-square, simd);
    let e = expm1_reduced(high + (low - square_tail - divisor_tail / divisor), simd);
    let p = ERFC.at((a - three) / (a + three), simd);
    let y = scale((T::ONE + (fma(e, p, p, simd) + e)) / divisor, rounded);
    pick(a < T::HALF, T::ONE - erf_below_one(x, simd), pick(x < T::ZERO, T::TWO - y, y))
}

/// `lgamma` of a positive number as a sum of two. Others give NaN.
#[inline(always)]
fn lgamma_precise(x: f64, simd: Simd) -> (f64, f64) {
    const ONE_MINUS_EULER: (f64, f64) = (0.42278433509846713, 4.942915152430645e-18);
    const HALF_LOG_TAU: (f64, f64) = (0.9189385332046728, -3.8782941580672414e-17);
    // A small x is n + t. Γ(x) is Γ(2 + t) times the numbers from 2 + t up to x - 1, or over those from x to 1 + t.
    let (large, n) = (x >= 8.25, trunc(x + 0.75, simd));
    let t = x - n;
    let (mut product, mut product_tail) = (pick(large | (n < 2.0), x, 1.0), 0.0);
    for step in 2..8 {
        let factor = pick(!large & (n > step as f64), t + step as f64, 1.0);
        let error;
        (product, error) = exact_product(product, factor, simd);
        product_tail = fma(product_tail, factor, error, simd);
    }
    let (below_one, (square, square_tail)) = (n == 0.0, exact_product(x, x, simd));
    let (sum, sum_tail) = exact_ordered_sum(x, square);
    let (product, product_tail) =
        (pick(below_one, sum, product), pick(below_one, sum_tail + square_tail, product_tail));
    let (log, log_tail) = log_precise(product, simd);
    let (reciprocal, times) = (1.0 / product, pick(large, x - 0.5, pick(n < 2.0, -1.0, 1.0)));
    let (scaled, scaled_tail) = exact_product(times, log, simd);
    let scaled_tail = fma(times, fma(product_tail, reciprocal, log_tail, simd), scaled_tail, simd);

    let (linear, linear_tail) = exact_product(t, ONE_MINUS_EULER.0, simd);
    let (t_squared, t_squared_tail) = exact_product(t, t, simd);
    let curve = LGAMMA.at(t, simd);
    let (curved, curved_tail) = exact_product(t_squared, curve, simd);
    let small_tail = fma(t, ONE_MINUS_EULER.1, linear_tail, simd) + fma(t_squared_tail, curve, curved_tail, simd);
    let large_tail = fma(reciprocal, STIRLING.at(reciprocal * reciprocal, simd), HALF_LOG_TAU.1, simd);
    let (rest, rest_tail) = exact_sum(pick(large, -x, linear), pick(large, HALF_LOG_TAU.0, curved));
    let (total, total_tail) = exact_sum(scaled, rest);
    let total = pick(x >= f64::MIN_POSITIVE, total, f64::NAN);
    exact_sum(total, total_tail + scaled_tail + rest_tail + pick(large, large_tail, small_tail))
}

#[inline(always)]
pub fn lgamma<T: Float>(x: T, simd: Simd) -> T {
    T::of(lgamma_precise(x.into(), simd).0)
}

#[inline(always)]
pub fn tgamma<T: Float>(x: T, simd: Simd) -> T {
    let (log, tail) = lgamma_precise(x.into(), simd);
    T::of(exp_precise(log, tail, simd))
}
