//! Dense and sparse products.

use std::ops::{Add, Mul};

use bytemuck::Pod;
use ferrofire_core::device::{Csr, Gemm, Matrices, Products, Transform};
use ferrofire_core::{Buffer, Result};
use ferrofire_linalg::{Product, Strided};

use super::{for_each_matrix, routines};
use crate::device::Cpu;
use crate::element::Elements;
use crate::parallel::{self, piece};
use ferrofire_loops::with_type;

/// The stored elements of one task, which stay in the cache from one dense column to the next.
const SPARSE_TASK: usize = 1 << 15;
/// The work of a product that is bound by memory, for each element that it reads.
const READ_WORK: usize = 16;

impl Products for Cpu {
    fn multiplies_halves(&self) -> bool {
        false
    }

    fn gemm(&'static self, gemm: &Gemm) -> Result<()> {
        let &Gemm { dtype, sizes: [m, n, k], batches: [near, far], .. } = gemm;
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
        match sparse.dtype.is_complex() {
            true => with_type!(sparse.dtype, T in complex => sparse_product::<T>(sparse, dense, count, output)),
            false => with_type!(sparse.dtype, T in float => sparse_product::<T>(sparse, dense, count, output)),
        }
        Ok(())
    }
}

fn sparse_product<T>(sparse: &Csr, dense: Matrices, count: usize, output: &Buffer)
where
    T: Pod + Send + Sync + Add<Output = T> + Mul<Output = T>,
{
    let (&Csr { sizes: [rows, width], stored, .. }, output) = (sparse, Elements::<T>::of(output));
    // SAFETY: nothing writes the inputs.
    let (starts, columns, values) = unsafe {
        let indices = |buffer, len| Elements::<u32>::of(buffer).slice(0..len);
        (
            indices(sparse.starts, rows + 1),
            indices(sparse.columns, stored),
            Elements::<T>::of(sparse.values).slice(0..stored),
        )
    };
    let per_task = SPARSE_TASK.div_ceil(stored / rows + 1);
    parallel::for_each(rows.div_ceil(per_task), |task| {
        let own = piece(task, per_task, rows);
        for n in 0..count {
            let first = dense.offset + n * dense.leading;
            // SAFETY: nothing writes the input, and each row belongs to one task.
            let (x, sums) = unsafe {
                (
                    Elements::<T>::of(dense.buffer).slice(first..first + width),
                    output.slice_mut(n * rows + own.start..n * rows + own.end),
                )
            };
            for (sum, bounds) in sums.iter_mut().zip(starts[own.start..].windows(2)) {
                let row = bounds[0] as usize..stored.min(bounds[1] as usize);
                let terms =
                    columns.get(row.clone()).unwrap_or_default().iter().zip(values.get(row).unwrap_or_default());
                *sum = terms.fold(T::zeroed(), |sum, (&column, &value)| {
                    x.get(column as usize).map_or(sum, |&x| sum + value * x)
                });
            }
        }
    });
}
