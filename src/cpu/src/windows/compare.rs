//! Sums of how each window differs from a template, or from its own centre.

use ferrofire_core::device::{Comparison, Slide, Taps};
use ferrofire_core::{Buffer, Result};
use ferrofire_loops::math::Float;
use ferrofire_loops::math::exponential::exp2_of_negative;
use ferrofire_loops::simd::{Simd, vectorized};

use super::fold::{Term, taps_at};
use super::tile::{Line, Tiling};
use super::{block, store};

/// The terms that are added one after another, before their sum joins the total.
const CHAIN: usize = 48;

pub fn compare<T: Term + Float, const N: usize>(
    slide: &Slide,
    taps: Taps,
    comparison: Comparison,
    output: &Buffer,
) -> Result<()> {
    let tiling = Tiling::new(slide, Some(taps));
    let offsets: &[usize] = &tiling.offsets().collect::<Vec<_>>();
    tiling.for_each_line(output, 0, &|Line::<T> { staged, results, place, ahead, .. }| {
        let taps = taps_at::<T>(taps, slide, place);
        vectorized(
            #[inline(always)]
            move |simd| {
                for number in 0..results.len().div_ceil(N) {
                    let window = Window { staged: &staged[number * N..], offsets, taps };
                    store(results, number, &window.compared::<N>(comparison, simd), ahead);
                }
            },
        );
    })
}

/// Those of a block of results.
struct Window<'a, T> {
    staged: &'a [T],
    offsets: &'a [usize],
    taps: &'a [T],
}

impl<T: Term + Float> Window<'_, T> {
    #[inline(always)]
    fn compared<const N: usize>(&self, comparison: Comparison, simd: Simd) -> [T; N] {
        match comparison {
            Comparison::AbsoluteDifference => self.sums::<N, 1>(
                #[inline(always)]
                |[sum], _, value, tap| [sum + (value - tap).abs()],
            )[0],
            Comparison::SquaredDifference => self.sums::<N, 1>(
                #[inline(always)]
                |[sum], _, value, tap| [sum.plus_product(value - tap, value - tap, simd)],
            )[0],
            Comparison::Bilateral { falloff } => {
                let (mut means, falloff) =
                    (*block::<T, N>(self.staged, self.offsets[self.offsets.len() / 2]), T::of(falloff));
                let [rises, weights] = self.sums::<N, 2>(
                    #[inline(always)]
                    move |[rises, weights], lane, value, nearness| {
                        let rise = value - means[lane];
                        let weight = exp2_of_negative(nearness.plus_product(rise * rise, falloff, simd), simd);
                        [rises.plus_product(weight, rise, simd), weights + weight]
                    },
                );
                for lane in 0..N {
                    means[lane] = means[lane] + rises[lane] / weights[lane];
                }
                means
            }
        }
    }

    /// `add` is given the sums so far, the lane, an element and its tap.
    #[inline(always)]
    fn sums<const N: usize, const K: usize>(&self, add: impl Fn([T; K], usize, T, T) -> [T; K]) -> [[T; N]; K] {
        let mut totals = [[T::ZERO; N]; K];
        for (offsets, taps) in self.offsets.chunks(CHAIN).zip(self.taps.chunks(CHAIN)) {
            let mut sums = [[T::ZERO; N]; K];
            for (&offset, &tap) in offsets.iter().zip(taps) {
                let values: [T; N] = *block(self.staged, offset);
                for lane in 0..N {
                    let added = add(std::array::from_fn(|k| sums[k][lane]), lane, values[lane], tap);
                    (0..K).for_each(|k| sums[k][lane] = added[k]);
                }
            }
            for (total, &sum) in totals.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
                *total = *total + sum;
            }
        }
        totals
    }
}
