//! A real matrix times a vector. It only reads the matrix, so it goes through several columns at once.

use std::array::from_fn;
use std::ops::Range;

use ferrofire_core::device::{Gemm, Matrices};
use ferrofire_core::{Result, Scalar, host};
use ferrofire_loops::math::Float;
use ferrofire_loops::simd::{Simd, prefetch, vectorized};

use crate::element::Elements;
use crate::parallel::{self, piece};
use crate::windows::Term;

/// The columns that are read side by side, and the elements that each gives at a time.
const COLUMNS: usize = 4;
const LANES: usize = 16;
/// A task takes up to so many rows, and about so many elements.
const BAND: usize = 1 << 12;
const TASK: usize = 1 << 16;
const AHEAD_BYTES: usize = 1 << 10;

/// Whether it is one product, of a matrix with long columns and a contiguous vector.
pub fn suits(&Gemm { dtype, sizes: [m, n, k], batches, a, b, .. }: &Gemm) -> bool {
    let rows = if a.strides()[0] == 1 { m } else { k };
    n == 1 && batches == [1, 1] && dtype.is_real_float() && b.strides()[0] == 1 && rows >= 4 * LANES && m.min(k) > 1
}

pub fn multiply<T: Term + Float>(gemm: &Gemm) -> Result<()> {
    let &Gemm { sizes: [m, _, k], a, b, c, .. } = gemm;
    let is_plain = a.strides()[0] == 1;
    let [rows, columns] = if is_plain { [m, k] } else { [k, m] };
    let all = |matrices: Matrices, len: usize| matrices.offset..matrices.offset + len;
    // SAFETY: nothing writes the factors, and the product is this call's to write.
    let (matrix, vector, product) = unsafe {
        (
            Elements::<T>::of(a.buffer).slice(all(a, (columns - 1) * a.leading + rows)),
            Elements::<T>::of(b.buffer).slice(all(b, k)),
            Elements::<T>::of(c.buffer).slice_mut(all(c, m)),
        )
    };
    // Each tile sums its own terms, so the order follows from the shape alone.
    let height = rows.div_ceil(rows.div_ceil(BAND)).next_multiple_of(LANES);
    let breadth = (TASK / height).max(if is_plain { 64 } else { 1 }).next_multiple_of(COLUMNS);
    let (bands, strips) = (rows.div_ceil(height), columns.div_ceil(breadth));
    let mut sums = host::zeroed::<T>(m * if is_plain { strips } else { bands })?;
    let parts = Elements::from(&mut sums[..]);
    parallel::for_each(bands * strips, |task| {
        let (band, strip) = (task % bands, task / bands);
        let tile = Tile {
            matrix,
            leading: a.leading,
            rows: piece(band, height, rows),
            columns: piece(strip, breadth, columns),
        };
        let (part, own) = if is_plain { (strip, tile.rows.clone()) } else { (band, tile.columns.clone()) };
        // SAFETY: each tile has its own stretch of one part.
        let sums = unsafe { parts.slice_mut(part * m + own.start..part * m + own.end) };
        vectorized(
            #[inline(always)]
            move |simd| if is_plain { tile.combine(vector, sums, simd) } else { tile.project(vector, sums, simd) },
        );
    });
    let ((totals, others), [alpha, beta]) = (sums.split_at_mut(m), [&gemm.alpha, &gemm.beta].map(Scalar::get::<T>));
    others.chunks(m).for_each(|part| totals.iter_mut().zip(part).for_each(|(total, &sum)| *total = *total + sum));
    for (element, &total) in product.iter_mut().zip(&*totals) {
        *element = if beta == T::ZERO { alpha * total } else { alpha * total + beta * *element };
    }
    Ok(())
}

struct Tile<'a, T> {
    matrix: &'a [T],
    leading: usize,
    rows: Range<usize>,
    columns: Range<usize>,
}

impl<T: Term + Float> Tile<'_, T> {
    /// From column `first` on. Past the last, that is repeated.
    #[inline(always)]
    fn group(&self, first: usize) -> [&[T]; COLUMNS] {
        from_fn(|n| &self.matrix[(first + n).min(self.columns.end - 1) * self.leading..][self.rows.clone()])
    }

    #[inline(always)]
    fn lanes(column: &[T], start: usize) -> [T; LANES] {
        (0..size_of::<[T; LANES]>())
            .step_by(64)
            .for_each(|at| prefetch(column[start..].as_ptr().addr() + AHEAD_BYTES + at));
        column[start..start + LANES].try_into().expect("whole lanes")
    }

    #[inline(always)]
    fn plus_products(mut sums: [T; LANES], a: [T; LANES], b: [T; LANES], simd: Simd) -> [T; LANES] {
        for lane in 0..LANES {
            sums[lane] = sums[lane].plus_product(a[lane], b[lane], simd);
        }
        sums
    }

    /// Adds up the columns, each times its element of the vector.
    #[inline(always)]
    fn combine(&self, vector: &[T], sums: &mut [T], simd: Simd) {
        let whole = sums.len() / LANES * LANES;
        let grouped = self.columns.start..self.columns.end - self.columns.len() % COLUMNS;
        for first in grouped.clone().step_by(COLUMNS) {
            let (group, factors): (_, [T; COLUMNS]) = (self.group(first), from_fn(|n| vector[first + n]));
            for (start, sums) in (0..).step_by(LANES).zip(sums.as_chunks_mut::<LANES>().0) {
                let mut totals = *sums;
                for n in 0..COLUMNS {
                    let values = Self::lanes(group[n], start);
                    totals = Self::plus_products(totals, values, [factors[n]; LANES], simd);
                }
                *sums = totals;
            }
        }
        for column in self.columns.clone() {
            let first = if grouped.contains(&column) { whole } else { 0 };
            for (sum, &value) in sums[first..].iter_mut().zip(&self.group(column)[0][first..]) {
                *sum = sum.plus_product(value, vector[column], simd);
            }
        }
    }

    /// The product of each column with the vector.
    #[inline(always)]
    fn project(&self, vector: &[T], sums: &mut [T], simd: Simd) {
        let (rounds, rest) = vector[self.rows.clone()].as_chunks::<LANES>();
        for (first, sums) in self.columns.clone().step_by(COLUMNS).zip(sums.chunks_mut(COLUMNS)) {
            let (group, mut totals) = (self.group(first), [[T::ZERO; LANES]; COLUMNS]);
            for (start, &factors) in (0..).step_by(LANES).zip(rounds) {
                for n in 0..COLUMNS {
                    let values = Self::lanes(group[n], start);
                    totals[n] = Self::plus_products(totals[n], values, factors, simd);
                }
            }
            for ((sum, lanes), column) in sums.iter_mut().zip(std::hint::black_box(totals)).zip(group) {
                let tail = column[rounds.len() * LANES..].iter().zip(rest).map(|(&value, &factor)| value * factor);
                *sum = lanes.into_iter().chain(tail).fold(T::ZERO, |total, term| total + term);
            }
        }
    }
}
