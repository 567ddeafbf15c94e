//! LU with partial pivoting, by panels that are recursive (Toledo, 1997).
//!
//! Unlike faer's, it steps over a zero pivot, as LAPACK does.

use faer::reborrow::{Reborrow, ReborrowMut};
use faer::traits::ext::ComplexFieldExt;
use faer::traits::pulp::Arch;
use faer::{MatMut, MatRef};

use crate::triangular::{self, Triangle};
use crate::{Field, Threads, panels};

const UNIT_LOWER: Triangle = Triangle { upper: false, unit: true, adjoint: false };
const UPPER: Triangle = Triangle { upper: true, unit: false, adjoint: false };
/// Up to this many columns, plain loops beat calls of the matrix product.
const NARROW: usize = 4;
const TINY: usize = 16;

pub fn factor<T: Field>(mut a: MatMut<T>, swaps: &mut [i32], threads: Threads) {
    let width = panels::width(swaps.len());
    if swaps.len() <= 2 * width {
        return factor_by_halves(a, swaps, threads);
    }
    let factor = |panel: MatMut<T>, threads| {
        let mut swaps = vec![0; panel.ncols()];
        factor_by_halves(panel, &mut swaps, threads);
        swaps
    };
    let found = panels::by_panels(a.rb_mut(), width, threads, factor, |panel, swaps, columns, _| {
        update(panel, swaps, columns, Threads::ONE)
    });
    for (n, (swap, found)) in swaps.iter_mut().zip(found.concat()).enumerate() {
        *swap = found + (n / width * width) as i32;
    }
    let panels = panels::strips(a, width).zip((width..swaps.len()).step_by(width));
    threads.each(panels, |(panel, later)| swap_rows(panel, swaps, later));
}

fn factor_by_halves<T: Field>(a: MatMut<T>, swaps: &mut [i32], threads: Threads) {
    if a.ncols() <= NARROW || a.nrows().max(a.ncols()) <= TINY || swaps.len() == 1 {
        return Arch::new().dispatch(
            #[inline(always)]
            || factor_by_columns(a, swaps),
        );
    }
    let half = if swaps.len() > 32 { (swaps.len() / 2).next_multiple_of(16) } else { swaps.len() / 2 };
    let ((mut left, mut right), (first, second)) = (a.split_at_col_mut(half), swaps.split_at_mut(half));
    factor_by_halves(left.rb_mut(), first, threads);
    update(left.rb(), first, right.rb_mut(), threads);
    factor_by_halves(right.split_at_row_mut(half).1, second, threads);
    swap_rows(left.split_at_row_mut(half).1, second, 0);
    second.iter_mut().for_each(|swap| *swap += half as i32);
}

/// Eliminates a finished panel's unknowns from later columns.
fn update<T: Field>(panel: MatRef<T>, swaps: &[i32], mut columns: MatMut<T>, threads: Threads) {
    swap_rows(columns.rb_mut(), swaps, 0);
    let ((square, below), (mut top, bottom)) = (panel.split_at_row(swaps.len()), columns.split_at_row_mut(swaps.len()));
    triangular::solve(square, UNIT_LOWER, top.rb_mut(), threads);
    threads.subtract(bottom, below, top.rb());
}

pub fn solve<T: Field>(lu: MatRef<T>, swaps: &[i32], mut b: MatMut<T>, threads: Threads) {
    threads.by_columns(b.rb_mut(), 1, |columns| swap_rows(columns, swaps, 0));
    triangular::solve(lu, UNIT_LOWER, b.rb_mut(), threads);
    triangular::solve(lu, UPPER, b, threads);
}

pub fn column<T>(matrix: MatMut<'_, T>, number: usize) -> &mut [T] {
    matrix.col_mut(number).try_as_col_major_mut().expect("a column-major matrix").as_slice_mut()
}

/// The first of the largest elements, or the first of all if none is larger than zero.
#[inline(always)]
fn pivot_of<T: Field>(elements: &[T]) -> usize {
    const LANES: usize = 16;
    let (zero, larger) = (T::zero_impl().abs1(), |a: T::Real, b: T::Real| if b > a { b } else { a });
    let ((rounds, rest), mut lanes) = (elements.as_chunks::<LANES>(), [zero; LANES]);
    for round in rounds {
        for n in 0..LANES {
            lanes[n] = larger(lanes[n], round[n].abs1());
        }
    }
    let largest = lanes.into_iter().chain(rest.iter().map(T::abs1)).fold(zero, larger);
    let holds = |round: &[T; LANES]| round.iter().fold(false, |found, element| found | (element.abs1() == largest));
    let skipped = LANES * rounds.iter().position(holds).unwrap_or(rounds.len());
    let found = elements[skipped..].iter().position(|element| element.abs1() == largest);
    found.filter(|_| largest > zero).map_or(0, |found| skipped + found)
}

#[inline(always)]
fn factor_by_columns<T: Field>(mut a: MatMut<T>, swaps: &mut [i32]) {
    for (k, swap) in swaps.iter_mut().enumerate() {
        let best = k + pivot_of(&column(a.rb_mut(), k)[k..]);
        *swap = best as i32 + 1;
        (0..a.ncols()).for_each(|j| column(a.rb_mut(), j).swap(k, best));
        let (pivot, (left, mut right)) = (a[(k, k)], a.rb_mut().split_at_col_mut(k + 1));
        let (multipliers, scale) = (&mut column(left, k)[k + 1..], pivot.recip());
        if pivot != T::zero_impl() {
            // Real division is exact where it can be, so that equal rows cancel.
            let divide =
                |value: T| if T::IS_REAL { T::from_real_impl(&(value.real() / pivot.real())) } else { value * scale };
            for value in &mut *multipliers {
                *value = divide(*value);
            }
        }
        for j in 0..right.ncols() {
            let (above, below) = column(right.rb_mut(), j).split_at_mut(k + 1);
            let top = above[k];
            for (value, &multiplier) in below.iter_mut().zip(&*multipliers) {
                *value -= multiplier * top;
            }
        }
    }
}

/// From the row `first` on.
fn swap_rows<T: Field>(mut a: MatMut<T>, swaps: &[i32], first: usize) {
    for j in 0..a.ncols() {
        let column = column(a.rb_mut(), j);
        (first..).zip(&swaps[first..]).for_each(|(row, &other)| column.swap(row, other as usize - 1));
    }
}
