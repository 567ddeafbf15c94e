//! Reading a part of an array.

use ferrofire_core::{Array, DType, Result, Shape, ensure};

use super::selection::{Index, Selection};
use super::seq::Seq;
use crate::check;
use crate::expr::Formula;

/// A view where ArrayFire gives one, else a copy. One index counts through all of the array.
pub fn index(input: &Array, indices: &[Index]) -> Result<Array> {
    if input.is_empty() {
        return Ok(Array::zeros(input.device(), input.dtype(), Shape::EMPTY));
    }
    let input = if indices.len() == 1 { &input.reshape(input.shape().flat())? } else { input };
    let selection = Selection::new(input.shape(), indices)?;
    if !selection.lists.is_empty() {
        input.gather(|layout| selection.positions(layout)).map(Array::promised)
    } else if selection.is_view() {
        input.view(|layout| selection.slice(layout))
    } else {
        input.rearranged(|layout| selection.slice(layout)).map(Array::promised)
    }
}

/// Picks the slices along `dim` that `indices` number.
pub fn lookup(input: &Array, indices: &Array, dim: u32) -> Result<Array> {
    if indices.is_empty() {
        return Ok(indices.clone());
    }
    let (dim, shape) = (check::dim("dim", dim)?, indices.shape());
    ensure!(shape.is_vector() || shape.len() == 1, Argument, "indices is {shape}, but must be a vector");
    let mut all = vec![Index::Seq(Seq::SPAN); dim];
    all.push(Index::Array(indices.clone()));
    let selection = Selection::new(input.shape(), &all)?;
    input.gather(|layout| selection.positions(layout)).map(Array::promised)
}

/// The numbers of the elements that are not zero, in order, as `U32`.
pub fn nonzero(input: &Array) -> Result<Array> {
    if input.is_empty() {
        return Ok(Array::zeros(input.device(), DType::U32, Shape::EMPTY));
    }
    ensure!(input.len() <= 1 << 32, Size, "in is {}, which has more elements than a u32 can number", input.shape());
    if input.dtype() == DType::B8 { input.compact() } else { input.expr().ne(0).done()?.compact() }
}
