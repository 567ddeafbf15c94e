//! LU and Cholesky factors, and substitution.

use super::Triangular;
use super::lanes::{LANES, Lanes, Real, Tile};

/// The row that each lane swaps with, in one step.
pub type Swap = [usize; LANES];

#[inline(always)]
fn swap_rows<R: Real, const P: usize>(a: &mut Tile<R, P>, row: usize, others: &Swap) {
    for column in a.cells.chunks_exact_mut(a.rows) {
        for (lane, &other) in others.iter().enumerate() {
            for part in 0..P {
                let own = column[row].0[part][lane];
                column[row].0[part][lane] = std::mem::replace(&mut column[other].0[part][lane], own);
            }
        }
    }
}

#[inline(always)]
pub fn lu<R: Real, const P: usize>(a: &mut Tile<R, P>, swaps: &mut [Swap]) {
    for (k, swap) in swaps.iter_mut().enumerate() {
        let mut largest = Lanes::splat(0.0);
        *swap = [k; LANES];
        for row in k..a.rows {
            let size = a[[row, k]].size();
            for (best, is_larger) in swap.iter_mut().zip(size.exceeds(largest)) {
                *best = if is_larger { row } else { *best };
            }
            largest = largest.max(size);
        }
        swap_rows(a, k, swap);
        let pivot = a[[k, k]].or_one();
        for value in &mut a.column(k)[k + 1..] {
            *value = *value / pivot;
        }
        for j in k + 1..a.columns {
            let [multipliers, column] = a.pair(k, j);
            let top = column[k];
            for (value, &multiplier) in column[k + 1..].iter_mut().zip(&multipliers[k + 1..]) {
                *value = *value - multiplier * top;
            }
        }
    }
}

#[inline(always)]
pub fn solve_lu<R: Real, const P: usize>(lu: &Tile<R, P>, swaps: &[Swap], b: &mut Tile<R, P>) {
    for (row, swap) in swaps.iter().enumerate() {
        swap_rows(b, row, swap);
    }
    for upper in [false, true] {
        substitute(lu, Triangular { upper, unit: !upper, adjoint: false }, b);
    }
}

#[inline(always)]
pub fn substitute<R: Real, const P: usize>(a: &Tile<R, P>, triangular: Triangular, b: &mut Tile<R, P>) {
    let (Triangular { upper, unit, adjoint }, n) = (triangular, a.columns);
    for step in 0..n {
        let (i, known) = if upper == adjoint { (step, 0..step) } else { (n - 1 - step, n - step..n) };
        for x in b.cells.chunks_exact_mut(b.rows) {
            let mut rest = x[i];
            for k in known.clone() {
                rest = rest - if adjoint { a[[k, i]].conj() } else { a[[i, k]] } * x[k];
            }
            x[i] = if unit { rest } else { rest / if adjoint { a[[i, i]].conj() } else { a[[i, i]] } };
        }
    }
}

/// Returns each lane's `info`.
#[inline(always)]
pub fn cholesky<R: Real, const P: usize>(a: &mut Tile<R, P>) -> [i32; LANES] {
    let (at, mut failures) = (|column, row| [row, column], [0; LANES]);
    for k in 0..a.rows {
        let mut root = Lanes::splat(1.0);
        for j in k..a.rows {
            let mut rest = a[at(k, j)];
            for i in 0..k {
                rest = rest - a[at(i, k)].conj() * a[at(i, j)];
            }
            if j == k {
                for (failure, is_positive) in failures.iter_mut().zip(rest.real().exceeds(Lanes::splat(0.0))) {
                    *failure = if *failure == 0 && !is_positive { k as i32 + 1 } else { *failure };
                }
                root = rest.real().sqrt();
            }
            a[at(k, j)] = if j == k { Lanes::from_real(root) } else { rest.over(root) };
        }
    }
    failures
}
