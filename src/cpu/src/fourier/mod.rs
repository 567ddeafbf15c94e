//! Fourier transforms, a dimension at a time. Threads share the lines, and RustFFT transforms each.

mod line;
mod long;
mod panel;

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use ferrofire_core::device::{Fft, FftKind, Fourier, Lines, Place};
use ferrofire_core::{Buffer, Lock, Result};
use ferrofire_fft::Precision;
pub use line::trim_plans;
use line::{Plan, TASK_LEN};
use num_complex::Complex;
use panel::Panel;
use smallvec::SmallVec;

use crate::device::{Cpu, device};
use crate::element::Elements;
use crate::parallel::{self, piece};
use ferrofire_loops::with_type;

impl Fourier for Cpu {
    fn fft(&'static self, fft: Fft, scale: f64, input: Place, output: Place) -> Result<()> {
        with_type!(fft.dtype.real(), T in float => transform(fft, scale as T, input, output))
    }
}

fn transform<T: Precision + Pod>(fft: Fft, scale: T, input: Place, output: Place) -> Result<()> {
    // A transform in place must not fail half done for want of a later plan.
    let _plans = fft.other_lines().map(|lines| complex_plan::<T>(fft, lines)).collect::<Result<SmallVec<[_; 2]>>>()?;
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
    let (Lines { len, after, .. }, plan) = (fft.first_lines(), complex_plan::<T>(fft, fft.first_lines())?);
    let per_task = plan.per_task();
    for_each_task(after.div_ceil(per_task), plan.scratch_len(), &|task, scratch| {
        let range = piece(task, per_task * len, after * len);
        // SAFETY: each range belongs to one task, and another input lies apart from the output.
        let (source, lines) = unsafe { ((input != output).then(|| read(input, range.clone())), part(output, range)) };
        plan.apply(source, lines, scale, scratch);
    })
}

fn from_real<T: Precision + Pod>(fft: Fft, scale: T, input: Place, output: Place) -> Result<()> {
    let (plan, lens) =
        (Plan::<T>::get(fft.kind, fft.dtype, fft.first_lines())?, [fft.lengths[0], fft.spectrum_lengths()[0]]);
    for_each_line(fft, (input, output), lens, &plan, |line, spectrum, scratch| {
        plan.analyze(line, spectrum, scale, scratch)
    })
}

fn to_real<T: Precision + Pod>(fft: Fft, scale: T, input: Place, output: Place) -> Result<()> {
    let (plan, lens) =
        (Plan::<T>::get(fft.kind, fft.dtype, fft.first_lines())?, [fft.spectrum_lengths()[0], fft.lengths[0]]);
    for_each_line(fft, (input, output), lens, &plan, |spectrum, line, scratch| {
        plan.synthesize(spectrum, line, scale, scratch)
    })
}

/// Calls `job` with each line of the input, that of the output, which lies apart, and scratch memory.
fn for_each_line<I: Pod, O: Pod, T: Precision + Pod>(
    fft: Fft,
    (input, output): (Place, Place),
    [from, to]: [usize; 2],
    plan: &Plan<T>,
    job: impl Fn(&[I], &mut [O], &mut [Complex<T>]) + Sync,
) -> Result<()> {
    let (count, per_task) = (fft.first_lines().after, plan.per_task());
    for_each_task(count.div_ceil(per_task), plan.scratch_len(), &|task, scratch| {
        for n in piece(task, per_task, count) {
            // SAFETY: the input lies apart from the output, of which each line belongs to one task.
            unsafe { job(read(input, n * from..(n + 1) * from), part(output, n * to..(n + 1) * to), scratch) };
        }
    })
}

/// Transposes neighbouring lines into a panel, transforms them there, and transposes them back.
fn strided<T: Precision + Pod>(fft: Fft, lines: Lines, input: Place, output: Place) -> Result<()> {
    let Lines { before, len, after } = lines;
    let (plan, layout) = (complex_plan::<T>(fft, lines)?, Panel::new::<Complex<T>>(before, len));
    let (per_task, panels) = (TASK_LEN.div_ceil(layout.width * len), layout.count() * after);
    for_each_task(panels.div_ceil(per_task), layout.room() + plan.scratch_len(), &|task, memory| {
        let (panel, scratch) = memory.split_at_mut(layout.room());
        for n in piece(task, per_task, panels) {
            let (number, start) = (n % layout.count(), n / layout.count() * before * len);
            let first =
                |place: Place| Elements::<Complex<T>>::of(place.buffer).first().wrapping_add(place.offset + start);
            // SAFETY: these lines lie in the input, and no other task writes them.
            unsafe { layout.gather(first(input), number, panel) };
            layout.for_each_stretch(number, panel, |lines| plan.apply(None, lines, T::one(), scratch));
            // SAFETY: as above, for the output.
            unsafe { layout.scatter(panel, number, first(output)) };
        }
    })
}

fn complex_plan<T: Precision + Pod>(fft: Fft, lines: Lines) -> Result<Arc<Plan<T>>> {
    Plan::get(if fft.is_inverse() { FftKind::Inverse } else { FftKind::Forward }, fft.dtype, lines)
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
