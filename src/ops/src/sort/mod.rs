//! Sorting, and what rests on it.

mod lines;
pub mod median;
mod quantile;
mod search;
pub mod set;
pub mod top;

use ferrofire_core::device::{Payload, Runs};
use ferrofire_core::{Array, DType, Result, Shape, ensure};
use lines::Lines;
pub use quantile::quantiles;
pub use search::search;

use crate::check;

pub fn sort(input: &Array, dim: u32, descending: bool) -> Result<Array> {
    if input.is_empty() {
        return Ok(input.clone());
    }
    let keys = keys("in", input, dim)?;
    let sorted = keys.output()?;
    input.device().sort(keys.runs(descending), &sorted.stored()?.buffer, Payload::None)?;
    keys.restore(sorted)
}

/// The sorted elements, and the position that each had.
pub fn sort_index(input: &Array, dim: u32, descending: bool) -> Result<[Array; 2]> {
    if input.is_empty() {
        return Ok(nothing(input));
    }
    let keys = numbered_keys("in", input, dim)?;
    let (sorted, positions) = (keys.output()?, keys.room_for(DType::U32)?);
    let (runs, output) = (keys.runs(descending), sorted.stored()?);
    input.device().sort(runs, &output.buffer, Payload::Positions(&positions.stored()?.buffer))?;
    drop(output);
    let dim = keys.dim;
    Ok([keys.restore(sorted)?, lines::restore(positions, input.shape(), dim)?])
}

pub fn sort_by_key(keys: &Array, values: &Array, dim: u32, descending: bool) -> Result<[Array; 2]> {
    check::same_shape(("keys", keys), ("values", values))?;
    if keys.is_empty() {
        return Ok(nothing(keys));
    }
    by_low_bits(keys, 8 * keys.dtype().size(), values, dim, descending)
}

/// [`sort_by_key`] of keys that differ in no more than their low `bits`.
pub(crate) fn by_low_bits(keys: &Array, bits: usize, values: &Array, dim: u32, descending: bool) -> Result<[Array; 2]> {
    let (device, keys) = (keys.device(), numbered_keys("keys", keys, dim)?);
    let values = Lines::new(values, keys.dim)?;
    let (sorted, moved) = (keys.output()?, values.output()?);
    device.sort(
        Runs { bits, ..keys.runs(descending) },
        &sorted.stored()?.buffer,
        Payload::Values(values.packed(), &moved.stored()?.buffer),
    )?;
    Ok([keys.restore(sorted)?, values.restore(moved)?])
}

fn keys(name: &str, keys: &Array, dim: u32) -> Result<Lines> {
    check::dtype(name, keys, |dtype| !dtype.is_complex(), "real")?;
    Lines::new(keys, check::dim("dim", dim)?)
}

fn numbered_keys(name: &str, array: &Array, dim: u32) -> Result<Lines> {
    let (shape, len) = (array.shape(), array.shape().get(dim as usize).copied().unwrap_or(1));
    ensure!(len as u64 <= 1 << 32, Size, "{name} is {shape}, but dimension {dim} can have at most 2^32 positions");
    keys(name, array, dim)
}

/// ArrayFire gives both results the type of the keys.
fn nothing(keys: &Array) -> [Array; 2] {
    [(); 2].map(|()| Array::zeros(keys.device(), keys.dtype(), Shape::EMPTY))
}
