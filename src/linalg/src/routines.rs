//! The routines for each element type, behind an interface of bytes.

use std::marker::PhantomData;

use bytemuck::{cast_slice, cast_slice_mut, pod_read_unaligned};
use faer::linalg::matmul::matmul_with_conj;
use faer::reborrow::ReborrowMut;
use faer::{Accum, Conj, MatMut, MatRef, Par, c32, c64};

use crate::triangular::{self, Triangle};
use crate::{Field, Threads, cholesky, eigen, lu, qr, spectral};

/// Packed, column-major elements.
pub struct Matrix<'a> {
    pub bytes: &'a mut [u8],
    pub rows: usize,
}

/// A [`Matrix`] that is only read.
pub struct Factor<'a> {
    pub bytes: &'a [u8],
    pub rows: usize,
}

impl<'a> Factor<'a> {
    fn typed<T: Field>(self) -> MatRef<'a, T> {
        let elements = cast_slice(self.bytes);
        MatRef::from_column_major_slice(elements, self.rows, elements.len() / self.rows)
    }
}

impl<'a> Matrix<'a> {
    fn typed<T: Field>(self) -> MatMut<'a, T> {
        let elements = cast_slice_mut(self.bytes);
        let columns = elements.len() / self.rows;
        MatMut::from_column_major_slice_mut(elements, self.rows, columns)
    }
}

#[derive(Clone, Copy)]
pub struct Strided {
    pub first: *mut u8,
    pub strides: [isize; 2],
    pub conjugate: bool,
}

/// `c = alpha * a * b + beta * c`, where `a` is `m` by `k`. With a `beta` of zero, `c` is not read.
pub struct Product<'a> {
    pub sizes: [usize; 3],
    pub a: Strided,
    pub b: Strided,
    pub c: Strided,
    pub alpha: &'a [u8],
    pub beta: &'a [u8],
}

pub trait Routines: Sync {
    /// # Safety
    /// Each matrix lies in memory of the right type, and nothing else uses that of `c`.
    unsafe fn multiply(&self, product: &Product, threads: Threads);

    /// `getrf`: `swaps` count from 1.
    fn lu(&self, a: Matrix, swaps: &mut [i32], threads: Threads);

    /// `getrs`.
    fn solve_lu(&self, lu: Factor, swaps: &[i32], b: Matrix, threads: Threads);

    /// `trsm`, with the top square of `a` on the top rows of `b`.
    fn solve_triangular(&self, a: Factor, triangle: Triangle, b: Matrix, threads: Threads);

    /// `geqrf`.
    fn qr(&self, a: Matrix, taus: &mut [u8], threads: Threads);

    /// `ormqr`, from the left.
    fn apply_q(&self, qr: Factor, taus: &[u8], adjoint: bool, target: Matrix, threads: Threads);

    /// `potrf` on the lower triangle, and its `info`.
    fn cholesky(&self, a: Matrix, threads: Threads) -> usize;

    /// The singular values, and if asked, the vectors `u` and `v`. Returns whether it converged.
    fn svd(&self, a: Matrix, values: &mut [u8], vectors: Option<[Matrix; 2]>, threads: usize) -> bool;

    /// `heevd`, on the lower triangle. The vectors, if wanted, replace `a`. Returns whether it converged.
    fn eigh(&self, a: Matrix, values: &mut [u8], wants_vectors: bool, threads: usize) -> bool;

    /// `geev`, with complex values and right vectors of any length. Returns whether it converged.
    fn eig(&self, a: Matrix, values: &mut [u8], vectors: Option<Matrix>, threads: usize) -> bool;
}

struct Of<T>(PhantomData<T>);

pub static F32: &dyn Routines = &Of::<f32>(PhantomData);
pub static F64: &dyn Routines = &Of::<f64>(PhantomData);
pub static C32: &dyn Routines = &Of::<c32>(PhantomData);
pub static C64: &dyn Routines = &Of::<c64>(PhantomData);

/// Makes a product large enough for faer to allocate what it keeps for the thread.
pub fn claim_thread_memory() {
    let square = faer::Mat::<f32>::zeros(32, 32);
    matmul_with_conj(&mut square.clone(), Accum::Replace, &square, Conj::No, &square, Conj::No, 1.0, Par::Seq);
}

fn par(threads: usize) -> Par {
    if threads > 1 { Par::rayon(threads) } else { Par::Seq }
}

fn conj(conjugate: bool) -> Conj {
    if conjugate { Conj::Yes } else { Conj::No }
}

impl<T: Field> Routines for Of<T> {
    unsafe fn multiply(&self, &Product { sizes: [m, n, k], a, b, c, alpha, beta }: &Product, threads: Threads) {
        // SAFETY: the caller's promise.
        let (lhs, rhs, mut sum) = unsafe {
            (
                MatRef::<T>::from_raw_parts(a.first.cast(), m, k, a.strides[0], a.strides[1]),
                MatRef::<T>::from_raw_parts(b.first.cast(), k, n, b.strides[0], b.strides[1]),
                MatMut::<T>::from_raw_parts_mut(c.first.cast(), m, n, c.strides[0], c.strides[1]),
            )
        };
        let (alpha, beta): (T, T) = (pod_read_unaligned(alpha), pod_read_unaligned(beta));
        let accumulates = beta != T::zero_impl();
        if accumulates && beta != T::one_impl() {
            faer::zip!(sum.rb_mut()).for_each(|faer::unzip!(element)| *element *= beta);
        }
        let accum = if accumulates { Accum::Add } else { Accum::Replace };
        threads.multiply(sum, accum, [(lhs, conj(a.conjugate)), (rhs, conj(b.conjugate))], alpha);
    }

    fn lu(&self, a: Matrix, swaps: &mut [i32], threads: Threads) {
        lu::factor(a.typed::<T>(), swaps, threads);
    }

    fn solve_lu(&self, lu: Factor, swaps: &[i32], b: Matrix, threads: Threads) {
        lu::solve(lu.typed::<T>(), swaps, b.typed(), threads);
    }

    fn solve_triangular(&self, a: Factor, triangle: Triangle, b: Matrix, threads: Threads) {
        let a = a.typed::<T>();
        triangular::solve(a.subrows(0, a.ncols()), triangle, b.typed().subrows_mut(0, a.ncols()), threads);
    }

    fn qr(&self, a: Matrix, taus: &mut [u8], threads: Threads) {
        qr::factor(a.typed::<T>(), cast_slice_mut(taus), threads);
    }

    fn apply_q(&self, qr: Factor, taus: &[u8], adjoint: bool, target: Matrix, threads: Threads) {
        qr::apply(qr.typed::<T>(), cast_slice(taus), adjoint, target.typed(), threads);
    }

    fn cholesky(&self, a: Matrix, threads: Threads) -> usize {
        cholesky::factor(a.typed::<T>(), threads)
    }

    fn svd(&self, a: Matrix, values: &mut [u8], vectors: Option<[Matrix; 2]>, threads: usize) -> bool {
        let vectors = vectors.map(|both| both.map(Matrix::typed::<T>));
        spectral::svd(a.typed::<T>().as_ref(), cast_slice_mut(values), vectors, par(threads))
    }

    fn eigh(&self, a: Matrix, values: &mut [u8], wants_vectors: bool, threads: usize) -> bool {
        eigen::hermitian(a.typed::<T>(), cast_slice_mut(values), wants_vectors, par(threads))
    }

    fn eig(&self, a: Matrix, values: &mut [u8], vectors: Option<Matrix>, threads: usize) -> bool {
        let (values, par) = (cast_slice_mut(values), par(threads));
        match T::IS_REAL {
            true => eigen::real::<T::Real>(a.typed().as_ref(), values, vectors.map(Matrix::typed), par),
            false => eigen::complex::<T::Real>(a.typed().as_ref(), values, vectors.map(Matrix::typed), par),
        }
    }
}
