//! Recursive LU with partial pivoting (Toledo, 1997). Unlike faer's, it steps over a zero pivot, as LAPACK does.

use faer::linalg::matmul::matmul;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::traits::ext::ComplexFieldExt;
use faer::traits::pulp::Arch;
use faer::{Accum, MatMut, MatRef, Par};

use crate::Field;
use crate::routines::{Triangle, solve_triangular};

const UNIT_LOWER: Triangle = Triangle { upper: false, unit: true, adjoint: false };
const UPPER: Triangle = Triangle { upper: true, unit: false, adjoint: false };
/// Up to this many columns, plain loops beat calls of the matrix product.
const NARROW: usize = 4;
const TINY: usize = 16;
/// Less work than this stays on one thread.
const PARALLEL_FLOPS: usize = 1 << 21;

pub fn factor<T: Field>(a: MatMut<T>, swaps: &mut [i32], par: Par) {
    if a.ncols() <= NARROW || a.nrows().max(a.ncols()) <= TINY || swaps.len() == 1 {
        return Arch::new().dispatch(
            #[inline(always)]
            || factor_by_columns(a, swaps),
        );
    }
    let par = if a.nrows() * a.ncols() * swaps.len() < PARALLEL_FLOPS { Par::Seq } else { par };
    let half = if swaps.len() > 32 { (swaps.len() / 2).next_multiple_of(16) } else { swaps.len() / 2 };
    let ((mut left, mut right), (first, second)) = (a.split_at_col_mut(half), swaps.split_at_mut(half));
    factor(left.rb_mut(), first, par);
    swap_rows(right.rb_mut(), first, par);
    let ((top_left, bottom_left), (mut top, mut bottom)) = (left.split_at_row_mut(half), right.split_at_row_mut(half));
    solve_triangular(top_left.rb(), UNIT_LOWER, top.rb_mut(), par);
    matmul(bottom.rb_mut(), Accum::Add, bottom_left.rb(), top.rb(), -T::one_impl(), par);
    factor(bottom, second, par);
    swap_rows(bottom_left, second, par);
    second.iter_mut().for_each(|swap| *swap += half as i32);
}

pub fn solve<T: Field>(lu: MatRef<T>, swaps: &[i32], mut b: MatMut<T>, par: Par) {
    swap_rows(b.rb_mut(), swaps, par);
    solve_triangular(lu, UNIT_LOWER, b.rb_mut(), par);
    solve_triangular(lu, UPPER, b, par);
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

fn swap_rows<T: Field>(mut a: MatMut<T>, swaps: &[i32], par: Par) {
    if par.degree() > 1 && a.ncols() > 1 && a.ncols() * swaps.len() > 1 << 14 {
        let half = a.ncols() / 2;
        let (left, right) = a.split_at_col_mut(half);
        return faer::utils::thread::join_raw(
            |par| swap_rows(left, swaps, par),
            |par| swap_rows(right, swaps, par),
            par,
        );
    }
    for j in 0..a.ncols() {
        let column = column(a.rb_mut(), j);
        swaps.iter().enumerate().for_each(|(row, &other)| column.swap(row, other as usize - 1));
    }
}
