//! Householder QR in LAPACK's form, which clients see: each reflector is `1 - tau v v^H`, and R's diagonal is real.
//!
//! Reflectors are applied in blocks, as `1 - V T V^H` (Schreiber and Van Loan, 1989).

use faer::linalg::matmul::matmul;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::traits::ext::{ComplexFieldExt, RealFieldExt};
use faer::traits::math_utils::{from_real, one, zero};
use faer::utils::thread::join_raw;
use faer::{Accum, Mat, MatMut, MatRef, Par};

use crate::Field;
use crate::lu::column;

const BLOCK: usize = 64;
const MIN_TERMS: usize = 2048;
/// Less work than this stays on one thread.
const PARALLEL_FLOPS: usize = 1 << 21;

pub fn factor<T: Field>(mut a: MatMut<T>, mut taus: &mut [T], par: Par) {
    if a.ncols() == 1 {
        return taus[0] = reflect(a);
    }
    while !taus.is_empty() {
        let width = (a.ncols() / 2).clamp(1, BLOCK).min(taus.len());
        let ((mut panel, mut rest), (own, others)) = (a.split_at_col_mut(width), taus.split_at_mut(width));
        factor(panel.rb_mut(), own, par);
        apply(panel.rb(), own, true, rest.rb_mut(), par);
        (a, taus) = (rest.split_at_row_mut(width).1, others);
    }
}

/// Multiplies `target` by Q, or by its adjoint.
pub fn apply<T: Field>(qr: MatRef<T>, taus: &[T], adjoint: bool, mut target: MatMut<T>, par: Par) {
    let blocks = taus.len().div_ceil(BLOCK);
    for block in (0..blocks).map(|n| if adjoint { n } else { blocks - 1 - n }) {
        let (first, width) = (block * BLOCK, BLOCK.min(taus.len() - block * BLOCK));
        let rows = qr.nrows() - first;
        let par = if rows * width * target.ncols() < PARALLEL_FLOPS { Par::Seq } else { par };
        // Only the top of V, whose diagonal and upper triangle hold R, needs a copy.
        let (square, below) = qr.submatrix(first, first, rows, width).split_at_row(width);
        let mut above = square.to_owned();
        for j in 0..width {
            column(above.as_mut(), j)[..j].fill(zero());
            above[(j, j)] = one();
        }
        let (v, (top, rest)) =
            ([above.as_ref(), below], target.rb_mut().subrows_mut(first, rows).split_at_row_mut(width));
        let t = couplings(projected(v, v, par), &taus[first..][..width]);
        let (along, mut scaled) = (projected(v, [top.rb(), rest.rb()], par), Mat::<T>::zeros(width, top.ncols()));
        match adjoint {
            true => matmul(scaled.as_mut(), Accum::Replace, t.adjoint(), along.as_ref(), one(), par),
            false => matmul(scaled.as_mut(), Accum::Replace, t.as_ref(), along.as_ref(), one(), par),
        }
        matmul(top, Accum::Add, v[0], scaled.as_ref(), -one::<T>(), Par::Seq);
        matmul(rest, Accum::Add, v[1], scaled.as_ref(), -one::<T>(), par);
    }
}

/// `V^H x`, where each comes as its top rows and the rest.
fn projected<T: Field>(v: [MatRef<T>; 2], x: [MatRef<T>; 2], par: Par) -> Mat<T> {
    let mut sum = by_halves(v[1], x[1], par);
    matmul(sum.as_mut(), Accum::Add, v[0].adjoint(), x[0], one(), Par::Seq);
    sum
}

/// A result too small to share among threads is summed over halves of its terms.
fn by_halves<T: Field>(v: MatRef<T>, x: MatRef<T>, par: Par) -> Mat<T> {
    let [mut sum, mut other] = [(); 2].map(|()| Mat::<T>::new());
    let (is_small, half) = (x.ncols() <= BLOCK, v.nrows() / 2);
    if is_small && half >= MIN_TERMS {
        let ((v_top, v_rest), (x_top, x_rest)) = (v.split_at_row(half), x.split_at_row(half));
        join_raw(|par| sum = by_halves(v_top, x_top, par), |par| other = by_halves(v_rest, x_rest, par), par);
        return sum + other;
    }
    sum = Mat::zeros(v.ncols(), x.ncols());
    matmul(sum.as_mut(), Accum::Replace, v.adjoint(), x, one(), if is_small { Par::Seq } else { par });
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
    let (head, tail_length) = (a[(0, 0)], a.rb().subrows(1, a.nrows() - 1).norm_l2());
    if tail_length == zero() && head.imag() == zero() {
        return zero();
    }
    let length = head.abs().hypot(tail_length);
    let beta: T = from_real(&if head.real() < zero() { length } else { -length });
    let (elements, scale) = (column(a, 0), (head - beta).recip());
    elements.iter_mut().for_each(|element| *element *= scale);
    elements[0] = beta;
    (beta - head) * beta.recip()
}
