//! The loops of a reduction, behind an interface of bytes so that the code which drives them is compiled once.

use std::marker::PhantomData;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use ferrofire_core::DType::{self, *};
use ferrofire_core::device::ReduceOp;
use num_complex::Complex64;

use crate::simd::vectorized;
use crate::with_type;

/// How many accumulators a long run is spread over. The same for every instruction set, and so is the result.
pub const LANES: usize = 32;

pub trait Fold: Sync {
    /// Whether a tie makes the order of the elements matter.
    fn is_ordered(&self) -> bool;

    /// Sets accumulators to the value of an empty fold.
    fn reset(&self, totals: &mut [u8]);

    /// Folds each value into the next accumulator, beginning `phase` bytes in and going round.
    fn accumulate(&self, totals: &mut [u8], phase: usize, values: &[u8]);

    /// Folds [`LANES`] accumulators into one element, and resets them.
    fn collapse(&self, lanes: &mut [u8], output: &mut [u8]);

    /// Folds each `count` neighbouring values, keeping their order. `spare` has room for as many values.
    fn groups(&self, count: usize, values: &[u8], spare: &mut [u8], output: &mut [u8]);
}

trait Monoid<T> {
    const IDENTITY: T;
    /// Whether `combine` picks one of its arguments, and skips a second one that is NaN.
    const PICKS: bool;
    const ORDERED: bool = false;

    fn combine(total: T, value: T) -> T;
}

struct Sum;
struct Product;
struct Min;
struct Max;

macro_rules! monoid {
    ($name:ident, $picks:expr, $($type:ty: $identity:expr),+; |$a:ident, $b:ident| $combine:expr) => {$(
        impl Monoid<$type> for $name {
            const IDENTITY: $type = $identity;
            const PICKS: bool = $picks;

            #[inline(always)]
            fn combine($a: $type, $b: $type) -> $type {
                $combine
            }
        }
    )+};
}

macro_rules! extremes {
    ($($type:ty),+; $low:ident, $high:ident) => {
        monoid!(Min, true, $($type: <$type>::$high),+; |a, b| if b < a { b } else { a });
        monoid!(Max, true, $($type: <$type>::$low),+; |a, b| if b > a { b } else { a });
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
extremes!(i8, u8, i16, u16, i32, u32, i64, u64; MIN, MAX);
extremes!(f32, f64; NEG_INFINITY, INFINITY);

macro_rules! by_magnitude {
    ($name:ident, $start:ident, $order:ident) => {
        by_magnitude!($name, $start, $order, f32);
        by_magnitude!($name, $start, $order, f64);
    };
    ($name:ident, $start:ident, $order:ident, $type:ty) => {
        impl Monoid<[$type; 2]> for $name {
            const IDENTITY: [$type; 2] = [$start as $type, 0.0];
            const PICKS: bool = true;
            const ORDERED: bool = true;

            #[inline(always)]
            fn combine(total: [$type; 2], value: [$type; 2]) -> [$type; 2] {
                let order = compare_magnitudes(value.map(f64::from), total.map(f64::from));
                if order == Some(std::cmp::Ordering::$order) { value } else { total }
            }
        }
    };
}

const LARGEST: f32 = f32::INFINITY;
const SMALLEST: f32 = 0.0;
by_magnitude!(Min, LARGEST, Less);
by_magnitude!(Max, SMALLEST, Greater);

#[inline(never)]
fn compare_magnitudes(a: [f64; 2], b: [f64; 2]) -> Option<std::cmp::Ordering> {
    let [a, b] = [a, b].map(|[re, im]| Complex64::new(re, im));
    let (a_squared, b_squared) = (a.norm_sqr(), b.norm_sqr());
    // The squares decide unless both have overflowed or underflowed.
    if a_squared.is_normal() || b_squared.is_normal() || a_squared.is_nan() {
        a_squared.partial_cmp(&b_squared)
    } else {
        a.norm().partial_cmp(&b.norm())
    }
}

struct Loops<M, T>(PhantomData<fn(M, T)>);

pub fn fold(op: ReduceOp, dtype: DType) -> &'static dyn Fold {
    fn of<M: Monoid<T> + 'static, T: Pod>() -> &'static dyn Fold {
        &Loops::<M, T>(PhantomData)
    }
    macro_rules! arithmetic {
        ($name:ident) => {
            match dtype {
                S32 | U32 => of::<$name, u32>(),
                S64 | U64 => of::<$name, u64>(),
                C32 | C64 => with_type!(dtype.real(), T in float => of::<$name, [T; 2]>()),
                _ => with_type!(dtype, T in float => of::<$name, T>()),
            }
        };
    }
    match op {
        ReduceOp::Sum => arithmetic!(Sum),
        ReduceOp::Product => arithmetic!(Product),
        ReduceOp::Min if dtype.is_complex() => with_type!(dtype.real(), T in float => of::<Min, [T; 2]>()),
        ReduceOp::Max if dtype.is_complex() => with_type!(dtype.real(), T in float => of::<Max, [T; 2]>()),
        ReduceOp::Min => with_type!(dtype, T in real => of::<Min, T>()),
        ReduceOp::Max => with_type!(dtype, T in real => of::<Max, T>()),
    }
}

impl<M: Monoid<T>, T: Pod> Loops<M, T> {
    #[inline(always)]
    fn in_order(values: &[T]) -> T {
        let mut total = if M::PICKS { M::combine(M::IDENTITY, values[0]) } else { values[0] };
        for &value in &values[1..] {
            total = M::combine(total, value);
        }
        total
    }

    /// A constant `N` lets the loop vectorize across groups.
    #[inline(always)]
    fn groups_of<const N: usize>(values: &[T], output: &mut [T]) {
        vectorized(
            #[inline(always)]
            move |_| {
                for (total, group) in output.iter_mut().zip(values.as_chunks::<N>().0) {
                    *total = Self::in_order(group);
                }
            },
        );
    }

    #[inline(always)]
    fn elementwise(totals: &mut [T], values: &[T]) {
        for (total, &value) in totals.iter_mut().zip(values) {
            *total = M::combine(*total, value);
        }
    }
}

impl<M: Monoid<T>, T: Pod> Fold for Loops<M, T> {
    fn is_ordered(&self) -> bool {
        M::ORDERED
    }

    fn reset(&self, totals: &mut [u8]) {
        cast_slice_mut(totals).fill(M::IDENTITY);
    }

    fn accumulate(&self, totals: &mut [u8], phase: usize, values: &[u8]) {
        let (totals, mut values): (&mut [T], &[T]) = (cast_slice_mut(totals), cast_slice(values));
        let mut phase = phase / size_of::<T>();
        vectorized(
            #[inline(always)]
            move |_| {
                while !values.is_empty() {
                    if let (Ok(lanes), 0, false) = (<&mut [T; LANES]>::try_from(&mut *totals), phase, M::ORDERED) {
                        let (mut in_registers, rounds);
                        (in_registers, (rounds, values)) = (*lanes, values.as_chunks::<LANES>());
                        for round in rounds {
                            // Hidden, or the compiler vectorizes integers across rounds, with gathers.
                            Self::elementwise(&mut in_registers, std::hint::black_box(round));
                        }
                        *lanes = in_registers;
                    }
                    Self::elementwise(&mut totals[phase..], values);
                    values = values.get(totals.len() - phase..).unwrap_or_default();
                    phase = 0;
                }
            },
        );
    }

    fn collapse(&self, lanes: &mut [u8], output: &mut [u8]) {
        let mut totals: [T; LANES] = std::mem::replace(&mut cast_slice_mut(lanes)[0], [M::IDENTITY; LANES]);
        for level in (0..LANES.ilog2()).rev() {
            let (low, high) = totals.split_at_mut(1 << level);
            Self::elementwise(low, high);
        }
        cast_slice_mut(output)[0] = totals[0];
    }

    fn groups(&self, mut count: usize, values: &[u8], spare: &mut [u8], output: &mut [u8]) {
        let (mut values, mut spare, output): (&[T], &mut [T], &mut [T]) =
            (cast_slice(values), cast_slice_mut(spare), cast_slice_mut(output));
        // Folding pairs vectorizes however short the groups are.
        while count > 2 && count.is_multiple_of(2) {
            let halved;
            (halved, spare) = spare.split_at_mut(values.len() / 2);
            Self::groups_of::<2>(values, halved);
            (values, count) = (halved, count / 2);
        }
        match count {
            2 => Self::groups_of::<2>(values, output),
            3 => Self::groups_of::<3>(values, output),
            _ => output
                .iter_mut()
                .zip(values.chunks_exact(count))
                .for_each(|(total, group)| *total = Self::in_order(group)),
        }
    }
}
