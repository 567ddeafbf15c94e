//! Hands each matrix of a stack to the host's routines.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bytemuck::{cast_slice, cast_slice_mut};
use ferrofire_core::device::{Factorizations, Stack, Triangular};
use ferrofire_core::{Result, ensure};
use ferrofire_linalg::{Factor, Matrix, Routines, Threads, Triangle};

use super::{for_each_matrix, routines};
use crate::device::Cpu;
use crate::element::Elements;
use crate::parallel;

/// How many copies of its matrices an iterative method may make.
const ITERATIVE_COPIES: usize = 6;

/// Calls `job` with the matrices of each number, and the threads that it may use. It makes `copies` of them.
fn each<const M: usize, const N: usize>(
    read: [&Stack; M],
    written: [&Stack; N],
    copies: usize,
    job: impl Fn(&dyn Routines, [Factor; M], [Matrix; N], Threads) + Sync,
) -> Result<()> {
    let (first, last) = (*read.first().unwrap_or(&written[0]), written[N - 1]);
    let work = (first.rows * first.columns).saturating_mul(first.columns.max(last.columns));
    let scratch = copies * read.iter().chain(&written).map(|stack| stack.matrix_bytes()).max().unwrap_or(0);
    for_each_matrix(first.count, work, scratch, |n, threads| {
        let own = |stack: &Stack| n * stack.matrix_bytes()..(n + 1) * stack.matrix_bytes();
        let factors = read.map(|stack| {
            // SAFETY: nothing writes it.
            Factor { bytes: unsafe { Elements::of(&stack.buffer).slice(own(stack)) }, rows: stack.rows }
        });
        let matrices = written.map(|stack| {
            // SAFETY: the stacks are the caller's own, each in its own buffer, and each matrix belongs to one job.
            Matrix { bytes: unsafe { Elements::of(&stack.buffer).slice_mut(own(stack)) }, rows: stack.rows }
        });
        job(routines(first.dtype), factors, matrices, threads);
    })
}

/// [`each`], for a job that returns whether it converged, and whose work faer shares out in rayon's pool.
fn iterate<const N: usize>(
    stacks: [&Stack; N],
    job: impl Fn(&dyn Routines, [Matrix; N], usize) -> bool + Sync,
) -> Result<()> {
    let converged = AtomicBool::new(true);
    each([], stacks, ITERATIVE_COPIES, |routines, [], matrices, threads| {
        let run = || _ = converged.fetch_and(job(routines, matrices, threads.count), Relaxed);
        match (threads.count > 1).then(parallel::pool).flatten() {
            Some(pool) => pool.install(run),
            None => run(),
        }
    })?;
    ensure!(converged.into_inner(), Runtime, "the decomposition did not converge");
    Ok(())
}

impl Factorizations for Cpu {
    fn lu(&self, a: &Stack, swaps: &Stack) -> Result<()> {
        each([], [a, swaps], 0, |routines, [], [a, swaps], threads| {
            routines.lu(a, cast_slice_mut(swaps.bytes), threads)
        })
    }

    fn solve_lu(&self, lu: &Stack, swaps: &Stack, b: &Stack) -> Result<()> {
        each([lu, swaps], [b], 0, |routines, [lu, swaps], [b], threads| {
            routines.solve_lu(lu, cast_slice(swaps.bytes), b, threads)
        })
    }

    fn swap_rows(&self, swaps: &Stack, numbers: &Stack) -> Result<()> {
        // SAFETY: the stacks are the caller's own.
        let [all_swaps, all_numbers] = [swaps, numbers]
            .map(|stack| unsafe { Elements::<i32>::of(&stack.buffer).slice_mut(0..stack.rows * stack.count) });
        for (swaps, numbers) in all_swaps.chunks(swaps.rows).zip(all_numbers.chunks_mut(numbers.rows)) {
            swaps.iter().enumerate().for_each(|(row, &other)| numbers.swap(row, other as usize - 1));
        }
        Ok(())
    }

    fn solve_triangular(&self, a: &Stack, Triangular { upper, unit, adjoint }: Triangular, b: &Stack) -> Result<()> {
        each([a], [b], 0, |routines, [a], [b], threads| {
            routines.solve_triangular(a, Triangle { upper, unit, adjoint }, b, threads)
        })
    }

    fn qr(&self, a: &Stack, taus: &Stack) -> Result<()> {
        each([], [a, taus], 1, |routines, [], [a, taus], threads| routines.qr(a, taus.bytes, threads))
    }

    fn apply_q(&self, qr: &Stack, taus: &Stack, adjoint: bool, target: &Stack) -> Result<()> {
        each([qr, taus], [target], 1, |routines, [qr, taus], [target], threads| {
            routines.apply_q(qr, taus.bytes, adjoint, target, threads)
        })
    }

    fn cholesky(&self, a: &Stack, failures: &Stack) -> Result<()> {
        each([], [a, failures], 0, |routines, [], [a, failure], threads| {
            cast_slice_mut(failure.bytes)[0] = routines.cholesky(a, threads) as i32;
        })
    }

    fn svd(&self, a: &Stack, values: &Stack, vectors: Option<[&Stack; 2]>) -> Result<bool> {
        match vectors {
            Some([u, v]) => iterate([a, values, v, u], |routines, [a, s, v, u], threads| {
                routines.svd(a, s.bytes, Some([u, v]), threads)
            }),
            None => iterate([a, values], |routines, [a, s], threads| routines.svd(a, s.bytes, None, threads)),
        }
        .map(|()| true)
    }

    fn eigh(&self, a: &Stack, values: &Stack, wants_vectors: bool) -> Result<bool> {
        iterate([a, values], |routines, [a, w], threads| routines.eigh(a, w.bytes, wants_vectors, threads))
            .map(|()| true)
    }

    fn eig(&self, a: &Stack, values: &Stack, vectors: Option<&Stack>) -> Result<bool> {
        match vectors {
            Some(v) => {
                iterate([a, values, v], |routines, [a, w, v], threads| routines.eig(a, w.bytes, Some(v), threads))
            }
            None => iterate([a, values], |routines, [a, w], threads| routines.eig(a, w.bytes, None, threads)),
        }
        .map(|()| true)
    }
}
