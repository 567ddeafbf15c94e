//! The same elements in other places.

use std::ops::Range;

use ferrofire_core::{Array, EdgeRule, Layout, Result, Shape, ensure, error};

use crate::check::{self, RANK};
use crate::expr::Formula;

pub fn tile(input: &Array, repeats: [u32; RANK]) -> Result<Array> {
    ensure!(input.is_empty() || !repeats.contains(&0), Size, "the repeats are {repeats:?}, but none may be 0");
    repeat(input, Shape::new(&repeats.map(|count| count as usize))?)
}

pub(super) fn repeat(input: &Array, repeats: Shape) -> Result<Array> {
    if input.is_empty() {
        return Ok(input.clone());
    }
    let source = input.shape();
    let shape = Shape::new(&[0, 1, 2, 3].map(|dim| source[dim].saturating_mul(repeats[dim])))?;
    let only_broadcasts = (0..RANK).all(|dim| repeats[dim] == 1 || source[dim] == 1);
    if only_broadcasts { input.broadcast_to(shape) } else { input.window(shape, &[], EdgeRule::Wrap) }
}

pub fn moddims(input: &Array, shape: Shape) -> Result<Array> {
    let count = input.len();
    ensure!(shape.len() == count, Size, "dims is {shape}, but in has {count} elements");
    input.reshape(shape)
}

pub fn flat(input: &Array) -> Result<Array> {
    input.reshape(input.shape().flat())
}

/// Lazily reads the elements whose coordinates along `dim` are in `range`.
pub(crate) fn part(input: &Array, dim: usize, range: Range<usize>) -> Result<Array> {
    input.rearranged(|layout| layout.slab(dim, range))
}

pub fn flip(input: &Array, dim: u32) -> Result<Array> {
    let dim = dim as usize;
    if dim >= input.shape().rank() {
        return Ok(input.clone());
    }
    let (mut starts, mut steps) = ([0; RANK], [1; RANK]);
    (starts[dim], steps[dim]) = (input.shape()[dim] - 1, -1);
    input.rearranged(|layout| layout.sliced(layout.shape, &starts, &steps))
}

pub fn shift(input: &Array, distances: [i32; RANK]) -> Result<Array> {
    input.window(input.shape(), &distances.map(|distance| -(distance as isize)), EdgeRule::Wrap)
}

pub fn pad(input: &Array, before: [usize; RANK], after: [usize; RANK], rule: EdgeRule) -> Result<Array> {
    if input.shape() == Shape::EMPTY || input.is_empty() && rule != EdgeRule::Zero {
        return Ok(input.clone());
    }
    let extents = [0, 1, 2, 3].map(|dim| input.shape()[dim].saturating_add(before[dim]).saturating_add(after[dim]));
    input.window(Shape::new(&extents)?, &before.map(|extent| -(extent as isize)), rule)
}

/// Dimension `d` of the result is dimension `order[d]` of the input. Memory is shared while the first stays first.
pub fn reorder(input: &Array, order: [u32; RANK]) -> Result<Array> {
    let is_permutation = (0..RANK as u32).all(|dim| order.contains(&dim));
    ensure!(is_permutation || input.is_empty(), Size, "the order is {order:?}, but must name each dimension once");
    permute(input, &order.map(|dim| dim as usize))
}

pub(crate) fn permute(input: &Array, order: &[usize]) -> Result<Array> {
    if input.is_empty() {
        return Ok(input.clone());
    }
    let permuted = Layout::packed(input.shape()).permuted(order);
    if permuted.is_contiguous() {
        return input.reshape(permuted.shape);
    }
    let permuted = |layout: &Layout| layout.permuted(order);
    if order[0] == 0 { input.view(permuted) } else { input.rearranged(permuted).map(Array::promised) }
}

pub fn transpose(input: &Array, conjugate: bool) -> Result<Array> {
    let transposed = permute(input, &[1, 0])?;
    if conjugate && input.dtype().is_complex() {
        transposed.expr().conj().done().map(Array::promised)
    } else {
        Ok(transposed)
    }
}

/// Every array on the same memory sees the change.
pub fn transpose_in_place(target: &Array, conjugate: bool) -> Result<()> {
    let shape = target.shape();
    ensure!(shape[0] == shape[1], Size, "in is {shape}, but must be square");
    target.assign(|whole| *whole, &transpose(target, conjugate)?)
}

/// Empty arrays are left out.
pub fn join(dim: i32, inputs: &[Array]) -> Result<Array> {
    let dim = check::dim("dim", dim)?;
    let first = inputs.first().ok_or_else(|| error!(Argument, "n_arrays is 0, but must be at least 1"))?;
    if let Some(other) = inputs.iter().find(|other| other.dtype() != first.dtype()) {
        return Err(error!(Argument, "the arrays are {} and {}, but must match", first.dtype(), other.dtype()));
    }
    let parts: Vec<&Array> = inputs.iter().filter(|input| !input.is_empty()).collect();
    let [first, _, ..] = parts[..] else { return Ok(parts.first().copied().unwrap_or(first).clone()) };
    for part in &parts {
        let (a, b) = (first.shape(), part.shape());
        let fits = a.collapsed(dim..dim + 1) == b.collapsed(dim..dim + 1);
        ensure!(fits, Size, "the arrays are {a} and {b}, but may differ only along dimension {dim}");
    }
    Array::join(dim, &parts).map(Array::promised)
}
