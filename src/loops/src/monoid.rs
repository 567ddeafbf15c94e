//! How each [`ReduceOp`] combines two totals.

use bytemuck::{Pod, cast};
use num_complex::Complex64;

/// A total is a tuple of `N` numbers, which arrays keep in as many planes.
pub trait Monoid<T, const N: usize>: Operation {
    const IDENTITY: [T; N];
    /// Whether `combine` skips NaN only in its second argument.
    const PICKS: bool = false;
    /// Whether a tie makes the order of the elements matter.
    const ORDERED: bool = false;

    fn combine(total: [T; N], value: [T; N]) -> [T; N];
}

pub struct Sum;
pub struct Product;
pub struct Min;
pub struct Max;
pub struct Least;

pub trait Operation {
    /// Whether a total is one of the values.
    const CHOOSES: bool = true;
}

impl Operation for Sum {
    const CHOOSES: bool = false;
}
impl Operation for Product {
    const CHOOSES: bool = false;
}
impl Operation for Min {}
impl Operation for Max {}
impl Operation for Least {}

/// Evaluates an expression with `M` and `T` naming the monoid and the type of an operation on single values.
macro_rules! with_monoid {
    ($op:expr, $dtype:expr, $M:ident, $T:ident => $body:expr) => {{
        use ferrofire_elements::DType::*;
        match $op {
            ReduceOp::Sum => with_monoid!(@arithmetic Sum, $dtype, $M, $T, $body),
            ReduceOp::Product => with_monoid!(@arithmetic Product, $dtype, $M, $T, $body),
            ReduceOp::Min => with_monoid!(@order Min, $dtype, $M, $T, $body),
            ReduceOp::Max => with_monoid!(@order Max, $dtype, $M, $T, $body),
            other => unreachable!("{other:?} folds tuples"),
        }
    }};
    (@arithmetic $name:ident, $dtype:expr, $M:ident, $T:ident, $body:expr) => {{
        type $M = $crate::monoid::$name;
        $crate::with_type!(@match $dtype, $T, $body; S32 | U32 => u32, S64 | U64 => u64, F32 => f32, F64 => f64,
            C32 => [f32; 2], C64 => [f64; 2])
    }};
    (@order $name:ident, $dtype:expr, $M:ident, $T:ident, $body:expr) => {{
        type $M = $crate::monoid::$name;
        match $dtype {
            C32 | C64 => $crate::with_type!(@match $dtype, $T, $body; C32 => [f32; 2], C64 => [f64; 2]),
            _ => $crate::with_type!($dtype, $T in real => $body),
        }
    }};
}
pub(crate) use with_monoid;

macro_rules! monoid {
    ($name:ident, $ordered:expr, $($type:ty: $identity:expr),+; |$a:ident, $b:ident| $combine:expr) => {$(
        impl Monoid<$type, 1> for $name {
            const IDENTITY: [$type; 1] = [$identity];
            const ORDERED: bool = $ordered;

            #[inline(always)]
            fn combine([$a]: [$type; 1], [$b]: [$type; 1]) -> [$type; 1] {
                [$combine]
            }
        }
    )+};
}

macro_rules! extremes {
    ($($type:ty),+) => {
        monoid!(Min, false, $($type: <$type>::MAX),+; |a, b| a.min(b));
        monoid!(Max, false, $($type: <$type>::MIN),+; |a, b| a.max(b));
    };
}

monoid!(Sum, false, u32: 0, u64: 0; |a, b| a.wrapping_add(b));
monoid!(Sum, false, f32: 0.0, f64: 0.0; |a, b| a + b);
monoid!(Sum, false, [f32; 2]: [0.0; 2], [f64; 2]: [0.0; 2]; |a, b| [a[0] + b[0], a[1] + b[1]]);
monoid!(Product, false, u32: 1, u64: 1; |a, b| a.wrapping_mul(b));
monoid!(Product, false, f32: 1.0, f64: 1.0; |a, b| a * b);
monoid!(Product, false, [f32; 2]: [1.0, 0.0], [f64; 2]: [1.0, 0.0]; |a, b| {
    [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]]
});
extremes!(i8, u8, i16, u16, i32, u32, i64, u64);
monoid!(Min, false, f32: f32::NAN, f64: f64::NAN; |a, b| if (b < a) | a.is_nan() { b } else { a });
monoid!(Max, false, f32: f32::NAN, f64: f64::NAN; |a, b| if (b > a) | a.is_nan() { b } else { a });
monoid!(Min, true, [f32; 2]: [f32::NAN; 2], [f64; 2]: [f64::NAN; 2]; |a, b| {
    if a[0].is_nan() || a[1].is_nan() || is_smaller(b.map(f64::from), a.map(f64::from)) { b } else { a }
});
monoid!(Max, true, [f32; 2]: [f32::NAN; 2], [f64; 2]: [f64::NAN; 2]; |a, b| {
    if a[0].is_nan() || a[1].is_nan() || is_smaller(a.map(f64::from), b.map(f64::from)) { b } else { a }
});

#[inline(always)]
fn is_smaller(a: [f64; 2], b: [f64; 2]) -> bool {
    #[cold]
    fn by_magnitudes(a: Complex64, b: Complex64) -> bool {
        !b.norm_sqr().is_nan() && !a.norm_sqr().is_nan() && a.norm() < b.norm()
    }
    let [a, b] = [a, b].map(|[re, im]| Complex64::new(re, im));
    let (a_squared, b_squared) = (a.norm_sqr(), b.norm_sqr());
    // The squares decide unless both have overflowed or underflowed.
    let is_sound = |square: f64| (f64::MIN_POSITIVE..=f64::MAX).contains(&square);
    if is_sound(a_squared) || is_sound(b_squared) { a_squared < b_squared } else { by_magnitudes(a, b) }
}

/// A type that can be ranked, whose bits can also hold a label.
pub trait Rank: Pod + PartialOrd {
    type Label: Pod + Ord;
    const WORST: [Self; 2];
}

macro_rules! ranks {
    ($($type:ty, $label:ty: $worst:expr;)+) => {$(
        impl Rank for $type {
            type Label = $label;
            const WORST: [Self; 2] = $worst;
        }
    )+};
}
ranks! {
    i32, u32: [i32::MAX, -1];
    u32, u32: [u32::MAX; 2];
    i64, u64: [i64::MAX, -1];
    u64, u64: [u64::MAX; 2];
    f32, u32: [f32::INFINITY, f32::from_bits(u32::MAX)];
    f64, u64: [f64::INFINITY, f64::from_bits(u64::MAX)];
}

impl<T: Rank> Monoid<T, 2> for Least {
    const IDENTITY: [T; 2] = T::WORST;
    const PICKS: bool = true;

    #[inline(always)]
    fn combine([a, a_label]: [T; 2], [b, b_label]: [T; 2]) -> [T; 2] {
        let wins = (b < a) | (b == a) & (cast::<T, T::Label>(b_label) < cast(a_label));
        [std::hint::select_unpredictable(wins, b, a), std::hint::select_unpredictable(wins, b_label, a_label)]
    }
}
