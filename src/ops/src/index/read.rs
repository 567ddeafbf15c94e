//! Reading a part of an array.

use ferrofire_core::{Array, Result, Shape};

use super::selection::{Index, Selection};

/// A view where ArrayFire gives one, else a copy. One index counts through all of the array.
pub fn index(input: &Array, indices: &[Index]) -> Result<Array> {
    if input.is_empty() {
        return Ok(Array::zeros(input.device(), input.dtype(), Shape::EMPTY));
    }
    let input = if indices.len() == 1 { input.reshape(input.shape().flat())? } else { input.clone() };
    let selection = Selection::new(input.shape(), indices)?;
    let part = if !selection.lists.is_empty() {
        input.gather(|layout| selection.positions(layout))?
    } else if selection.is_view() {
        return input.view(|layout| selection.slice(layout));
    } else {
        input.rearranged(|layout| selection.slice(layout))?
    };
    part.eval()?;
    Ok(part)
}
