//! Products of matrices, dense and sparse.

use crate::{Buffer, DType, Result, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transform {
    Plain,
    Transposed,
    Adjoint,
}

/// Column-major matrices, as BLAS takes them.
#[derive(Clone, Copy)]
pub struct Matrices<'a> {
    pub buffer: &'a Buffer,
    pub offset: usize,
    /// The distance between stored columns, which is at least their length.
    pub leading: usize,
    /// Zero where one matrix serves the whole batch.
    pub batch_strides: [usize; 2],
    pub transform: Transform,
}

impl Matrices<'_> {
    /// The distances along a column and along a row, after the transform.
    pub fn strides(&self) -> [usize; 2] {
        if self.transform == Transform::Plain { [1, self.leading] } else { [self.leading, 1] }
    }

    pub fn start(&self, [near, far]: [usize; 2]) -> usize {
        self.offset + near * self.batch_strides[0] + far * self.batch_strides[1]
    }
}

/// `c = alpha * a * b + beta * c` for each of a batch. With a `beta` of zero, `c` is not read.
pub struct Gemm<'a> {
    /// A float.
    pub dtype: DType,
    /// The rows and columns of `c`, and the terms of each element.
    pub sizes: [usize; 3],
    pub batches: [usize; 2],
    pub a: Matrices<'a>,
    pub b: Matrices<'a>,
    /// Plain, and apart from the others.
    pub c: Matrices<'a>,
    /// These two are `F32` for `F16`, whose sums are too.
    pub alpha: Scalar,
    pub beta: Scalar,
}

/// A matrix in compressed rows. Its indices are `S32` and unchecked: devices skip those that are out of range.
pub struct Csr<'a> {
    /// Of 4 bytes or more.
    pub dtype: DType,
    /// Its rows and columns.
    pub sizes: [usize; 2],
    pub stored: usize,
    pub starts: &'a Buffer,
    pub columns: &'a Buffer,
    pub values: &'a Buffer,
}

pub trait Products {
    fn multiplies_halves(&self) -> bool;

    fn gemm(&'static self, gemm: &Gemm) -> Result<()>;

    /// Multiplies `count` plain columns by a sparse matrix, into packed ones.
    fn sparse_product(&'static self, sparse: &Csr, dense: Matrices, count: usize, output: &Buffer) -> Result<()>;
}
