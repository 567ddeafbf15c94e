//! Whole numbers and remainders. All are exact.

use super::float::{Float, pick};
use crate::simd::Simd;

#[inline(always)]
pub fn trunc<T: Float>(x: T, simd: Simd) -> T {
    // Every instruction set that fuses also rounds.
    if simd.has_fma() {
        return x.trunc();
    }
    let (a, nearest) = (x.abs(), x.abs() + T::WHOLE - T::WHOLE);
    pick(a < T::WHOLE, pick(nearest > a, nearest - T::ONE, nearest).copysign(x), x)
}

#[inline(always)]
pub fn floor<T: Float>(x: T, simd: Simd) -> T {
    let whole = trunc(x, simd);
    pick(whole > x, whole - T::ONE, whole)
}

#[inline(always)]
pub fn ceil<T: Float>(x: T, simd: Simd) -> T {
    -floor(-x, simd)
}

#[inline(always)]
pub fn round<T: Float>(x: T, simd: Simd) -> T {
    // Adding a half itself would carry the number just below a half up to 1.
    trunc(x + T::with_bits(T::HALF.bits() - T::int(1)).copysign(x), simd)
}

/// The whole quotient and the remainder of two magnitudes. The remainder is NaN where it would not be exact.
#[inline(always)]
fn divide<T: Float>(a: T, b: T, simd: Simd) -> (T, T) {
    if !simd.has_fma() {
        return (T::NAN, T::NAN);
    }
    // The division may round up to the next whole number.
    let quotient = (a / b).trunc();
    let rest = pick(quotient < T::WHOLE, (-quotient).mul_add(b, a), T::NAN);
    (pick(rest < T::ZERO, quotient - T::ONE, quotient), pick(rest < T::ZERO, rest + b, rest))
}

#[inline(always)]
pub fn fmod<T: Float>(x: T, y: T, simd: Simd) -> T {
    divide(x.abs(), y.abs(), simd).1.copysign(x)
}

#[inline(always)]
pub fn remainder<T: Float>(x: T, y: T, simd: Simd) -> T {
    let (b, (quotient, rest)) = (y.abs(), divide(x.abs(), y.abs(), simd));
    let odd = (quotient + T::WHOLE).bits() & T::int(1) == T::int(1);
    pick((rest + rest > b) | (rest + rest == b) & odd, rest - b, rest).times_sign(x)
}
