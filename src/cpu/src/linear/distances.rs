//! The distances between two sets of points: a matrix product with differences in place of products.

use std::array::from_fn;
use std::ops::Add;

use bytemuck::Pod;
use ferrofire_core::device::Stack;
use ferrofire_core::{Buffer, Result, host};
use ferrofire_loops::simd::{Simd, outer, vectorized};
use ferrofire_loops::with_type;

use super::TASK_WORK;
use crate::element::Elements;
use crate::parallel::{self, piece};
use crate::windows::Term;

/// The known points that are staged together, and the queries that share each load of them.
const PANEL: usize = 64;
const QUERIES: usize = 4;
/// The terms that are added one after another, before their sum joins the total.
const CHAIN: usize = 128;

pub fn distances(known: &Stack, queries: &Stack, is_squared: bool, output: &Buffer) -> Result<()> {
    if known.dtype.is_integer() {
        return with_type!(@match known.dtype, T,
            all::<T>(known, queries, output, #[inline(always)] |sum, a, b, _| sum + (a ^ b).count_ones() as T);
            U32 => u32, U64 => u64);
    }
    with_type!(known.dtype, T in float => match is_squared {
        true => all::<T>(known, queries, output, #[inline(always)] |sum, a, b, simd| sum.plus_product(a - b, a - b, simd)),
        false => all::<T>(known, queries, output, #[inline(always)] |sum, a, b, _| sum + (a - b).abs()),
    })
}

fn all<T: Pod + Send + Sync + Add<Output = T>>(
    known: &Stack,
    queries: &Stack,
    output: &Buffer,
    add: impl Fn(T, T, T, Simd) -> T + Copy + Sync,
) -> Result<()> {
    let (count, len, output) = (known.rows, known.columns, Elements::<T>::of(output));
    // SAFETY: nothing writes the inputs.
    let [points, asked] =
        [known, queries].map(|all| unsafe { Elements::of(&all.buffer).slice(0..all.rows * all.columns) });
    let per_task = (16 * TASK_WORK).div_ceil(PANEL * len).next_multiple_of(QUERIES);
    let shares = queries.columns.div_ceil(per_task);
    parallel::try_workers(count.div_ceil(PANEL) * shares, &|tasks| {
        let mut panel = host::zeroed::<[T; PANEL]>(len)?;
        for task in tasks {
            let (rows, columns) = (piece(task / shares, PANEL, count), piece(task % shares, per_task, queries.columns));
            for (staged, coordinates) in panel.iter_mut().zip(points.chunks(count)) {
                staged[..rows.len()].copy_from_slice(&coordinates[rows.clone()]);
            }
            for first in columns.clone().step_by(QUERIES) {
                let (panel, own) = (&panel[..], from_fn(|n| &asked[(first + n).min(columns.end - 1) * len..][..len]));
                let totals = vectorized(
                    #[inline(always)]
                    move |simd| match simd {
                        Simd::Avx512 if size_of::<T>() == 4 => block::<T, 64>(panel, own, add, simd),
                        Simd::Avx512 => block::<T, 32>(panel, own, add, simd),
                        Simd::Avx2 if size_of::<T>() == 4 => block::<T, 16>(panel, own, add, simd),
                        _ => block::<T, 8>(panel, own, add, simd),
                    },
                );
                for (top, totals) in (first..columns.end).map(|column| column * count).zip(&totals) {
                    // SAFETY: these rows of these columns belong to one task.
                    unsafe { output.slice_mut(top + rows.start..top + rows.end) }
                        .copy_from_slice(&totals[..rows.len()]);
                }
            }
        }
        Ok(())
    })
}

/// Takes `N` points of the panel at a time, whose sums stay in registers.
#[inline(always)]
fn block<T: Pod + Add<Output = T>, const N: usize>(
    panel: &[[T; PANEL]],
    queries: [&[T]; QUERIES],
    add: impl Fn(T, T, T, Simd) -> T + Copy,
    simd: Simd,
) -> [[T; PANEL]; QUERIES] {
    let mut totals = [[T::zeroed(); PANEL]; QUERIES];
    for part in 0..PANEL / N {
        for (start, chain) in (0..).step_by(CHAIN).zip(panel.chunks(CHAIN)) {
            let (mut sums, [w, x, y, z]) =
                ([[T::zeroed(); N]; QUERIES], queries.map(|query| &query[start..][..chain.len()]));
            for (n, points) in chain.iter().enumerate() {
                let points = points.as_chunks::<N>().0[part];
                outer(&mut sums, &points, [w[n], x[n], y[n], z[n]], simd, add);
            }
            // A copy, or the loop above would store each sum as it goes.
            for (totals, sums) in totals.iter_mut().zip(&std::hint::black_box(sums)) {
                totals[part * N..].iter_mut().zip(sums).for_each(|(total, &sum)| *total = *total + sum);
            }
        }
    }
    totals
}
