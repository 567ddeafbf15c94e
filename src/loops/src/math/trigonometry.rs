//! The circular functions and their inverses.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, PI};

use super::coefficients::{ASIN, ATAN, COS, SIN};
use super::float::{Float, fma, pick};
use crate::simd::Simd;

/// The sine and cosine of what is left of `|x|` after whole quarter turns, and the number of those in its low bits.
#[inline(always)]
fn quarter_turns<T: Float>(x: T, simd: Simd) -> (T, T, T::Bits) {
    // The parts of π/2. Without FMA, they are so short that their products with the turns are exact.
    let (limit, parts) = match (T::DOUBLE, simd.has_fma()) {
        (false, true) => (1e5, [1.5707963705062866, -4.371138828673793e-08, -1.7151245100058819e-15, 0.0]),
        (false, false) => (6e3, [1.57080078125, -4.453584551811218e-06, -8.706138032721356e-10, 6.223371969669989e-14]),
        (true, true) => (1e12, [FRAC_PI_2, 6.123233995736766e-17, -1.4973849048591698e-33, 0.0]),
        (true, false) => {
            (1e6, [1.5707963267341256, 6.077100506303966e-11, 2.0222662487111665e-21, 8.4784276603689e-32])
        }
    };
    let a = pick(x.abs() < T::of(limit), x.abs(), T::NAN);
    let rounded = fma(a, T::of(FRAC_2_PI), T::ROUNDER, simd);
    let (back, mut r) = (T::ROUNDER - rounded, a);
    for part in parts {
        if part != 0.0 {
            r = fma(back, T::of(part), r, simd);
        }
    }
    let z = r * r;
    (fma(r * z, SIN.at(z, simd), r, simd), fma(z, COS.at(z, simd), T::ONE, simd), rounded.bits())
}

#[inline(always)]
fn is_odd<T: Float>(turns: T::Bits) -> bool {
    turns & T::int(1) == T::int(1)
}

/// The sine of an angle, from the parts that [`quarter_turns`] gives.
#[inline(always)]
fn turned<T: Float>(sin: T, cos: T, turns: T::Bits) -> T {
    pick(is_odd::<T>(turns), cos, sin).times_sign(T::with_bits(turns << (8 * size_of::<T>() - 2)))
}

#[inline(always)]
pub fn sin<T: Float>(x: T, simd: Simd) -> T {
    let (sin, cos, turns) = quarter_turns(x, simd);
    turned(sin, cos, turns).times_sign(x)
}

#[inline(always)]
pub fn cos<T: Float>(x: T, simd: Simd) -> T {
    let (sin, cos, turns) = quarter_turns(x, simd);
    turned(sin, cos, turns + T::int(1))
}

#[inline(always)]
pub fn sin_cos<T: Float>(x: T, simd: Simd) -> (T, T) {
    let (sin, cos, turns) = quarter_turns(x, simd);
    (turned(sin, cos, turns).times_sign(x), turned(sin, cos, turns + T::int(1)))
}

#[inline(always)]
pub fn tan<T: Float>(x: T, simd: Simd) -> T {
    let (sin, cos, turns) = quarter_turns(x, simd);
    (pick(is_odd::<T>(turns), -cos, sin) / pick(is_odd::<T>(turns), sin, cos)).times_sign(x)
}

/// `asin(a)` up to a half, and `acos(a)` beyond, where `a` is not negative.
#[inline(always)]
fn smaller_arc<T: Float>(a: T, simd: Simd) -> T {
    let far = a > T::HALF;
    let z = pick(far, (T::ONE - a) * T::HALF, a * a);
    let s = pick(far, z.sqrt() * T::TWO, a);
    fma(s * z, ASIN.at(z, simd), s, simd)
}

#[inline(always)]
pub fn asin<T: Float>(x: T, simd: Simd) -> T {
    let arc = smaller_arc(x.abs(), simd);
    pick(x.abs() > T::HALF, T::of(FRAC_PI_2) - arc, arc).copysign(x)
}

#[inline(always)]
pub fn acos<T: Float>(x: T, simd: Simd) -> T {
    let arc = smaller_arc(x.abs(), simd);
    pick(x.abs() > T::HALF, pick(x < T::ZERO, T::of(PI) - arc, arc), T::of(FRAC_PI_2) - arc.copysign(x))
}

#[inline(always)]
pub fn atan<T: Float>(x: T, simd: Simd) -> T {
    atan2(x, T::ONE, simd)
}

#[inline(always)]
pub fn atan2<T: Float>(y: T, x: T, simd: Simd) -> T {
    let steep = y.abs() > x.abs();
    let (smaller, larger) = (pick(steep, x, y).abs(), pick(steep, y, x).abs());
    let t = smaller / pick(larger == T::ZERO, T::ONE, larger);
    let angle = fma(t * (t * t), ATAN.at(t * t, simd), t, simd);
    let angle = pick(steep, T::of(FRAC_PI_2) - angle, angle);
    pick(T::ONE.copysign(x) < T::ZERO, T::of(PI) - angle, angle).copysign(y)
}
