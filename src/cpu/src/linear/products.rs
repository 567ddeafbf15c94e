//! Dense products.

use std::array::from_fn;
use std::ops::Range;

use bytemuck::{Pod, cast_slice_mut};
use ferrofire_core::device::{Csr, Gemm, Matrices, Products, Transform};
use ferrofire_core::{Buffer, Result, Scalar};
use ferrofire_linalg::{Product, Strided, Threads};
use ferrofire_loops::simd::vectorized;
use ferrofire_loops::with_type;
use num_complex::{Complex32, Complex64, ComplexFloat};

use super::{SHARED_WORK, TASK_WORK, for_each_matrix, for_each_on_one_thread, routines, sparse, vector};
use crate::device::Cpu;
use crate::element::Elements;
use crate::parallel::{self, piece};

/// The longest side of a left factor that stays in registers.
const TINY: usize = 4;
/// So many packed columns are worth taking a vector at a time.
const MANY: usize = 32;
/// The work of a product that is bound by memory, for each element that it reads.
const READ_WORK: usize = 16;
/// A result of up to so many elements is summed in at most so many stretches, each of at least so many terms.
const SMALL_RESULT: usize = 128 * 128;
const STRETCHES: usize = 64;
const MIN_TERMS: usize = 1024;

impl Products for Cpu {
    fn multiplies_halves(&self) -> bool {
        false
    }

    fn gemm(&'static self, gemm: &Gemm) -> Result<()> {
        let &Gemm { dtype, sizes: [m, n, k], batches: [near, far], .. } = gemm;
        if m.max(k) <= TINY {
            let loops = with_type!(@match dtype, T, [tiny::<T, 1>, tiny::<T, 2>, tiny::<T, 3>, tiny::<T, 4>];
                F32 => f32, F64 => f64, C32 => Complex32, C64 => Complex64);
            let (columns, per_task) = (n * near * far, TASK_WORK / (TINY * READ_WORK));
            parallel::for_each(columns.div_ceil(per_task), |task| loops[m - 1](gemm, piece(task, per_task, columns)));
            return Ok(());
        }
        if vector::suits(gemm) {
            return with_type!(dtype, T in float => vector::multiply::<T>(gemm));
        }
        if near * far == 1 && m * n <= SMALL_RESULT && k >= 2 * MIN_TERMS && work([m, n, k]) >= SHARED_WORK {
            return by_stretches(gemm);
        }
        for_each_matrix(near * far, work(gemm.sizes), 0, |number, threads| {
            let [a, b, c] =
                [gemm.a, gemm.b, gemm.c].map(|all| strided(gemm, all, all.start([number % near, number / near])));
            let product = Product { sizes: gemm.sizes, a, b, c, alpha: gemm.alpha.bytes(), beta: gemm.beta.bytes() };
            // SAFETY: the matrices lie in their buffers, and each of `c` belongs to one job.
            unsafe { routines(dtype).multiply(&product, threads) };
        })
    }

    fn sparse_product(&'static self, sparse: &Csr, dense: Matrices, count: usize, output: &Buffer) -> Result<()> {
        sparse::product(sparse, dense, count, output)
    }
}

fn work([m, n, k]: [usize; 3]) -> usize {
    (m * n).saturating_mul(k).max(m.max(n) * k * READ_WORK)
}

fn strided(gemm: &Gemm, matrices: Matrices, start: usize) -> Strided {
    Strided {
        first: (matrices.buffer.address().0 + start * gemm.dtype.size()) as _,
        strides: matrices.strides().map(|stride| stride as isize),
        conjugate: matrices.transform == Transform::Adjoint,
    }
}

/// A result too small to share among threads: each takes stretches of the terms, and one more product adds those up.
fn by_stretches(gemm: &Gemm) -> Result<()> {
    let (&Gemm { dtype, sizes: [m, n, k], a, b, c, .. }, routines) = (gemm, routines(gemm.dtype));
    let (len, [zero, one]) = (k.div_ceil(STRETCHES).max(MIN_TERMS), [0, 1].map(|n| Scalar::from_integer(dtype, n)));
    let (count, parts) = (k.div_ceil(len), Buffer::scratch(crate::device(), STRETCHES * m * n * dtype.size())?);
    let plain = |first: usize, strides: [usize; 2]| Strided {
        first: first as _,
        strides: strides.map(|stride| stride as isize),
        conjugate: false,
    };
    let part = |first: usize, next: usize| plain(parts.address().0 + first * dtype.size(), [1, next]);
    for_each_on_one_thread(count, work([m, n, len]), 0, |number| {
        let (terms, c) = (piece(number, len, k), part(number * m * n, m));
        let [a, b] =
            [(a, 1), (b, 0)].map(|(all, dim)| strided(gemm, all, all.offset + terms.start * all.strides()[dim]));
        let product = Product { sizes: [m, n, terms.len()], a, b, c, alpha: one.bytes(), beta: zero.bytes() };
        // SAFETY: the stretches lie in the factors, and each has its own part.
        unsafe { routines.multiply(&product, Threads::ONE) };
    })?;
    let mut aligned_one = [0u64; 2];
    cast_slice_mut(&mut aligned_one)[..dtype.size()].copy_from_slice(one.bytes());
    let (ones, alpha, beta) = (plain(aligned_one.as_ptr() as usize, [0, 0]), gemm.alpha.bytes(), gemm.beta.bytes());
    for column in 0..n {
        let (a, c) = (part(column * m, m * n), strided(gemm, c, c.offset + column * c.leading));
        // SAFETY: every part has been written, and the result is this call's to write.
        unsafe { routines.multiply(&Product { sizes: [m, 1, count], a, b: ones, c, alpha, beta }, Threads::ONE) };
    }
    Ok(())
}

/// Some columns of a product with `M` rows, numbered through the whole batch.
fn tiny<T: ComplexFloat + Pod, const M: usize>(gemm: &Gemm, columns: Range<usize>) {
    [by_columns::<T, M, 1>, by_columns::<T, M, 2>, by_columns::<T, M, 3>, by_columns::<T, M, 4>][gemm.sizes[2] - 1](
        gemm, columns,
    );
}

fn by_columns<T: ComplexFloat + Pod, const M: usize, const K: usize>(gemm: &Gemm, mut columns: Range<usize>) {
    let &Gemm { sizes: [_, n, _], batches: [near, _], a, b, c, .. } = gemm;
    let [alpha, beta] = [&gemm.alpha, &gemm.beta].map(Scalar::get::<T>);
    let ([left, right, sums], [down, across], [along, beside]) =
        ([a, b, c].map(|all| Elements::<T>::of(all.buffer)), a.strides(), b.strides());
    let seen = |all: Matrices, value: T| if all.transform == Transform::Adjoint { value.conj() } else { value };
    let (mut first, mut batch) = (columns.start % n, [columns.start / n % near, columns.start / n / near]);
    while !columns.is_empty() {
        let (own, [a_start, b_start, c_start]) =
            (first..n.min(first + columns.len()), [a, b, c].map(|all| all.start(batch)));
        // SAFETY: nothing writes the factors.
        let read = |factor: usize, start: usize, len: usize| unsafe { [left, right][factor].slice(start..start + len) };
        let left = read(0, a_start, (M - 1) * down + (K - 1) * across + 1);
        let factor: [[T; K]; M] = from_fn(|i| from_fn(|term| seen(a, left[i * down + term * across])));
        // SAFETY: each column belongs to one task.
        let written =
            |j: usize, len: usize| unsafe { sums.slice_mut(c_start + j * c.leading..c_start + j * c.leading + len) };
        if own.len() >= MANY
            && [along, beside, c.leading] == [1, K, M]
            && b.transform != Transform::Adjoint
            && beta.is_zero()
        {
            let columns = read(1, b_start + first * K, own.len() * K).as_chunks().0;
            let products = written(first, own.len() * M).as_chunks_mut().0;
            vectorized(
                #[inline(always)]
                move |_| {
                    products
                        .iter_mut()
                        .zip(columns)
                        .for_each(|(product, column)| *product = times(alpha, &factor, column))
                },
            );
        } else {
            for j in own.clone() {
                let right = read(1, b_start + j * beside, (K - 1) * along + 1);
                for (sum, product) in
                    written(j, M).iter_mut().zip(times(alpha, &factor, &from_fn(|term| seen(b, right[term * along]))))
                {
                    *sum = if beta.is_zero() { product } else { product + beta * *sum };
                }
            }
        }
        (first, columns.start) = (0, columns.start + own.len());
        batch = if batch[0] + 1 < near { [batch[0] + 1, batch[1]] } else { [0, batch[1] + 1] };
    }
}

#[inline(always)]
fn times<T: ComplexFloat, const M: usize, const K: usize>(alpha: T, factor: &[[T; K]; M], column: &[T; K]) -> [T; M] {
    from_fn(|i| alpha * (1..K).fold(factor[i][0] * column[0], |total, term| total + factor[i][term] * column[term]))
}
