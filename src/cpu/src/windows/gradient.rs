//! The gradient of a layer's filters, from the strips that `layer` stages. Neighbouring filters fill a vector.

use ferrofire_core::device::Layer;
use ferrofire_core::{Buffer, Result, host};
use ferrofire_loops::simd::{Simd, outer, vectorized};
use ferrofire_loops::transpose::Matrices;

use super::block;
use super::fold::Term;
use super::layer::Strips;
use crate::element::Elements;
use crate::parallel::{self, piece};

/// The weights that share each load, and the most filters that do.
const WEIGHTS: usize = 6;
const FILTERS: usize = 32;
/// Strips are summed in at most so many sets, whatever the threads, and then those are.
const SETS: usize = 16;

pub fn of_filter<T: Term>(layer: &Layer, [signals, incoming]: [&Buffer; 2], results: &Buffer) -> Result<bool> {
    let &Layer { signal, filter, output, .. } = layer;
    let Some(strips) = Strips::new(layer).filter(|_| 2 * filter[3] >= FILTERS) else { return Ok(false) };
    // SAFETY: nothing writes the inputs, and the results are this call's to write.
    let (signals, incoming, results) = unsafe {
        let [signals, incoming] =
            [(signals, signal), (incoming, output)].map(|(all, shape)| Elements::<T>::of(all).slice(0..shape.len()));
        (signals, incoming, Elements::<T>::of(results).slice_mut(0..filter.len()))
    };
    let (offsets, per_image, groups) =
        (strips.offsets(), output[1].div_ceil(strips.breadth), filter[3].div_ceil(FILTERS));
    let (count, part_len) = (per_image * output[3], offsets.len().next_multiple_of(WEIGHTS) * FILTERS);
    let per_set = count.div_ceil(SETS.div_ceil(groups));
    let (sets, pixels) = (count.div_ceil(per_set), output[0] * output[1]);
    let mut sums = host::zeroed::<T>(sets * groups * part_len)?;
    let parts = Elements::from(&mut sums[..]);
    parallel::try_workers(sets * groups, &|tasks| {
        let mut staged = host::zeroed(strips.planes * strips.plane)?;
        let mut slopes = host::zeroed::<T>(strips.breadth * output[0] * FILTERS)?;
        for task in tasks {
            // SAFETY: each part belongs to one task.
            let (sums, filters) = (
                unsafe { parts.slice_mut(piece(task, part_len, usize::MAX)) },
                piece(task % groups, FILTERS, filter[3]),
            );
            for strip in piece(task / groups, per_set, count) {
                let (columns, image) = (piece(strip % per_image, strips.breadth, output[1]), strip / per_image);
                strips.stage(&mut staged, &signals[image * signal.len() / signal[3]..], columns.start);
                let from =
                    incoming[(image * filter[3] + filters.start) * pixels + columns.start * output[0]..].as_ptr();
                let turn = Matrices {
                    from,
                    from_stride: pixels as isize,
                    to: slopes.as_mut_ptr(),
                    to_stride: FILTERS as isize,
                };
                // SAFETY: the filters have these pixels, and `slopes` has room for a strip's.
                unsafe { turn.tile(filters.len(), columns.len() * output[0]) };
                let (slopes, rows) = (&slopes[..columns.len() * output[0] * FILTERS], output[0]);
                for (sums, offsets) in sums.chunks_mut(WEIGHTS * FILTERS).zip(offsets.chunks(WEIGHTS)) {
                    let values = std::array::from_fn(|n| &staged[offsets[n.min(offsets.len() - 1)]..]);
                    accumulate(sums, Strip { slopes, values, rows, pitch: strips.pitch });
                }
            }
        }
        Ok(())
    })?;
    for (number, weights) in results.chunks_mut(offsets.len()).enumerate() {
        for (n, weight) in weights.iter_mut().enumerate() {
            let own =
                sums[number / FILTERS * part_len + n * FILTERS + number % FILTERS..].iter().step_by(groups * part_len);
            *weight = own.fold(T::zeroed(), |total, &part| total + part);
        }
    }
    Ok(true)
}

#[derive(Clone, Copy)]
struct Strip<'a, T> {
    /// For each pixel of the output, those of [`FILTERS`] filters.
    slopes: &'a [T],
    /// What each weight meets, in columns that lie `pitch` apart.
    values: [&'a [T]; WEIGHTS],
    rows: usize,
    pitch: usize,
}

fn accumulate<T: Term>(sums: &mut [T], strip: Strip<T>) {
    vectorized(
        #[inline(always)]
        move |simd| match (simd, size_of::<T>()) {
            (Simd::Avx512, _) => strip.accumulate::<32>(sums, simd),
            (Simd::Avx2, 4) => strip.accumulate::<16>(sums, simd),
            _ => strip.accumulate::<8>(sums, simd),
        },
    );
}

impl<T: Term> Strip<'_, T> {
    /// Takes `N` filters at a time.
    #[inline(always)]
    fn accumulate<const N: usize>(self, totals: &mut [T], simd: Simd) {
        for first in (0..FILTERS).step_by(N) {
            let mut sums = [[T::zeroed(); N]; WEIGHTS];
            for (column, slopes) in self.slopes.chunks_exact(self.rows * FILTERS).enumerate() {
                let own = |n: usize| &self.values[n][column * self.pitch..][..self.rows];
                let (u, v, w, x, y, z) = (own(0), own(1), own(2), own(3), own(4), own(5));
                for row in 0..self.rows {
                    let values = [u[row], v[row], w[row], x[row], y[row], z[row]];
                    outer(&mut sums, block(slopes, row * FILTERS + first), values, simd, T::plus_product);
                }
            }
            // A copy, or the loop above would store each sum as it goes.
            for (totals, sums) in totals.chunks_mut(FILTERS).zip(&std::hint::black_box(sums)) {
                totals[first..first + N].iter_mut().zip(sums).for_each(|(total, &sum)| *total = *total + sum);
            }
        }
    }
}
