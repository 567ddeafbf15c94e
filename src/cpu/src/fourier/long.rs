//! A line too long for the cache, as a matrix: its rows are transformed and turned, and then its columns (Bailey, 1990).

use std::f64::consts::TAU;
use std::sync::Arc;

use bytemuck::Pod;
use ferrofire_core::Lock;
use ferrofire_fft::{Fft, Precision};
use ferrofire_loops::simd::vectorized;
use num_complex::Complex;

use super::line::number;
use super::panel::Panel;
use crate::element::Elements;
use crate::parallel;

pub const LEAST_BYTES: usize = 2 << 20;
/// Neither side of the matrix is shorter.
const LEAST_SIDE: usize = 64;
/// A turn is the product of two: one for its place in a run of so many, and one for the run.
const RUN: usize = 32;

pub struct Long<T> {
    passes: [(Panel, Arc<dyn Fft<T>>); 2],
    /// For each line of the first pass: the turns within a run, and then those of the runs.
    turns: Vec<Complex<T>>,
}

impl<T: Precision + Pod> Long<T> {
    pub fn new(len: usize, is_inverse: bool) -> Option<Self> {
        let short = (LEAST_SIDE..=len.isqrt()).rev().find(|&side| len.is_multiple_of(side))?;
        let (long, angle) = (len / short, if is_inverse { TAU } else { -TAU } / len as f64);
        let turns = (0..long).flat_map(|line| (0..RUN).chain((0..short).step_by(RUN)).map(move |place| line * place));
        let turns =
            turns.map(|n| (angle * n as f64).sin_cos()).map(|(sin, cos)| Complex::new(number(cos), number(sin)));
        let pass = |side: usize| (Panel::new::<Complex<T>>(len / side, side), T::plan(side, is_inverse));
        Some(Self { passes: [pass(short), pass(long)], turns: turns.collect() })
    }

    pub fn scratch_len(&self) -> usize {
        let threads = parallel::threads_for(self.passes.iter().map(|(panel, _)| panel.count()).fold(0, usize::max));
        self.len() + threads * self.thread_scratch_len()
    }

    fn len(&self) -> usize {
        self.passes.iter().map(|(panel, _)| panel.len).product()
    }

    fn thread_scratch_len(&self) -> usize {
        self.passes.iter().map(|(panel, plan)| panel.room() + plan.get_inplace_scratch_len()).fold(0, usize::max)
    }

    /// Transforms `source` into `lines`, or else `lines` themselves.
    pub fn apply(&self, source: Option<&[Complex<T>]>, lines: &mut [Complex<T>], scale: T, scratch: &mut [Complex<T>]) {
        let (len, [(first, _), (second, _)]) = (self.len(), &self.passes);
        let (spare, scratch) = scratch.split_at_mut(len);
        for (n, line) in lines.chunks_exact_mut(len).enumerate() {
            let (line, per_line) = (Elements::from(line), RUN + first.len.div_ceil(RUN));
            let source = source.map(|source| Elements::from(&source[n * len..][..len]));
            let between = if source.is_some() { line } else { Elements::from(&mut *spare) };
            self.pass(0, source.unwrap_or(line), scratch, |number, panel| {
                for (own, values) in first.lines(number).zip(panel.chunks(first.pitch)) {
                    // SAFETY: each line belongs to one task, and this pass reads other memory.
                    let turned = unsafe { between.slice_mut(own * first.len..(own + 1) * first.len) };
                    turn(turned, values, &self.turns[own * per_line..][..per_line], scale);
                }
            });
            // SAFETY: each panel belongs to one task, which has finished reading it.
            self.pass(1, between, scratch, |number, panel| unsafe { second.scatter(panel, number, line.first()) });
        }
    }

    /// Transforms each panel of `source`, and hands it to `store` with its number.
    fn pass(
        &self,
        which: usize,
        source: Elements<Complex<T>>,
        scratch: &mut [Complex<T>],
        store: impl Fn(usize, &[Complex<T>]) + Sync,
    ) {
        let ((layout, plan), unclaimed) =
            (&self.passes[which], Lock::new(scratch.chunks_exact_mut(self.thread_scratch_len())));
        parallel::workers(layout.count(), &|tasks| {
            let Some(own) = unclaimed.lock().next() else { return };
            let (panel, scratch) = own.split_at_mut(layout.room());
            for number in tasks {
                // SAFETY: the source is a whole line, and only this task writes this panel of it.
                unsafe { layout.gather(source.first(), number, panel) };
                layout.for_each_stretch(number, panel, |lines| plan.process_with_scratch(lines, scratch));
                store(number, panel);
            }
        });
    }
}

fn turn<T: Precision>(turned: &mut [Complex<T>], values: &[Complex<T>], turns: &[Complex<T>], scale: T) {
    let (within, of_runs) = turns.split_at(RUN);
    vectorized(
        #[inline(always)]
        move |_| {
            for ((turned, values), of_run) in turned.chunks_mut(RUN).zip(values.chunks(RUN)).zip(of_runs) {
                let of_run = of_run * scale;
                for ((turned, value), within) in turned.iter_mut().zip(values).zip(within) {
                    *turned = value * (of_run * within);
                }
            }
        },
    );
}
