//! Fourier transforms, a dimension at a time. Threads share the lines, and RustFFT transforms each.

mod line;

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use ferrofire_core::device::{Fft, FftKind, Fourier, Lines, Place};
use ferrofire_core::{Buffer, Lock, Result};
use ferrofire_fft::Precision;
use line::Plan;
pub use line::trim_plans;
use num_complex::Complex;
use smallvec::SmallVec;

use crate::device::{Cpu, device};
use crate::element::Elements;
use crate::parallel::{self, piece};
use ferrofire_loops::simd::prefetch;
use ferrofire_loops::simd::vectorized;
use ferrofire_loops::transpose::Matrices;
use ferrofire_loops::with_type;

/// The elements that are worth a task.
const TASK_LEN: usize = 8 << 10;
/// Strided lines are gathered into a panel that fits the L2 cache, if it can and still use whole cache lines.
const PANEL_BYTES: usize = 512 << 10;
const CACHE_LINE: usize = 64;
/// The processor does not foresee long strides, so rows are asked for this early.
const ROWS_AHEAD: usize = 16;

impl Fourier for Cpu {
    fn fft(&'static self, fft: Fft, scale: f64, input: Place, output: Place) -> Result<()> {
        with_type!(fft.dtype.real(), T in float => transform(fft, scale as T, input, output))
    }
}

fn transform<T: Precision + Pod>(fft: Fft, scale: T, input: Place, output: Place) -> Result<()> {
    // A transform in place must not fail half done for want of a later plan.
    let _plans =
        fft.other_lines().map(|lines| complex_plan::<T>(fft, lines.len)).collect::<Result<SmallVec<[_; 2]>>>()?;
    let mut others = fft.other_lines().peekable();
    if fft.kind == FftKind::ToReal {
        let bytes = if others.peek().is_some() { fft.spectra_len() * fft.dtype.size() } else { 0 };
        let (scratch, mut source) = (Buffer::scratch(device(), bytes)?, input);
        for lines in others {
            strided::<T>(fft, lines, source, (&scratch).into())?;
            source = (&scratch).into();
        }
        return to_real(fft, scale, source, output);
    }
    if fft.is_real() { from_real(fft, scale, input, output) } else { contiguous(fft, scale, input, output) }?;
    others.try_for_each(|lines| strided::<T>(fft, lines, output, output))
}

fn contiguous<T: Precision + Pod>(fft: Fft, scale: T, input: Place, output: Place) -> Result<()> {
    let Lines { len, after, .. } = fft.first_lines();
    let (plan, per_task) = (complex_plan::<T>(fft, len)?, TASK_LEN.div_ceil(len));
    for_each_task(after.div_ceil(per_task), plan.get_inplace_scratch_len(), &|task, scratch| {
        let range = piece(task, per_task * len, after * len);
        // SAFETY: each range belongs to one task.
        let lines = unsafe { part(output, range.clone()) };
        if input != output {
            // SAFETY: the input lies apart from the output.
            lines.copy_from_slice(unsafe { read(input, range) });
        }
        plan.process_with_scratch(lines, scratch);
        rescale(bytemuck::cast_slice_mut(lines), scale);
    })
}

fn from_real<T: Precision + Pod>(fft: Fft, scale: T, input: Place, output: Place) -> Result<()> {
    let (plan, lens) =
        (Plan::<T>::get(fft.kind, fft.dtype, fft.lengths[0])?, [fft.lengths[0], fft.spectrum_lengths()[0]]);
    for_each_line(fft, (input, output), lens, plan.scratch_len(), |line, spectrum, scratch| {
        plan.analyze(line, spectrum, scale, scratch)
    })
}

fn to_real<T: Precision + Pod>(fft: Fft, scale: T, input: Place, output: Place) -> Result<()> {
    let (plan, lens) =
        (Plan::<T>::get(fft.kind, fft.dtype, fft.lengths[0])?, [fft.spectrum_lengths()[0], fft.lengths[0]]);
    for_each_line(fft, (input, output), lens, plan.scratch_len(), |spectrum, line, scratch| {
        plan.synthesize(spectrum, line, scale, scratch)
    })
}

/// Calls `job` with each line of the input, that of the output, which lies apart, and scratch memory.
fn for_each_line<I: Pod, O: Pod, S: Pod>(
    fft: Fft,
    (input, output): (Place, Place),
    [from, to]: [usize; 2],
    scratch_len: usize,
    job: impl Fn(&[I], &mut [O], &mut [S]) + Sync,
) -> Result<()> {
    let (count, per_task) = (fft.first_lines().after, TASK_LEN.div_ceil(fft.lengths[0]));
    for_each_task(count.div_ceil(per_task), scratch_len, &|task, scratch| {
        for n in piece(task, per_task, count) {
            // SAFETY: the input lies apart from the output, of which each line belongs to one task.
            unsafe { job(read(input, n * from..(n + 1) * from), part(output, n * to..(n + 1) * to), scratch) };
        }
    })
}

/// Transposes neighbouring lines into a panel, transforms them there, and transposes them back.
fn strided<T: Precision + Pod>(fft: Fft, lines: Lines, input: Place, output: Place) -> Result<()> {
    let (Lines { before, len, after }, side) = (lines, CACHE_LINE / size_of::<Complex<T>>());
    let plan = complex_plan::<T>(fft, len)?;
    // Lines a large power of two apart would compete for one set of the L1 cache.
    let pitch = if len.is_multiple_of(128) { len + side } else { len };
    let most = (PANEL_BYTES / (len * CACHE_LINE)).clamp(1, 8) * side;
    let (width, panels) = (most.min(before), before.div_ceil(most));
    let (per_task, room) = (TASK_LEN.div_ceil(width * len), aligned::<T>(width * pitch));
    let tasks = (panels * after).div_ceil(per_task);
    for_each_task(tasks, room + plan.get_inplace_scratch_len(), &|task, memory: &mut [Complex<T>]| {
        let (panel, scratch) = memory.split_at_mut(room);
        for n in piece(task, per_task, panels * after) {
            let columns = piece(n % panels, width, before);
            let (first, width) = (n / panels * before * len + columns.start, columns.len());
            let corner =
                |place: Place| (place.buffer.address().0 as *mut Complex<T>).wrapping_add(place.offset + first);
            let (stride, spacing) = (before as isize, pitch as isize);
            let gather =
                Matrices { from: corner(input), from_stride: stride, to: panel.as_mut_ptr(), to_stride: spacing };
            for rows in (0..len.div_ceil(side)).map(|n| piece(n, side, len)) {
                for row in (rows.start + ROWS_AHEAD..rows.end + ROWS_AHEAD).take_while(|&row| row < len) {
                    (0..width).step_by(side).for_each(|column| prefetch(gather.at(row, column).from as usize));
                }
                // SAFETY: these lines lie in the input and fit the panel, and no other task writes them.
                unsafe { gather.at(rows.start, 0).tile(rows.len(), width) };
            }
            match pitch == len {
                true => plan.process_with_scratch(&mut panel[..width * len], scratch),
                false => (0..width).for_each(|n| plan.process_with_scratch(&mut panel[n * pitch..][..len], scratch)),
            }
            let scatter =
                Matrices { from: panel.as_ptr(), from_stride: spacing, to: corner(output), to_stride: stride };
            for rows in (0..len.div_ceil(side)).map(|n| piece(n, side, len)) {
                for row in (rows.start + ROWS_AHEAD..rows.end + ROWS_AHEAD).take_while(|&row| row < len) {
                    (0..width).step_by(side).for_each(|column| prefetch(scatter.at(column, row).to as usize));
                }
                // SAFETY: as above, for the output.
                unsafe { scatter.at(0, rows.start).tile(width, rows.len()) };
            }
        }
    })
}

fn complex_plan<T: Precision + Pod>(fft: Fft, len: usize) -> Result<Arc<dyn ferrofire_fft::Fft<T>>> {
    let kind = if fft.is_inverse() { FftKind::Inverse } else { FftKind::Forward };
    Plan::<T>::get(kind, fft.dtype, len).map(|plan| Arc::clone(&plan.complex))
}

/// Runs `count` tasks, lending each the `len` elements of its thread's scratch memory.
fn for_each_task<E: Pod>(count: usize, len: usize, task: &(dyn Fn(usize, &mut [E]) + Sync)) -> Result<()> {
    // A client's memory manager is called only on the client's thread.
    let scratch = (0..parallel::threads_for(count))
        .map(|_| Buffer::scratch(device(), len * size_of::<E>()))
        .collect::<Result<Vec<_>>>()?;
    let unclaimed = Lock::new(scratch.iter());
    parallel::workers(count, &|tasks| {
        let own = unclaimed.lock().next().expect("scratch memory for each thread");
        // SAFETY: no other thread has claimed this buffer.
        let memory = unsafe { Elements::of(own).slice_mut(0..len) };
        tasks.for_each(|n| task(n, memory));
    });
    Ok(())
}

/// So many complex numbers, rounded up to whole cache lines.
fn aligned<T>(len: usize) -> usize {
    len.next_multiple_of(CACHE_LINE / size_of::<Complex<T>>())
}

fn rescale<T: Precision>(values: &mut [T], scale: T) {
    if scale != T::one() {
        vectorized(
            #[inline(always)]
            move |_| values.iter_mut().for_each(|value| *value = *value * scale),
        );
    }
}

/// # Safety
/// As for [`Elements::slice`].
unsafe fn read<E: Pod>(place: Place<'_>, range: Range<usize>) -> &[E] {
    // SAFETY: the caller's promise.
    unsafe { Elements::of(place.buffer).slice(place.offset + range.start..place.offset + range.end) }
}

/// # Safety
/// As for [`Elements::slice_mut`].
unsafe fn part<'a, E: Pod>(place: Place<'a>, range: Range<usize>) -> &'a mut [E] {
    // SAFETY: the caller's promise.
    unsafe { Elements::of(place.buffer).slice_mut(place.offset + range.start..place.offset + range.end) }
}
