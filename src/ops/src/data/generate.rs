//! Arrays that follow from their coordinates, and take no memory until they are stored.

use ferrofire_core::{Array, DType, DeviceRef, Layout, Result, Scalar, Shape, ensure};

use super::arrange::repeat;
use crate::check;
use crate::expr::{Expr, Formula};

/// Each element's coordinate along `dim` of `shape`, which broadcasts along the others.
pub(crate) fn coordinate(device: DeviceRef, shape: Shape, dim: usize) -> Expr {
    Array::coordinates(device, DType::index_for(shape[dim]), dim, shape[dim]).into()
}

pub fn identity(device: DeviceRef, dtype: DType, shape: Shape) -> Result<Array> {
    coordinate(device, shape, 0).eq(coordinate(device, shape, 1)).cast(dtype).done()?.broadcast_to(shape)
}

/// A negative `dim` means the first.
pub fn range(device: DeviceRef, dtype: DType, shape: Shape, dim: i32) -> Result<Array> {
    check_countable(dtype, shape)?;
    coordinate(device, shape, check::dim("seq_dim", dim.max(0))?).cast(dtype).done()?.broadcast_to(shape)
}

/// The elements of `shape` numbered in order, and that tiled.
pub fn iota(device: DeviceRef, dtype: DType, shape: Shape, repeats: Shape) -> Result<Array> {
    check_countable(dtype, shape)?;
    let numbers = Array::positions(device, DType::index_for(shape.len()), &Layout::packed(shape));
    repeat(&numbers.expr().cast(dtype).done()?, repeats)
}

fn check_countable(dtype: DType, shape: Shape) -> Result<()> {
    let counts = !dtype.is_complex() && dtype != DType::B8;
    ensure!(counts || shape.is_empty(), Type, "type is {dtype}, but must be a real number");
    Ok(())
}

/// An array of `dtype` that holds numbers from the host.
pub(crate) fn from_numbers(
    device: DeviceRef,
    dtype: DType,
    shape: Shape,
    numbers: impl Iterator<Item = f64>,
) -> Result<Array> {
    let bytes: Vec<_> = numbers.flat_map(|number| Scalar::from_f64(dtype, number).bytes().to_vec()).collect();
    Array::from_bytes(device, dtype, shape, &bytes)
}
