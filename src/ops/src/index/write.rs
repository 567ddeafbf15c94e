//! Writing to a part of an array.

use ferrofire_core::{Array, Layout, Result, Shape, ensure};

use super::selection::{Index, Selection};
use super::seq::Seq;
use crate::expr::Formula;

/// `target` with `source` in the part that `indices` pick. One index counts through all of the array.
///
/// The write is made in the target's own memory if nothing shares it, or if it is to be `in_place`; else in a copy.
pub fn assign(target: &Array, indices: &[Index], source: &Array, in_place: bool) -> Result<Array> {
    if source.is_empty() {
        return Ok(target.clone());
    }
    let is_flat = indices.len() == 1;
    let whole = if is_flat { target.shape().flat() } else { target.shape() };
    let (selection, source) = if indices.iter().all(|index| matches!(index, Index::Seq(_))) {
        check_sequences(target, whole, indices, source)?
    } else if target.is_empty() {
        return Ok(Array::zeros(target.device(), target.dtype(), Shape::EMPTY));
    } else {
        check_lists(target, whole, indices, source)?
    };
    let source = fitted(source, selection.shape)?;
    let must_pack = is_flat && !target.layout().is_contiguous() && target.shape().rank() > 1;
    let must_copy = must_pack || !in_place && (target.holders() == 0 || target.stays_shared()?);
    let result = if must_copy { target.detached()? } else { target.clone() };
    let addressed = |layout: &Layout| if is_flat { layout.reshaped(whole).unwrap_or(*layout) } else { *layout };
    if selection.lists.is_empty() {
        result.assign(|layout| selection.slice(&addressed(layout)), &source)?;
    } else {
        result.scatter(|layout| selection.positions(&addressed(layout)), &source)?;
    }
    if in_place && must_pack {
        target.assign(|layout| *layout, &result)?;
    }
    Ok(result)
}

fn check_sequences(target: &Array, whole: Shape, indices: &[Index], source: &Array) -> Result<(Selection, Array)> {
    let selection = Selection::new(whole, indices)?;
    let (to, from) = (target.dtype(), source.dtype());
    ensure!(whole.rank() >= source.shape().rank(), Size, "rhs is {}, but lhs is only {whole}", source.shape());
    ensure!(to.is_complex() == from.is_complex(), Type, "lhs is {to} and rhs is {from}, but only one is complex");
    Ok((selection, source.expr().cast(to).done()?))
}

fn check_lists(target: &Array, whole: Shape, indices: &[Index], source: &Array) -> Result<(Selection, Array)> {
    let (to, from) = (target.dtype(), source.dtype());
    ensure!(to == from, Argument, "lhs is {to} and rhs is {from}, but they must match");
    ensure!(whole.rank() >= source.shape().rank(), Argument, "rhs is {}, but lhs is only {whole}", source.shape());
    // ArrayFire writes only the first slice of a dimension that has no index.
    let mut indices = indices.to_vec();
    indices.resize(indices.len().max(whole.rank()), Index::Seq(Seq { begin: 0.0, end: 0.0, step: 1.0 }));
    Ok((Selection::new(whole, &indices)?, source.clone()))
}

/// The source in a shape that broadcasts to `part`. A line takes any vector of its length, or one element.
fn fitted(source: Array, part: Shape) -> Result<Array> {
    let shape = source.shape();
    let fills_line = part.is_vector() && (shape.len() == 1 || shape.is_vector() && shape.len() == part.len());
    ensure!(shape == part || fills_line, Size, "rhs is {shape}, but the indices pick {part}");
    if shape == part || shape.len() == 1 { Ok(source) } else { source.reshape(part) }
}
