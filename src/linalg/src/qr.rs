//! Householder QR in LAPACK's form, which clients see: each reflector is `1 - tau v v^H`, and R's diagonal is real.
//!
//! Reflectors are applied in blocks, as `1 - V T V^H` (Schreiber and Van Loan, 1989).

use faer::linalg::matmul::matmul;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::traits::ext::{ComplexFieldExt, RealFieldExt};
use faer::traits::math_utils::{from_real, one, sqrt_min_positive, zero};
use faer::{Accum, Conj, Mat, MatMut, MatRef, Par};

use crate::lu::column;
use crate::{Field, Threads};

const BLOCK: usize = 64;
/// A small result is summed in at most so many stretches, each of at least so many terms.
const STRETCHES: usize = 64;
const MIN_TERMS: usize = 2048;

pub fn factor<T: Field>(mut a: MatMut<T>, mut taus: &mut [T], threads: Threads) {
    if a.ncols() == 1 {
        return taus[0] = reflect(a);
    }
    while !taus.is_empty() {
        let width = (a.ncols() / 2).clamp(1, BLOCK).min(taus.len());
        let ((mut panel, mut rest), (own, others)) = (a.split_at_col_mut(width), taus.split_at_mut(width));
        factor(panel.rb_mut(), own, threads);
        apply(panel.rb(), own, true, rest.rb_mut(), threads);
        (a, taus) = (rest.split_at_row_mut(width).1, others);
    }
}

/// Multiplies `target` by Q, or by its adjoint.
pub fn apply<T: Field>(qr: MatRef<T>, taus: &[T], adjoint: bool, mut target: MatMut<T>, threads: Threads) {
    let blocks = taus.len().div_ceil(BLOCK);
    for block in (0..blocks).map(|n| if adjoint { n } else { blocks - 1 - n }) {
        let (first, width) = (block * BLOCK, BLOCK.min(taus.len() - block * BLOCK));
        let rows = qr.nrows() - first;
        // Only the top of V, whose diagonal and upper triangle hold R, needs a copy.
        let (square, below) = qr.submatrix(first, first, rows, width).split_at_row(width);
        let mut above = square.to_owned();
        for j in 0..width {
            column(above.as_mut(), j)[..j].fill(zero());
            above[(j, j)] = one();
        }
        let (v, (top, rest)) =
            ([above.as_ref(), below], target.rb_mut().subrows_mut(first, rows).split_at_row_mut(width));
        let t = couplings(projected(v, v, threads), &taus[first..][..width]);
        let (along, mut scaled) = (projected(v, [top.rb(), rest.rb()], threads), Mat::<T>::zeros(width, top.ncols()));
        let t = if adjoint { (t.transpose(), Conj::Yes) } else { (t.as_ref(), Conj::No) };
        threads.multiply(scaled.as_mut(), Accum::Replace, [t, (along.as_ref(), Conj::No)], one());
        threads.subtract(top, v[0], scaled.as_ref());
        threads.subtract(rest, v[1], scaled.as_ref());
    }
}

/// `V^H x`, where each comes as its top rows and the rest.
fn projected<T: Field>([v_top, v]: [MatRef<T>; 2], [x_top, x]: [MatRef<T>; 2], threads: Threads) -> Mat<T> {
    let add = |sum: &mut Mat<T>, v: MatRef<T>, x: MatRef<T>, threads: Threads| {
        threads.multiply(sum.as_mut(), Accum::Add, [(v.transpose(), Conj::Yes), (x, Conj::No)], one());
    };
    let mut sum = Mat::zeros(v.ncols(), x.ncols());
    add(&mut sum, v_top, x_top, threads);
    let stretches = (v.nrows() / MIN_TERMS).min(STRETCHES);
    if x.ncols() > BLOCK || stretches < 2 {
        add(&mut sum, v, x, threads);
        return sum;
    }
    // The result is too small to share among threads, so they share its terms.
    let mut parts = vec![Mat::zeros(v.ncols(), x.ncols()); stretches];
    threads.each(parts.iter_mut().enumerate(), |(n, part)| {
        let [start, end] = [n, n + 1].map(|n| n * v.nrows() / stretches);
        add(part, v.subrows(start, end - start), x.subrows(start, end - start), Threads::ONE);
    });
    parts.iter().for_each(|part| sum += part);
    sum
}

/// The upper triangle T of a block, from `V^H V`.
fn couplings<T: Field>(gram: Mat<T>, taus: &[T]) -> Mat<T> {
    let mut t = Mat::<T>::zeros(taus.len(), taus.len());
    for (j, &tau) in taus.iter().enumerate() {
        let (done, mut rest) = t.as_mut().split_at_col_mut(j);
        matmul(
            rest.rb_mut().submatrix_mut(0, 0, j, 1),
            Accum::Replace,
            done.rb().subrows(0, j),
            gram.submatrix(0, j, j, 1),
            -tau,
            Par::Seq,
        );
        rest[(j, 0)] = tau;
    }
    t
}

/// Replaces a column with its length and the reflector that zeroes its tail, and returns `tau`.
fn reflect<T: Field>(a: MatMut<T>) -> T {
    let (head, tail_length) = (a[(0, 0)], length(a.rb().subrows(1, a.nrows() - 1)));
    if tail_length == zero() && head.imag() == zero() {
        return zero();
    }
    let whole = head.abs().hypot(tail_length);
    let beta: T = from_real(&if head.real() < zero() { whole } else { -whole });
    let (elements, scale) = (column(a, 0), (head - beta).recip());
    elements.iter_mut().for_each(|element| *element *= scale);
    elements[0] = beta;
    (beta - head) * beta.recip()
}

/// faer's norm makes subnormal numbers of ordinary ones, which is slow. Few columns need its care.
fn length<T: Field>(column: MatRef<T>) -> T::Real {
    let squares = column.squared_norm_l2();
    if squares.is_finite() && squares > sqrt_min_positive() { squares.sqrt() } else { column.norm_l2() }
}
