//! Medians by networks of minima and maxima.

use bytemuck::Pod;
use ferrofire_core::device::Slide;
use ferrofire_core::{Buffer, Result};

use super::tile::{Column, Tiling};
use super::{block, greater, lesser, store};
use crate::simd::vectorized;

/// Beyond this, selecting from one window at a time is faster.
pub const LARGEST: usize = 15 * 15;

/// The exchanges of Batcher's odd-even merge sort that decide what lands at `rank`.
fn exchanges(len: usize, rank: usize) -> Vec<[usize; 2]> {
    let (mut pairs, mut matters) = (Vec::new(), vec![false; len]);
    matters[rank] = true;
    for level in (0..len.next_power_of_two().ilog2()).rev() {
        let run = 1 << level;
        for gap in (0..=level).map(|power| 1 << power) {
            for low in gap % run..len - gap {
                let high = low + gap;
                let meet = (low - gap % run) & gap == 0 && low / (2 * run) == high / (2 * run);
                if meet && (matters[low] || matters[high]) {
                    (matters[low], matters[high]) = (true, true);
                    pairs.push([low, high]);
                }
            }
        }
    }
    pairs.reverse();
    pairs
}

pub fn ranked<T, const N: usize>(slide: &Slide, rank: usize, output: &Buffer) -> Result<()>
where
    T: Pod + PartialOrd + Send + Sync,
{
    let tiling = Tiling::new(slide);
    if (slide.window, rank) == ([3, 3, 1], 4) {
        return tiling.for_each_column(output, 3 * tiling.pitch, &|column| median_of_nine::<T>(column, tiling.pitch));
    }
    let offsets: &[usize] = &tiling.offsets().collect::<Vec<_>>();
    let pairs: &[[usize; 2]] = &exchanges(offsets.len(), rank);
    tiling.for_each_column(output, offsets.len() * N, &|Column::<T> { staged, results, scratch, .. }| {
        let (wires, _) = scratch.as_chunks_mut::<N>();
        vectorized(
            #[inline(always)]
            move |_| {
                for (number, target) in results.chunks_mut(N).enumerate() {
                    for (wire, offset) in wires.iter_mut().zip(offsets) {
                        *wire = *block(staged, number * N + offset);
                    }
                    for &pair in pairs {
                        let [low, high] = wires.get_disjoint_mut(pair).expect("two wires");
                        exchange(low, high);
                    }
                    store(target, wires[rank]);
                }
            },
        );
    })
}

#[inline(always)]
fn exchange<T: Copy + PartialOrd, const N: usize>(low: &mut [T; N], high: &mut [T; N]) {
    for (a, b) in low.iter_mut().zip(high) {
        (*a, *b) = (lesser(*a, *b), greater(*b, *a));
    }
}

#[inline(always)]
fn sorted<T: Copy + PartialOrd>(a: T, b: T, c: T) -> [T; 3] {
    let (low, high) = (lesser(a, b), greater(b, a));
    [lesser(low, c), greater(low, lesser(high, c)), greater(high, c)]
}

/// Each row of three is sorted once, for the three windows that hold it.
fn median_of_nine<T: Copy + PartialOrd>(Column { staged, results, scratch, .. }: Column<T>, pitch: usize) {
    vectorized(
        #[inline(always)]
        move |_| {
            let (count, len) = (results.len(), results.len() + 2);
            let (a, b, c) = (&staged[..len], &staged[pitch..][..len], &staged[2 * pitch..][..len]);
            let (lows, rest) = scratch.split_at_mut(pitch);
            let (middles, highs) = rest.split_at_mut(pitch);
            let (lows, middles, highs) = (&mut lows[..len], &mut middles[..len], &mut highs[..len]);
            for n in 0..len {
                [lows[n], middles[n], highs[n]] = sorted(a[n], b[n], c[n]);
            }
            let [lows, middles, highs] =
                [&*lows, &*middles, &*highs].map(|line| [&line[..count], &line[1..][..count], &line[2..][..count]]);
            for (n, result) in results.iter_mut().enumerate() {
                let [low, middle, high] = [
                    sorted(lows[0][n], lows[1][n], lows[2][n])[2],
                    sorted(middles[0][n], middles[1][n], middles[2][n])[1],
                    sorted(highs[0][n], highs[1][n], highs[2][n])[0],
                ];
                *result = sorted(low, middle, high)[1];
            }
        },
    );
}
