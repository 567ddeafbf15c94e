//! Dense products.

use std::array::from_fn;
use std::ops::Range;

use bytemuck::Pod;
use ferrofire_core::device::{Csr, Gemm, Matrices, Products, Transform};
use ferrofire_core::{Buffer, Result, Scalar};
use ferrofire_linalg::{Product, Strided};
use ferrofire_loops::math::Float;
use ferrofire_loops::with_type;

use super::{TASK_WORK, for_each_matrix, routines, sparse, vector};
use crate::device::Cpu;
use crate::element::Elements;
use crate::parallel::{self, piece};

/// The longest side of a left factor that stays in registers.
const TINY: usize = 4;
/// The work of a product that is bound by memory, for each element that it reads.
const READ_WORK: usize = 16;

impl Products for Cpu {
    fn multiplies_halves(&self) -> bool {
        false
    }

    fn gemm(&'static self, gemm: &Gemm) -> Result<()> {
        let &Gemm { dtype, sizes: [m, n, k], batches: [near, far], .. } = gemm;
        if m.max(k) <= TINY && dtype.is_real_float() {
            let loops = with_type!(dtype, T in float => [tiny::<T, 1>, tiny::<T, 2>, tiny::<T, 3>, tiny::<T, 4>]);
            let (columns, per_task) = (n * near * far, TASK_WORK / (TINY * READ_WORK));
            parallel::for_each(columns.div_ceil(per_task), |task| loops[m - 1](gemm, piece(task, per_task, columns)));
            return Ok(());
        }
        if vector::suits(gemm) {
            return with_type!(dtype, T in float => vector::multiply::<T>(gemm));
        }
        for_each_matrix(near * far, (m * n).saturating_mul(k).max(m.max(n) * k * READ_WORK), 0, |number, threads| {
            let [a, b, c] = [gemm.a, gemm.b, gemm.c].map(|matrices| Strided {
                first: (matrices.buffer.address().0 + matrices.start([number % near, number / near]) * dtype.size())
                    as _,
                strides: matrices.strides().map(|stride| stride as isize),
                conjugate: matrices.transform == Transform::Adjoint,
            });
            let product = Product { sizes: gemm.sizes, a, b, c, alpha: gemm.alpha.bytes(), beta: gemm.beta.bytes() };
            // SAFETY: the matrices lie in their buffers, and each of `c` belongs to one job.
            unsafe { routines(dtype).multiply(&product, threads) };
        })
    }

    fn sparse_product(&'static self, sparse: &Csr, dense: Matrices, count: usize, output: &Buffer) -> Result<()> {
        sparse::product(sparse, dense, count, output)
    }
}

/// Some columns of a product with `M` rows, numbered through the whole batch.
fn tiny<T: Float + Pod, const M: usize>(gemm: &Gemm, columns: Range<usize>) {
    [by_columns::<T, M, 1>, by_columns::<T, M, 2>, by_columns::<T, M, 3>, by_columns::<T, M, 4>][gemm.sizes[2] - 1](
        gemm, columns,
    );
}

fn by_columns<T: Float + Pod, const M: usize, const K: usize>(gemm: &Gemm, mut columns: Range<usize>) {
    let &Gemm { sizes: [_, n, _], batches: [near, _], a, b, c, .. } = gemm;
    let [alpha, beta] = [&gemm.alpha, &gemm.beta].map(Scalar::get::<T>);
    let ([left, right, sums], [down, across], [along, beside]) =
        ([a, b, c].map(|all| Elements::<T>::of(all.buffer)), a.strides(), b.strides());
    let (mut first, mut batch) = (columns.start % n, [columns.start / n % near, columns.start / n / near]);
    while !columns.is_empty() {
        let (own, [a_start, b_start, c_start]) =
            (first..n.min(first + columns.len()), [a, b, c].map(|all| all.start(batch)));
        // SAFETY: nothing writes the factors.
        let read = |factor: usize, start: usize, len: usize| unsafe { [left, right][factor].slice(start..start + len) };
        let left = read(0, a_start, (M - 1) * down + (K - 1) * across + 1);
        let factor: [[T; K]; M] = from_fn(|i| from_fn(|term| left[i * down + term * across]));
        for j in own.clone() {
            let (right, top) = (read(1, b_start + j * beside, (K - 1) * along + 1), c_start + j * c.leading);
            let column: [T; K] = from_fn(|term| right[term * along]);
            // SAFETY: each column belongs to one task.
            for (sum, row) in unsafe { sums.slice_mut(top..top + M) }.iter_mut().zip(&factor) {
                let product = alpha * (1..K).fold(row[0] * column[0], |total, term| total + row[term] * column[term]);
                *sum = if beta == T::ZERO { product } else { product + beta * *sum };
            }
        }
        (first, columns.start) = (0, columns.start + own.len());
        batch = if batch[0] + 1 < near { [batch[0] + 1, batch[1]] } else { [0, batch[1] + 1] };
    }
}
