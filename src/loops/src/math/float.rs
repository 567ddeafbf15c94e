//! What lets one formula serve `f32` and `f64`: their bits, their constants, and arithmetic without rounding error.

use std::num::Wrapping;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Shl, Shr, Sub};

use crate::simd::Simd;

pub trait Float:
    Copy
    + PartialOrd
    + Into<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    type Bits: Copy
        + PartialOrd
        + Add<Output = Self::Bits>
        + Sub<Output = Self::Bits>
        + BitAnd<Output = Self::Bits>
        + BitOr<Output = Self::Bits>
        + BitXor<Output = Self::Bits>
        + Shl<usize, Output = Self::Bits>
        + Shr<usize, Output = Self::Bits>;

    const DOUBLE: bool;
    /// The stored bits of the significand.
    const FRACTION: usize;
    const BIAS: u64;
    const ZERO: Self;
    const HALF: Self;
    const ONE: Self;
    const TWO: Self;
    const NAN: Self;
    const INFINITY: Self;
    const MIN_POSITIVE: Self;
    /// From here on, every number is whole.
    const WHOLE: Self;
    /// Adding this rounds a smaller number to a whole one, which the low bits of the sum then hold.
    const ROUNDER: Self;

    fn of(value: f64) -> Self;
    fn int(value: u64) -> Self::Bits;
    fn bits(self) -> Self::Bits;
    fn with_bits(bits: Self::Bits) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn trunc(self) -> Self;
    fn is_nan(self) -> bool;
    fn copysign(self, sign: Self) -> Self;
    fn mul_add(self, a: Self, b: Self) -> Self;

    /// The constant for this precision.
    #[inline(always)]
    fn either(single: f64, double: f64) -> Self {
        Self::of(if Self::DOUBLE { double } else { single })
    }

    /// NaN stays NaN, here and in `at_least`.
    #[inline(always)]
    fn at_most(self, limit: Self) -> Self {
        pick(self > limit, limit, self)
    }

    #[inline(always)]
    fn at_least(self, limit: Self) -> Self {
        pick(self < limit, limit, self)
    }

    /// Negated if `other` has its sign bit set.
    #[inline(always)]
    fn times_sign(self, other: Self) -> Self {
        Self::with_bits(self.bits() ^ (other.bits() & (-Self::ZERO).bits()))
    }
}

macro_rules! float {
    ($type:ident, $bits:ty) => {
        impl Float for $type {
            type Bits = Wrapping<$bits>;

            const DOUBLE: bool = <$bits>::BITS == 64;
            const FRACTION: usize = $type::MANTISSA_DIGITS as usize - 1;
            const BIAS: u64 = $type::MAX_EXP as u64 - 1;
            const ZERO: Self = 0.0;
            const HALF: Self = 0.5;
            const ONE: Self = 1.0;
            const TWO: Self = 2.0;
            const NAN: Self = $type::NAN;
            const INFINITY: Self = $type::INFINITY;
            const MIN_POSITIVE: Self = $type::MIN_POSITIVE;
            const WHOLE: Self = 1.0 / $type::EPSILON;
            const ROUNDER: Self = 1.5 / $type::EPSILON;

            float!(@methods
                of(value: f64) -> Self = value as $type;
                int(value: u64) -> Self::Bits = Wrapping(value as $bits);
                with_bits(bits: Self::Bits) -> Self = $type::from_bits(bits.0);
            );
            float!(@inherent $type: abs() -> Self, sqrt() -> Self, trunc() -> Self, is_nan() -> bool,
                copysign(sign) -> Self, mul_add(a, b) -> Self);

            #[inline(always)]
            fn bits(self) -> Self::Bits {
                Wrapping(self.to_bits())
            }
        }
    };
    (@methods $($name:ident($argument:ident: $type:ty) -> $result:ty = $body:expr;)+) => {$(
        #[inline(always)]
        fn $name($argument: $type) -> $result {
            $body
        }
    )+};
    (@inherent $type:ident: $($name:ident($($argument:ident),*) -> $result:ty),+) => {$(
        #[inline(always)]
        fn $name(self $(, $argument: Self)*) -> $result {
            $type::$name(self $(, $argument)*)
        }
    )+};
}

float!(f32, u32);
float!(f64, u64);

/// An `if` whose arms are both computed, as they are in SIMD lanes.
#[inline(always)]
pub fn pick<T>(condition: bool, chosen: T, otherwise: T) -> T {
    if condition { chosen } else { otherwise }
}

/// `a * b + c`, rounded once where that is fast.
#[inline(always)]
pub fn fma<T: Float>(a: T, b: T, c: T, simd: Simd) -> T {
    if simd.has_fma() { a.mul_add(b, c) } else { a * b + c }
}

/// The sum and its rounding error.
#[inline(always)]
pub fn exact_sum<T: Float>(a: T, b: T) -> (T, T) {
    let sum = a + b;
    let share = sum - a;
    (sum, (a - (sum - share)) + (b - share))
}

/// As [`exact_sum`], where `a` is zero or has no smaller an exponent than `b`.
#[inline(always)]
pub fn exact_ordered_sum<T: Float>(a: T, b: T) -> (T, T) {
    let sum = a + b;
    (sum, b - (sum - a))
}

/// The product and its rounding error.
#[inline(always)]
pub fn exact_product<T: Float>(a: T, b: T, simd: Simd) -> (T, T) {
    #[inline(always)]
    fn halves<T: Float>(x: T) -> (T, T) {
        let spread = x * T::either(4097.0, 134_217_729.0);
        let high = spread - (spread - x);
        (high, x - high)
    }
    let product = a * b;
    if simd.has_fma() {
        return (product, a.mul_add(b, -product));
    }
    let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
    (product, a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low)
}

/// The terms for each precision, lowest first. Some have none for `f32`.
pub struct Polynomial<const SINGLE: usize, const DOUBLE: usize> {
    pub single: [f32; SINGLE],
    pub double: [f64; DOUBLE],
}

impl<const SINGLE: usize, const DOUBLE: usize> Polynomial<SINGLE, DOUBLE> {
    #[inline(always)]
    pub fn at<T: Float>(&self, x: T, simd: Simd) -> T {
        if T::DOUBLE { evaluate(&self.double, x, simd) } else { evaluate(&self.single, x, simd) }
    }
}

/// Horner's rule. The small terms of a long polynomial form two chains, so that neither waits for the other.
#[inline(always)]
fn evaluate<T: Float, C: Float, const N: usize>(terms: &[C; N], x: T, simd: Simd) -> T {
    let (mut n, mut sum) = (N - 1, T::of(terms[N - 1].into()));
    if N > 10 {
        let (square, mut lower) = (x * x, T::of(terms[N - 2].into()));
        n -= 1;
        while n > 4 {
            n -= 2;
            sum = fma(sum, square, T::of(terms[n + 1].into()), simd);
            lower = fma(lower, square, T::of(terms[n].into()), simd);
        }
        sum = fma(sum, x, lower, simd);
    }
    while n > 0 {
        n -= 1;
        sum = fma(sum, x, T::of(terms[n].into()), simd);
    }
    sum
}
