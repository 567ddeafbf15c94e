//! Products and sums of matrices in compressed rows.

use std::ops::{Add, Mul, Range};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bytemuck::Pod;
use ferrofire_core::device::{Csr, Matrices};
use ferrofire_core::{Buffer, DType, Result};
use ferrofire_loops::simd::vectorized;
use ferrofire_loops::{transpose, with_type};

use crate::element::Elements;
use crate::parallel::{self, piece};

/// The rows and entries of one task.
const TASK: usize = 1 << 14;
/// From so many dense columns, it pays to put their rows side by side, a cache line of them at a time.
const MANY: usize = 3;
const LINE: usize = 64;
/// The rows that are turned at a time.
const BAND: usize = 256;

trait Number: Pod + Send + Sync + Add<Output = Self> + Mul<Output = Self> {}
impl<T: Pod + Send + Sync + Add<Output = T> + Mul<Output = T>> Number for T {}

macro_rules! with_number {
    ($dtype:expr, $T:ident => $body:expr) => {
        with_type!(@match $dtype, $T, $body; F32 => f32, F64 => f64, C32 => num_complex::Complex32, C64 => num_complex::Complex64)
    };
}

#[derive(Clone, Copy)]
struct Rows<'a, T> {
    starts: &'a [u32],
    columns: &'a [u32],
    values: &'a [T],
}

impl<'a, T: Number> Rows<'a, T> {
    fn of(&Csr { sizes: [rows, _], stored, starts, columns, values, .. }: &Csr<'a>) -> Self {
        // SAFETY: nothing writes the inputs.
        unsafe {
            let [starts, columns] =
                [(starts, rows + 1), (columns, stored)].map(|(all, len)| Elements::of(all).slice(0..len));
            Self { starts, columns, values: Elements::of(values).slice(0..stored) }
        }
    }

    #[inline(always)]
    fn row(&self, row: usize) -> (&'a [u32], &'a [T]) {
        self.between(&self.starts[row..row + 2])
    }

    #[inline(always)]
    fn between(&self, starts: &[u32]) -> (&'a [u32], &'a [T]) {
        let entries = starts[0] as usize..self.values.len().min(starts[1] as usize);
        (self.columns.get(entries.clone()).unwrap_or_default(), self.values.get(entries).unwrap_or_default())
    }

    /// The rows and entries before `row`. It grows, unless a client has made the starts descend.
    fn work_before(&self, row: usize) -> usize {
        row + self.values.len().min(self.starts[row] as usize)
    }

    /// Calls `task` with stretches of rows, in parallel.
    fn share(&self, task: impl Fn(Range<usize>) + Sync) {
        let cuts = cuts(self.starts.len() - 1, |row| self.work_before(row));
        parallel::for_each(cuts.len() - 1, |n| task(cuts[n]..cuts[n + 1]));
    }
}

/// The ends of stretches of rows that have about a task's work each.
fn cuts(rows: usize, work_before: impl Fn(usize) -> usize) -> Vec<usize> {
    let (mut cuts, mut first) = (vec![0], 0);
    while first < rows {
        let (mut low, mut high, enough) = (first + 1, rows.min(first + TASK), work_before(first) + TASK);
        while low < high {
            let middle = low.midpoint(high);
            if work_before(middle) < enough { low = middle + 1 } else { high = middle }
        }
        first = low;
        cuts.push(first);
    }
    cuts
}

pub fn product(sparse: &Csr, dense: Matrices, count: usize, output: &Buffer) -> Result<()> {
    let (is_dense_enough, [rows, width]) = (sparse.stored >= sparse.sizes[1], sparse.sizes);
    with_number!(sparse.dtype, T => {
        let (matrix, output) = (Rows::<T>::of(sparse), Elements::<T>::of(output));
        // SAFETY: nothing writes the input.
        let all = unsafe { Elements::of(dense.buffer).slice(dense.offset..dense.offset + (count - 1) * dense.leading + width) };
        if count >= MANY && is_dense_enough {
            return by_panels::<T, { LINE / size_of::<T>() }>(matrix, all, [width, count, dense.leading], output);
        }
        matrix.share(|own| {
            for n in 0..count {
                // SAFETY: each row belongs to one task.
                let sums = unsafe { output.slice_mut(n * rows + own.start..n * rows + own.end) };
                let column = &all[n * dense.leading..][..width];
                dots(matrix, own.start, column, sums);
            }
        });
    });
    Ok(())
}

fn dots<T: Number>(matrix: Rows<T>, first: usize, dense: &[T], sums: &mut [T]) {
    let plus = |sum: T, (&column, &value): (&u32, &T)| dense.get(column as usize).map_or(sum, |&x| sum + value * x);
    for (sum, starts) in sums.iter_mut().zip(matrix.starts[first..].windows(2)) {
        let (columns, values) = matrix.between(starts);
        if columns.len() < 8 {
            *sum = columns.iter().zip(values).fold(T::zeroed(), plus);
            continue;
        }
        // A long row has several sums, so that no addition waits for the last.
        let (rest, mut parts) = (columns.len() / 8 * 8, [T::zeroed(); 4]);
        for (columns, values) in columns[..rest].as_chunks::<4>().0.iter().zip(values.as_chunks::<4>().0) {
            parts = std::array::from_fn(|n| plus(parts[n], (&columns[n], &values[n])));
        }
        *sum = columns[rest..].iter().zip(&values[rest..]).fold((parts[0] + parts[1]) + (parts[2] + parts[3]), plus);
    }
}

fn by_panels<T: Number, const N: usize>(
    matrix: Rows<T>,
    dense: &[T],
    [width, count, leading]: [usize; 3],
    output: Elements<T>,
) -> Result<()> {
    let (scratch, rows) = (Buffer::scratch(crate::device(), width * LINE)?, matrix.starts.len() - 1);
    // SAFETY: it is this call's own.
    let panel = unsafe { Elements::<T>::of(&scratch).slice_mut(0..width * N) };
    for columns in (0..count.div_ceil(N)).map(|n| piece(n, N, count)) {
        parallel::chunks(panel, TASK, |first, part| {
            part.iter_mut().filter(|_| columns.len() < N).for_each(|unused| *unused = T::zeroed());
            let (from, to) = (dense[columns.start * leading + first / N..].as_ptr(), part.as_mut_ptr());
            let turn = transpose::Matrices { from, from_stride: leading as isize, to, to_stride: N as isize };
            // SAFETY: the columns have these rows, and the part has room for them.
            unsafe { turn.tile(columns.len(), part.len() / N) };
        });
        let panel = panel.as_chunks::<N>().0;
        matrix.share(|own| {
            let mut sums = [[T::zeroed(); N]; BAND];
            for band in own.clone().step_by(BAND).map(|first| first..own.end.min(first + BAND)) {
                multiply_band(&mut sums, matrix, band.clone(), panel);
                // SAFETY: the output has these rows of these columns, and each row belongs to one task.
                unsafe {
                    let (from, to) = (
                        sums.as_ptr().cast(),
                        output
                            .slice_mut(columns.start * rows + band.start..columns.start * rows + band.end)
                            .as_mut_ptr(),
                    );
                    transpose::Matrices { from, from_stride: N as isize, to, to_stride: rows as isize }
                        .tile(band.len(), columns.len());
                }
            }
        });
    }
    Ok(())
}

fn multiply_band<T: Number, const N: usize>(
    sums: &mut [[T; N]],
    matrix: Rows<T>,
    band: Range<usize>,
    panel: &[[T; N]],
) {
    vectorized(
        #[inline(always)]
        move |_| {
            for (sums, (columns, values)) in sums.iter_mut().zip(band.map(|row| matrix.row(row))) {
                let mut totals = [T::zeroed(); N];
                for (&column, &value) in columns.iter().zip(values) {
                    if let Some(&line) = panel.get(column as usize) {
                        (0..N).for_each(|n| totals[n] = totals[n] + value * line[n]);
                    }
                }
                *sums = totals;
            }
        },
    );
}

/// Each task merges its rows where there is room for both terms' entries. Then the gaps are closed.
pub fn sum(terms: [&Csr; 2]) -> Result<Option<([Buffer; 3], usize)>> {
    with_number!(terms[0].dtype, T => merged::<T>(terms.map(Rows::of), terms[0].sizes[1], terms[0].dtype))
}

fn merged<T: Number>([a, b]: [Rows<T>; 2], width: usize, dtype: DType) -> Result<Option<([Buffer; 3], usize)>> {
    let (device, rows, is_ordered) = (crate::device(), a.starts.len() - 1, AtomicBool::new(true));
    let is_whole =
        |own: &Rows<T>| own.starts[0] == 0 && own.starts.is_sorted() && own.starts[rows] as usize == own.values.len();
    if !is_whole(&a) || !is_whole(&b) || a.values.len() + b.values.len() >= i32::MAX as usize {
        return Ok(None);
    }
    let (room_before, cuts) = (
        |row: usize| (a.starts[row] + b.starts[row]) as usize,
        cuts(rows, |row| a.work_before(row) + b.work_before(row)),
    );
    let [loose_values, loose_columns] =
        [dtype, DType::S32].map(|own| Buffer::scratch(device, room_before(rows) * own.size()));
    let (loose, starts_buffer) = ([loose_values?, loose_columns?], Buffer::for_elements(device, rows + 1, DType::S32)?);
    // SAFETY: each task has rows of its own.
    let ends =
        |task: usize| unsafe { Elements::<u32>::of(&starts_buffer).slice_mut(cuts[task] + 1..cuts[task + 1] + 1) };
    let mut firsts = vec![0; cuts.len()];
    parallel::chunks(&mut firsts[1..], 1, |task, count| {
        // SAFETY: and room of its own.
        let (values, columns) = unsafe { entries::<T>(&loose, room_before(cuts[task])..room_before(cuts[task + 1])) };
        let (mut done, mut fits) = (0, true);
        for (row, end) in (cuts[task]..).zip(ends(task)) {
            let mut least = 0;
            merge(a.row(row), b.row(row), |column, value| {
                (columns[done], values[done], done) = (column, value, done + 1);
                (fits, least) = (fits & (column as usize >= least), column as usize + 1);
            });
            (*end, fits) = (done as u32, fits & (least <= width));
        }
        count[0] = done;
        is_ordered.fetch_and(fits, Relaxed);
    });
    if !is_ordered.into_inner() {
        return Ok(None);
    }
    (1..firsts.len()).for_each(|task| firsts[task] += firsts[task - 1]);
    let stored = firsts[firsts.len() - 1];
    let packed = [Buffer::for_elements(device, stored, dtype)?, Buffer::for_elements(device, stored, DType::S32)?];
    parallel::for_each(cuts.len() - 1, |task| {
        let (from, own) = (room_before(cuts[task]), firsts[task]..firsts[task + 1]);
        // SAFETY: each task has entries of its own.
        let ((loose_values, loose_columns), (values, columns)) =
            unsafe { (entries::<T>(&loose, from..from + own.len()), entries::<T>(&packed, own)) };
        values.copy_from_slice(loose_values);
        columns.copy_from_slice(loose_columns);
        ends(task).iter_mut().for_each(|end| *end += firsts[task] as u32);
    });
    // SAFETY: the tasks have ended.
    unsafe { Elements::<u32>::of(&starts_buffer).slice_mut(0..1)[0] = 0 };
    let [values, columns] = packed;
    Ok(Some(([values, starts_buffer, columns], stored)))
}

/// # Safety
/// Nothing else uses these values and columns.
#[expect(clippy::mut_from_ref, reason = "the caller's promise")]
unsafe fn entries<T: Number>([values, columns]: &[Buffer; 2], own: Range<usize>) -> (&mut [T], &mut [u32]) {
    // SAFETY: the caller's promise.
    unsafe { (Elements::of(values).slice_mut(own.clone()), Elements::of(columns).slice_mut(own)) }
}

/// Calls `visit` with the entries of two rows in the order of their columns, and adds those that meet.
#[inline(always)]
fn merge<T: Number>((left, x): (&[u32], &[T]), (right, y): (&[u32], &[T]), mut visit: impl FnMut(u32, T)) {
    let (mut i, mut j) = (0, 0);
    while i < left.len() && j < right.len() {
        let (a, b) = (left[i], right[j]);
        visit(a.min(b), [x[i] + y[j], x[i], y[j]][usize::from(a < b) + 2 * usize::from(b < a)]);
        (i, j) = (i + usize::from(a <= b), j + usize::from(b <= a));
    }
    left[i..]
        .iter()
        .zip(&x[i..])
        .chain(right[j..].iter().zip(&y[j..]))
        .for_each(|(&column, &value)| visit(column, value));
}
