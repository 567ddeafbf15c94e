//! Deals a stack of small matrices out to the threads.

use ferrofire_core::Result;
use ferrofire_core::device::{Factorizations, Stack, Triangular};
use ferrofire_loops::small::{self, LANES};

use super::TASK_WORK;
use crate::parallel::{self, piece};

pub struct Small;

/// Calls `job` with each task's share of the stacks.
fn share<const N: usize>(stacks: [&Stack; N], job: impl Fn([&small::Stack; N]) + Sync) -> Result<()> {
    let &Stack { rows, columns, count, .. } = stacks[0];
    let per_task = TASK_WORK.div_ceil((rows * columns * columns).max(1 << 8)).next_multiple_of(LANES);
    parallel::for_each(count.div_ceil(per_task), |task| {
        let own = piece(task, per_task, count);
        let shares = stacks.map(|stack| {
            let first = stack.buffer.address().0 + own.start * stack.matrix_bytes();
            // SAFETY: the stacks are the caller's own, and each matrix belongs to one task.
            unsafe { small::Stack::new(first as *mut u8, stack.dtype, [stack.rows, stack.columns, own.len()]) }
        });
        job(shares.each_ref());
    });
    Ok(())
}

impl Factorizations for Small {
    fn lu(&self, a: &Stack, swaps: &Stack) -> Result<()> {
        share([a, swaps], |[a, swaps]| small::lu(a, swaps))
    }

    fn solve_lu(&self, lu: &Stack, swaps: &Stack, b: &Stack) -> Result<()> {
        share([lu, swaps, b], |[lu, swaps, b]| small::solve_lu(lu, swaps, b))
    }

    fn solve(&self, a: &Stack, b: Option<&Stack>, x: &Stack) -> Result<bool> {
        match b {
            Some(b) => share([a, b, x], |[a, b, x]| small::solve(a, Some(b), x)),
            None => share([a, x], |[a, x]| small::solve(a, None, x)),
        }
        .map(|()| true)
    }

    fn swap_rows(&self, swaps: &Stack, numbers: &Stack) -> Result<()> {
        crate::device().factorizations(numbers.dtype).expect("the host factorizes").swap_rows(swaps, numbers)
    }

    fn solve_triangular(&self, a: &Stack, Triangular { upper, unit, adjoint }: Triangular, b: &Stack) -> Result<()> {
        share([a, b], |[a, b]| small::solve_triangular(a, small::Triangular { upper, unit, adjoint }, b))
    }

    fn qr(&self, a: &Stack, taus: &Stack) -> Result<()> {
        share([a, taus], |[a, taus]| small::qr(a, taus))
    }

    fn apply_q(&self, qr: &Stack, taus: &Stack, adjoint: bool, target: &Stack) -> Result<()> {
        share([qr, taus, target], |[qr, taus, target]| small::apply_q(qr, taus, adjoint, target))
    }

    fn cholesky(&self, a: &Stack, failures: &Stack) -> Result<()> {
        share([a, failures], |[a, failures]| small::cholesky(a, failures))
    }

    fn svd(&self, a: &Stack, values: &Stack, vectors: Option<[&Stack; 2]>) -> Result<bool> {
        match vectors {
            Some([u, v]) => share([a, values, u, v], |[a, values, u, v]| small::svd(a, values, Some([u, v]))),
            None => share([a, values], |[a, values]| small::svd(a, values, None)),
        }
        .map(|()| true)
    }
}
