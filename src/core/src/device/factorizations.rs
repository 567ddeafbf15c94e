//! Factorizations of dense matrices, in place and with LAPACK's conventions.

use std::sync::Arc;

use crate::{Buffer, DType, Result};

/// The longest side of a small matrix.
pub const SMALL_SIDE: usize = 32;

/// Packed matrices of `F32`, `F64`, `C32` or `C64`, from the start of their buffer. No size exceeds an `i32`.
#[derive(Clone)]
pub struct Stack {
    pub buffer: Arc<Buffer>,
    pub dtype: DType,
    pub rows: usize,
    pub columns: usize,
    pub count: usize,
}

impl Stack {
    pub fn matrix_bytes(&self) -> usize {
        self.rows * self.columns * self.dtype.size()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Triangular {
    pub upper: bool,
    /// Whether ones stand in for the diagonal.
    pub unit: bool,
    pub adjoint: bool,
}

/// The stacks of one call have as many matrices each. A method that returns false leaves the work to its caller.
pub trait Factorizations: Sync {
    /// `getrf`. The swaps are a column of `S32`, counting from 1.
    fn lu(&'static self, a: &Stack, swaps: &Stack) -> Result<()>;

    /// `getrs`. Every swap names a row. Only `b` is written.
    fn solve_lu(&'static self, lu: &Stack, swaps: &Stack, b: &Stack) -> Result<()>;

    /// `laswp`, on columns of `S32`.
    fn swap_rows(&'static self, swaps: &Stack, numbers: &Stack) -> Result<()>;

    /// `trsm`, with the top square of `a` on the top rows of `b`. Only `b` is written.
    fn solve_triangular(&'static self, a: &Stack, triangular: Triangular, b: &Stack) -> Result<()>;

    /// `geqrf`.
    fn qr(&'static self, a: &Stack, taus: &Stack) -> Result<()>;

    /// `ormqr`, from the left.
    fn apply_q(&'static self, qr: &Stack, taus: &Stack, adjoint: bool, target: &Stack) -> Result<()>;

    /// `potrf`, on the lower triangle. Its `info` goes to `failures`, as `S32`.
    fn cholesky(&'static self, a: &Stack, failures: &Stack) -> Result<()>;

    /// The singular values of finite matrices that are not wide; and if asked, `u`, thin or square, and `v`.
    fn svd(&'static self, a: &Stack, values: &Stack, vectors: Option<[&Stack; 2]>) -> Result<bool>;

    /// `gesv` in one pass, which changes only `x`. With no `b`, the inverse.
    fn solve(&'static self, _a: &Stack, _b: Option<&Stack>, _x: &Stack) -> Result<bool> {
        Ok(false)
    }

    /// `heevd`, on finite lower triangles. The vectors, if wanted, replace `a`.
    fn eigh(&'static self, _a: &Stack, _values: &Stack, _wants_vectors: bool) -> Result<bool> {
        Ok(false)
    }

    /// `geev`, on finite matrices, with complex values. The right vectors have the type of `a`, and any length.
    fn eig(&'static self, _a: &Stack, _values: &Stack, _vectors: Option<&Stack>) -> Result<bool> {
        Ok(false)
    }
}
