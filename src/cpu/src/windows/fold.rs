//! Convolutions and extremes. A block of results stays in registers while the window's elements pass.

use std::ops::Add;

use bytemuck::Pod;
use ferrofire_core::device::{Slide, Taps};
use ferrofire_core::{Buffer, Result, Scalar};
use num_complex::Complex;

use super::tile::{Line, Tiling};
use super::{block, greater, lesser, store};
use crate::element::Elements;
use ferrofire_loops::math::Float;
use ferrofire_loops::simd::{Simd, vectorized};

pub trait Term: Pod + Send + Sync + Add<Output = Self> {
    fn plus_product(self, a: Self, b: Self, simd: Simd) -> Self;
}

macro_rules! terms {
    ($($real:ty),+) => {$(
        impl Term for $real {
            #[inline(always)]
            fn plus_product(self, a: Self, b: Self, simd: Simd) -> Self {
                if simd.has_fma() { a.mul_add(b, self) } else { a * b + self }
            }
        }
    )+};
}
terms!(f32, f64);

impl Term for i64 {
    #[inline(always)]
    fn plus_product(self, a: Self, b: Self, _: Simd) -> Self {
        self.wrapping_add(a.wrapping_mul(b))
    }
}

impl<T: Term + Float> Term for Complex<T>
where
    Self: Add<Output = Self>,
{
    #[inline(always)]
    fn plus_product(self, a: Self, b: Self, simd: Simd) -> Self {
        let re = self.re.plus_product(a.re, b.re, simd).plus_product(a.im, -b.im, simd);
        Self::new(re, self.im.plus_product(a.im, b.re, simd).plus_product(a.re, b.im, simd))
    }
}

/// Those of the results at `place`.
pub fn taps_at<'a, T: Pod>(taps: Taps<'a>, slide: &Slide, place: [usize; 3]) -> &'a [T] {
    let first = taps.offset + (0..3).map(|dim| place[dim] * taps.batch_strides[dim]).sum::<usize>();
    // SAFETY: nothing writes an input.
    unsafe { Elements::of(taps.buffer).slice(first..first + slide.window.iter().product::<usize>()) }
}

/// Each tap is an offset from the window's corner, and a weight.
#[inline(always)]
fn fold<T: Copy, W: Copy, const N: usize>(
    results: &mut [T],
    staged: &[T],
    ahead: [usize; 2],
    taps: impl Iterator<Item = (usize, W)> + Clone,
    nothing: T,
    step: impl Fn(T, T, W) -> T,
) {
    for number in 0..results.len().div_ceil(N) {
        let mut totals = [nothing; N];
        for (offset, weight) in taps.clone() {
            // Without the copy, the compiler fears an overlap and keeps the totals in memory.
            let values: [T; N] = *block(staged, number * N + offset);
            for lane in 0..N {
                totals[lane] = step(totals[lane], values[lane], weight);
            }
        }
        store(results, number, &totals, ahead);
    }
}

pub fn convolve<T: Term, const N: usize>(slide: &Slide, filter: Taps, output: &Buffer) -> Result<()> {
    let tiling = Tiling::new(slide, Some(filter));
    let offsets: &[usize] = &tiling.offsets().collect::<Vec<_>>();
    tiling.for_each_line(output, 0, &|Line::<T> { staged, results, place, ahead, .. }| {
        let taps = offsets.iter().copied().zip(taps_at::<T>(filter, slide, place).iter().rev().copied());
        vectorized(
            #[inline(always)]
            move |simd| {
                fold::<T, T, N>(
                    results,
                    staged,
                    ahead,
                    taps,
                    T::zeroed(),
                    #[inline(always)]
                    |sum, value, weight| sum.plus_product(value, weight, simd),
                );
            },
        );
    })
}

pub fn extreme<T, const N: usize>(slide: &Slide, mask: Option<Taps>, greatest: bool, output: &Buffer) -> Result<()>
where
    T: Pod + PartialOrd + Send + Sync,
{
    let nothing: T = if greatest { Scalar::lowest(slide.dtype) } else { Scalar::highest(slide.dtype) }.get();
    let pick = |results: &mut [T], staged: &[T], ahead, offsets: &[usize]| {
        let taps = offsets.iter().map(|&offset| (offset, ()));
        vectorized(
            #[inline(always)]
            move |_| match greatest {
                true => fold::<T, (), N>(
                    results,
                    staged,
                    ahead,
                    taps,
                    nothing,
                    #[inline(always)]
                    |kept, other, ()| greater(kept, other),
                ),
                false => fold::<T, (), N>(
                    results,
                    staged,
                    ahead,
                    taps,
                    nothing,
                    #[inline(always)]
                    |kept, other, ()| lesser(kept, other),
                ),
            },
        );
    };
    let (tiling, rows) = (Tiling::new(slide, None), slide.window[0]);
    let gaps = mask.map(|mask| taps_at::<u8>(mask, slide, [0; 3])).filter(|mask| mask.contains(&0));
    let columns: Vec<_> = tiling.column_offsets().collect();
    if gaps.is_some() || rows == 1 || columns.len() == 1 {
        let is_under = |n: usize| gaps.is_none_or(|mask| mask[n] != 0);
        let offsets: Vec<_> =
            tiling.offsets().enumerate().filter_map(|(n, offset)| is_under(n).then_some(offset)).collect();
        return tiling.for_each_line(output, 0, &|line| pick(line.results, line.staged, line.ahead, &offsets));
    }
    // A box is the extreme across its columns, then down its rows.
    let down: Vec<_> = (0..rows).collect();
    tiling.for_each_line(output, tiling.line_room(), &|Line { staged, results, ahead, scratch, .. }| {
        pick(&mut scratch[..results.len() + rows - 1], staged, ahead, &columns);
        pick(results, scratch, ahead, &down);
    })
}
