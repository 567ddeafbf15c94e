//! Handles for the functions that take a dense array or a sparse matrix.

use ferrofire_core::{DType, Result, Shape, device, ensure};
use ferrofire_ops::sparse::Matrix;

use crate::af::defines::af_array;
use crate::handle::{ARRAYS, SPARSE};
use crate::{arg, call, registry};

/// Of any backend.
pub fn any(name: &str, handle: af_array) -> Result<Matrix> {
    if SPARSE.is_kind_of(handle) {
        SPARSE.get(name, handle).map(Matrix::Sparse)
    } else {
        ARRAYS.get(name, handle).map(Matrix::Dense)
    }
}

/// As [`arg::held`].
pub fn held(name: &str, handle: af_array) -> Result<Matrix> {
    let matrix = any(name, handle)?;
    arg::check_backend(name, matrix.values()).map(|()| matrix)
}

/// The shape and type of what [`held`] gives.
#[inline]
pub fn describe(name: &str, handle: af_array) -> Result<(Shape, DType)> {
    if SPARSE.is_kind_of(handle) {
        return held(name, handle).map(|matrix| (matrix.shape(), matrix.values().dtype()));
    }
    ARRAYS.ask(name, handle, |array| arg::check_backend(name, array).map(|()| (array.shape(), array.dtype())))?
}

/// As [`arg::array`], but a sparse matrix must be on the thread's device already.
pub fn input(name: &str, handle: af_array) -> Result<Matrix> {
    match (held(name, handle)?, registry::device()?) {
        (Matrix::Dense(array), active) => array.on(active).map(Matrix::Dense),
        (sparse, active) => {
            ensure!(
                device::same(sparse.values().device(), active),
                WrongDevice,
                "{name} is sparse, and on another device"
            );
            Ok(sparse)
        }
    }
}

pub fn publish(matrix: Matrix) -> af_array {
    match matrix {
        Matrix::Dense(array) => call::publish(array),
        Matrix::Sparse(sparse) => SPARSE.insert(sparse.retain()),
    }
}

pub fn release(name: &str, handle: af_array) -> Result<()> {
    if SPARSE.is_kind_of(handle) {
        SPARSE.remove(name, handle).map(drop)
    } else if ARRAYS.has_lent(handle) {
        Ok(())
    } else {
        ARRAYS.remove(name, handle).map(drop)
    }
}
