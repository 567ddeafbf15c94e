//! Sparse matrices.

use std::ffi::{c_int, c_void};

use ferrofire_core::{Address, Array, Buffer, DType, Layout, Result, Shape, error};
use ferrofire_ops::sparse::{Format, Matrix, Sparse, check_size, check_type};

use super::defines::af_storage::{self, *};
use super::defines::{af_array, af_dtype, af_err, af_source, dim_t};
use crate::arg::{self, Enum, Out, array, meanings};
use crate::call::{answer, entry, produce, publish};
use crate::{matrix, registry};

meanings! {
    af_storage as Option<Format>, else Argument;
    AF_STORAGE_DENSE => None, AF_STORAGE_CSR => Some(Format::Csr), AF_STORAGE_CSC => Some(Format::Csc),
    AF_STORAGE_COO => Some(Format::Coo),
}

fn format(stype: Enum<af_storage>) -> Result<Format> {
    stype.get("stype")?.ok_or_else(|| error!(Argument, "stype is AF_STORAGE_DENSE, but must be a sparse format"))
}

fn storage(sparse: &Sparse) -> af_storage {
    match sparse.format {
        Format::Csr => AF_STORAGE_CSR,
        Format::Csc => AF_STORAGE_CSC,
        Format::Coo => AF_STORAGE_COO,
    }
}

pub(super) fn sparse(name: &str, handle: af_array) -> Result<Sparse> {
    match matrix::input(name, handle)? {
        Matrix::Sparse(sparse) => Ok(sparse),
        Matrix::Dense(array) => {
            Err(error!(Argument, "{name} is a dense array of {}, but must be sparse", array.shape()))
        }
    }
}

pub(super) fn make(name: &str, out: Out<af_array>, mut body: impl FnMut() -> Result<Sparse>) -> af_err {
    answer(name, out, || body().map(Matrix::Sparse).map(matrix::publish))
}

/// A client's elements: copied from the host, or adopted as `af_device_array` would.
///
/// # Safety
/// `data` is null or addresses that many elements where `source` says.
unsafe fn column(name: &str, data: *const c_void, dtype: DType, len: usize, source: af_source) -> Result<Array> {
    let (device, shape, bytes) = (registry::device()?, Shape::new(&[len])?, len * dtype.size());
    if matches!(source, af_source::afHost) {
        // SAFETY: the caller's promise.
        return Array::from_bytes(device, dtype, shape, unsafe { arg::slice(name, data.cast(), bytes)? });
    }
    let address = Address(arg::non_null(name, data.cast_mut())?.expose_provenance());
    Buffer::adopt(device, address, bytes, |buffer| Array::from_buffer(buffer, dtype, Layout::packed(shape)))
}

/// A sparse matrix that shares the memory of its values and its s32 indices. In CSR, `rowIdx` holds where each row
/// starts and where the last one ends; in CSC, `colIdx` does. Entries outside the matrix count for nothing.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_create_sparse_array(
    out: Out<af_array>,
    nRows: dim_t,
    nCols: dim_t,
    values: af_array,
    rowIdx: af_array,
    colIdx: af_array,
    stype: Enum<af_storage>,
) -> af_err {
    make("af_create_sparse_array", out, || {
        let format = format(stype)?;
        Sparse::new(
            [nRows, nCols],
            format,
            [&array("values", values)?, &array("rowIdx", rowIdx)?, &array("colIdx", colIdx)?],
        )
    })
}

/// `af_create_sparse_array` with a copy of host memory, or over device memory that it adopts. With no entries, the
/// pointers are not read.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_create_sparse_array_from_ptr(
    out: Out<af_array>,
    nRows: dim_t,
    nCols: dim_t,
    nNZ: dim_t,
    values: *const c_void,
    rowIdx: *const c_int,
    colIdx: *const c_int,
    r#type: Enum<af_dtype>,
    stype: Enum<af_storage>,
    src: Enum<af_source>,
) -> af_err {
    make("af_create_sparse_array_from_ptr", out, || {
        let (format, dtype, source) = (format(stype)?, r#type.get("type")?, src.get("src")?);
        check_type("type", dtype)?;
        let [rows, columns] = format.lengths(check_size(nRows, nCols, nNZ)?, nNZ as usize);
        let parts = [
            ("values", values, dtype, nNZ as usize),
            ("rowIdx", rowIdx.cast(), DType::S32, rows),
            ("colIdx", colIdx.cast(), DType::S32, columns),
        ];
        if nNZ > 0 {
            parts.iter().try_for_each(|&(name, data, ..)| arg::non_null(name, data.cast_mut()).map(drop))?;
        }
        let [values, rows, columns] = parts.map(|(name, data, dtype, len)| match nNZ {
            0 => Ok(Array::zeros(registry::device()?, dtype, Shape::new(&[len])?)),
            // SAFETY: the caller passes as many elements as the sizes and the format call for.
            _ => unsafe { column(name, data, dtype, len, source) },
        });
        Sparse::new([nRows, nCols], format, [&values?, &rows?, &columns?])
    })
}

/// The elements of a matrix that are not zero, in CSR or COO.
#[unsafe(no_mangle)]
pub extern "C" fn af_create_sparse_array_from_dense(
    out: Out<af_array>,
    dense: af_array,
    stype: Enum<af_storage>,
) -> af_err {
    make("af_create_sparse_array_from_dense", out, || Sparse::from_dense(&array("dense", dense)?, format(stype)?))
}

/// A dense or sparse matrix in CSR or COO, or a sparse one as dense. A matrix in CSC can be converted too. Repeated
/// entries add up.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_sparse_convert_to(out: Out<af_array>, r#in: af_array, destStorage: Enum<af_storage>) -> af_err {
    answer("af_sparse_convert_to", out, || {
        Ok(matrix::publish(match (matrix::input("in", r#in)?, destStorage.get("destStorage")?) {
            (Matrix::Dense(dense), _) => Matrix::Sparse(Sparse::from_dense(&dense, format(destStorage)?)?),
            (Matrix::Sparse(sparse), Some(format)) => Matrix::Sparse(sparse.convert(format)?),
            (Matrix::Sparse(sparse), None) => Matrix::Dense(sparse.to_dense()?),
        }))
    })
}

/// A sparse matrix as a dense one.
#[unsafe(no_mangle)]
pub extern "C" fn af_sparse_to_dense(out: Out<af_array>, sparse: af_array) -> af_err {
    produce("af_sparse_to_dense", out, || self::sparse("sparse", sparse)?.to_dense())
}

/// The parts of a sparse matrix, on its own memory, and its format. Any output may be NULL.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_sparse_get_info(
    values: Out<af_array>,
    rowIdx: Out<af_array>,
    colIdx: Out<af_array>,
    stype: Out<af_storage>,
    r#in: af_array,
) -> af_err {
    entry("af_sparse_get_info", || {
        let sparse = sparse("in", r#in)?;
        let wanted = [values, rowIdx, colIdx].into_iter().zip(sparse.parts()).filter(|(out, _)| !out.is_null());
        wanted.for_each(|(out, part)| out.set(publish(part.retain())));
        stype.set(storage(&sparse));
        Ok(())
    })
}

/// The stored values.
#[unsafe(no_mangle)]
pub extern "C" fn af_sparse_get_values(out: Out<af_array>, r#in: af_array) -> af_err {
    produce("af_sparse_get_values", out, || Ok(sparse("in", r#in)?.values))
}

/// The row indices.
#[unsafe(no_mangle)]
pub extern "C" fn af_sparse_get_row_idx(out: Out<af_array>, r#in: af_array) -> af_err {
    produce("af_sparse_get_row_idx", out, || Ok(sparse("in", r#in)?.rows))
}

/// The column indices.
#[unsafe(no_mangle)]
pub extern "C" fn af_sparse_get_col_idx(out: Out<af_array>, r#in: af_array) -> af_err {
    produce("af_sparse_get_col_idx", out, || Ok(sparse("in", r#in)?.columns))
}

/// How many values are stored.
#[unsafe(no_mangle)]
pub extern "C" fn af_sparse_get_nnz(out: Out<dim_t>, r#in: af_array) -> af_err {
    answer("af_sparse_get_nnz", out, || Ok(sparse("in", r#in)?.values.len() as dim_t))
}

/// The format.
#[unsafe(no_mangle)]
pub extern "C" fn af_sparse_get_storage(out: Out<af_storage>, r#in: af_array) -> af_err {
    answer("af_sparse_get_storage", out, || Ok(storage(&sparse("in", r#in)?)))
}
