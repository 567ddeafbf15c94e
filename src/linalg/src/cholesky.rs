//! Cholesky's factor, in the lower triangle.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{LltError, cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::triangular::BlockStructure::{Rectangular, TriangularLower};
use faer::linalg::matmul::triangular::matmul;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, Conj, MatMut, MatRef, Par};

use crate::triangular::{self, Triangle};
use crate::{Field, Threads, panels};

/// Returns the order of the first minor that is not positive, or 0.
pub fn factor<T: Field>(a: MatMut<T>, threads: Threads) -> usize {
    let width = panels::width(a.ncols());
    let failures = panels::by_panels(a, width, threads, factor_panel, |panel, failure, columns, beyond| {
        if failure.is_none() {
            let skipped = panel.ncols() + beyond;
            update(panel.split_at_row(skipped).1, columns.split_at_row_mut(skipped).1);
        }
    });
    failures.iter().enumerate().find_map(|(n, failure)| Some(n * width + (*failure)? + 1)).unwrap_or(0)
}

/// Returns the column that failed.
fn factor_panel<T: Field>(panel: MatMut<T>, threads: Threads) -> Option<usize> {
    let side = panel.ncols();
    let (mut square, below) = panel.split_at_row_mut(side);
    let mut memory = MemBuffer::new(cholesky_in_place_scratch::<T>(side, Par::Seq, Default::default()));
    let stack = MemStack::new(&mut memory);
    if let Err(LltError::NonPositivePivot { index }) =
        cholesky_in_place(square.rb_mut(), Default::default(), Par::Seq, stack, Default::default())
    {
        return Some(index);
    }
    // `X L^H = B` is `(L^T)^H X^T = B^T`.
    let triangle = Triangle { upper: true, unit: false, adjoint: true };
    triangular::solve(square.rb().transpose(), triangle, below.transpose_mut(), threads);
    None
}

/// Both start at the row of the columns' diagonal.
fn update<T: Field>(panel: MatRef<T>, columns: MatMut<T>) {
    let side = columns.ncols();
    let ((top, rest), (square, below)) = (panel.split_at_row(side), columns.split_at_row_mut(side));
    let minus = -T::one_impl();
    matmul(square, TriangularLower, Accum::Add, top, Rectangular, top.adjoint(), Rectangular, minus, Par::Seq);
    Threads::ONE.multiply(below, Accum::Add, [(rest, Conj::No), (top.transpose(), Conj::Yes)], minus);
}
