//! Diagonals and triangles of matrices.

use ferrofire_core::{Array, DType, EdgeRule, Result, Shape, ensure};

use super::generate::coordinate;
use crate::expr::{Expr, Formula};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Triangle {
    Lower,
    Upper,
}

/// How far above the main diagonal each element of a matrix lies.
fn height(like: &Array, shape: Shape) -> Expr {
    let [row, column] = [0, 1].map(|dim| coordinate(like.device(), shape, dim));
    column - row
}

/// A matrix for each column of `input`, with the column on the diagonal that lies `above` the main one.
pub fn diagonal_matrix(input: &Array, above: i32) -> Result<Array> {
    let [len, batch, ..] = *input.shape();
    ensure!(input.shape().rank() <= 2, Size, "in is {}, but must have at most two dimensions", input.shape());
    if input.is_empty() {
        return Ok(Array::zeros(input.device(), input.dtype(), Shape::EMPTY));
    }
    let side = len + above.unsigned_abs() as usize;
    let (line, shape) = (usize::from(above < 0), Shape::new(&[side, side, batch])?);
    let lines = shape.collapsed(1 - line..2 - line);
    let values = input.reshape(lines.shortened(line, len))?.window(lines, &[], EdgeRule::Zero)?;
    height(input, shape).eq(above).select(&values.expr(), 0).done()
}

/// The diagonal of each matrix that lies `above` the main one, as a column.
pub fn diagonal(input: &Array, above: i32) -> Result<Array> {
    let (shape, distance) = (input.shape(), above.unsigned_abs() as usize);
    if input.is_empty() {
        return Ok(Array::zeros(input.device(), input.dtype(), Shape::EMPTY));
    }
    ensure!(shape.rank() >= 2, Size, "in is {shape}, but must have at least two dimensions");
    let corner = if above > 0 { [0, distance] } else { [distance, 0] };
    ensure!(distance <= shape[usize::from(above > 0)], Size, "num is {above}, but in is only {shape}");
    diagonal_from(input, corner)
}

pub(crate) fn main_diagonal(input: &Array) -> Result<Array> {
    diagonal_from(input, [0, 0])
}

fn diagonal_from(input: &Array, corner: [usize; 2]) -> Result<Array> {
    let len = (input.shape()[0] - corner[0]).min(input.shape()[1] - corner[1]);
    input.rearranged(|layout| {
        let mut line = layout.sliced(layout.shape.shortened(0, len).shortened(1, 1), &corner, &[1, 1]);
        line.strides[0] += line.strides[1];
        line
    })
}

/// Zeros outside the triangle, and ones on the diagonal if it is to be `unit`.
pub fn triangle(which: Triangle, input: &Array, unit: bool) -> Result<Array> {
    let height = height(input, input.shape());
    let depth = if which == Triangle::Lower { -height } else { height };
    let rest = if unit { depth.eq(0) } else { depth.scalar(ferrofire_core::Scalar::from_integer(DType::B8, 0)) };
    depth.ge(i32::from(unit)).select(&input.expr(), rest.cast(input.dtype())).done()
}
