//! Factorizations. Small matrices take one launch for a whole stack, a large one goes to the vendor's library where
//! there is one, and the rest are taken in blocks.

mod block;
mod blocked;
mod small;

use ferrofire_core::device::{Factorizations, SMALL_SIDE, Stack, Triangular};
use ferrofire_core::{DType, Result, ensure};

use self::block::Block;
use self::blocked::Blocked;
use self::small::Small;
pub use self::small::suits;
use crate::kernel::{Call, Source};
use crate::{Gpu, Lapack};

/// From this side, one matrix keeps the device busy, so a library may take a stack's matrices one by one.
const BUSY_SIDE: usize = 1024;
/// A library counts its workspace in 32 bits, and may want several times the matrix.
const MOST_LIBRARY_ELEMENTS: usize = 1 << 28;
/// A library's QR is slow for matrices that are this many times as tall as they are wide, and overflows for some.
const TALL: usize = 16;

enum Way {
    Small(Small),
    Library(&'static dyn Lapack),
    Blocked(Blocked),
}

fn flag(is_set: bool, flag: u32) -> u32 {
    if is_set { flag } else { 0 }
}

fn are_small(stacks: &[&Stack]) -> bool {
    stacks.iter().all(|stack| stack.rows.max(stack.columns) <= SMALL_SIDE)
}

impl Gpu {
    /// A call of a kernel that begins with `scalars.h`.
    fn factoring<'a>(&'static self, source: &'static Source, dtype: DType) -> Call<'a> {
        let mut call = self.kernel(source);
        call.define("T", dtype).define("REAL", dtype.real()).define("COMPLEX", dtype.is_complex());
        call
    }

    fn in_place<T>(&self, routine: impl Fn() -> Result<T>) -> Result<T> {
        self.groups.fit_in_place(|| {
            let size = self.group_size();
            ensure!(
                size >= SMALL_SIDE,
                Runtime,
                "a kernel allows only {size} threads in a group; later calls use the host"
            );
            routine()
        })
    }

    fn way(&'static self, stacks: &[&Stack]) -> Way {
        if are_small(stacks) {
            return Way::Small(Small(self));
        }
        let &Stack { rows, columns, count, .. } = stacks[0];
        let is_ordinary = (count == 1 || rows.min(columns) >= BUSY_SIDE) && rows < TALL * columns;
        is_ordinary.then(|| self.library(stacks)).flatten().map_or(Way::Blocked(Blocked(self)), Way::Library)
    }

    fn library(&'static self, stacks: &[&Stack]) -> Option<&'static dyn Lapack> {
        let fit = stacks.iter().all(|stack| stack.rows * stack.columns <= MOST_LIBRARY_ELEMENTS);
        fit.then(|| self.driver.lapack(self)).flatten()
    }
}

impl Factorizations for Gpu {
    fn lu(&'static self, a: &Stack, swaps: &Stack) -> Result<()> {
        self.in_place(|| match self.way(&[a]) {
            Way::Small(small) => small.lu(a, swaps),
            Way::Library(library) => library.lu(a, swaps),
            Way::Blocked(blocked) => blocked.lu(Block::of(a), Block::of(swaps)),
        })
    }

    fn solve_lu(&'static self, lu: &Stack, swaps: &Stack, b: &Stack) -> Result<()> {
        self.in_place(|| {
            if are_small(&[lu, b]) {
                return Small(self).solve_lu(lu, swaps, b);
            }
            self.swap_rows(swaps, b)?;
            let solve = |upper| self.solve_triangular(lu, Triangular { upper, unit: !upper, adjoint: false }, b);
            solve(false).and_then(|()| solve(true))
        })
    }

    fn solve(&'static self, a: &Stack, b: Option<&Stack>, x: &Stack) -> Result<bool> {
        self.in_place(|| if are_small(&[a, x]) { Small(self).solve(a, b, x).map(|()| true) } else { Ok(false) })
    }

    fn swap_rows(&'static self, swaps: &Stack, numbers: &Stack) -> Result<()> {
        self.in_place(|| match are_small(&[numbers]) && !numbers.dtype.is_float() {
            true => Small(self).swap_rows(swaps, numbers),
            false => Blocked(self).permute(Block::of(swaps), numbers),
        })
    }

    fn solve_triangular(&'static self, a: &Stack, triangular: Triangular, b: &Stack) -> Result<()> {
        self.in_place(|| {
            let (Triangular { upper, unit, adjoint }, top) = (triangular, |stack| Block::of(stack).rows(0..a.columns));
            match self.way(&[a, b]) {
                Way::Small(small) => small.solve_triangular(a, triangular, b),
                Way::Library(library) => library.solve_triangular(a, triangular, b),
                Way::Blocked(blocked) => {
                    blocked.solve(if adjoint { top(a).adjoint() } else { top(a) }, upper != adjoint, unit, top(b))
                }
            }
        })
    }

    fn qr(&'static self, a: &Stack, taus: &Stack) -> Result<()> {
        self.in_place(|| match self.way(&[a]) {
            Way::Small(small) => small.qr(a, taus),
            Way::Library(library) => library.qr(a, taus),
            Way::Blocked(blocked) => blocked.qr(Block::of(a), Block::of(taus)),
        })
    }

    fn apply_q(&'static self, qr: &Stack, taus: &Stack, adjoint: bool, target: &Stack) -> Result<()> {
        self.in_place(|| match self.way(&[qr, target]) {
            Way::Small(small) => small.apply_q(qr, taus, adjoint, target),
            Way::Library(library) => library.apply_q(qr, taus, adjoint, target),
            Way::Blocked(blocked) => blocked.apply_q(Block::of(qr), Block::of(taus), adjoint, Block::of(target)),
        })
    }

    fn cholesky(&'static self, a: &Stack, failures: &Stack) -> Result<()> {
        self.in_place(|| match self.way(&[a]) {
            Way::Small(small) => small.cholesky(a, failures),
            Way::Library(library) => library.cholesky(a, failures),
            Way::Blocked(blocked) => blocked.cholesky(Block::of(a), Block::of(failures), 0),
        })
    }

    fn svd(&'static self, a: &Stack, values: &Stack, vectors: Option<[&Stack; 2]>) -> Result<bool> {
        self.in_place(|| {
            if are_small(&[a]) {
                return Small(self).svd(a, values, vectors).map(|()| true);
            }
            self.library(&[a]).map_or(Ok(false), |library| library.svd(a, values, vectors).map(|()| true))
        })
    }

    fn eigh(&'static self, a: &Stack, values: &Stack, wants_vectors: bool) -> Result<bool> {
        self.driver.lapack(self).map_or(Ok(false), |library| library.eigh(a, values, wants_vectors))
    }

    fn eig(&'static self, a: &Stack, values: &Stack, vectors: Option<&Stack>) -> Result<bool> {
        self.driver.lapack(self).map_or(Ok(false), |library| library.eig(a, values, vectors))
    }
}
