//! Vectors as sets. Results are ascending columns, in which each NaN is an element of its own.

use ferrofire_core::{Array, DType, EdgeRule, Result, ensure};

use super::sort;
use crate::expr::{Expr, Formula};
use crate::{check, data};

pub fn unique(input: &Array, is_sorted: bool) -> Result<Array> {
    if input.len() <= 1 {
        return Ok(input.clone());
    }
    distinct(&column("in", input)?, is_sorted)
}

pub fn union(first: &Array, second: &Array) -> Result<Array> {
    if first.is_empty() || second.is_empty() {
        return unique(if first.is_empty() { second } else { first }, false);
    }
    distinct(&data::join(0, &columns(first, second)?)?, false)
}

pub fn intersection(first: &Array, second: &Array, are_unique: bool) -> Result<Array> {
    if first.is_empty() || second.is_empty() {
        return Ok(if first.is_empty() { first } else { second }.clone());
    }
    let mut sets = columns(first, second)?;
    if !are_unique {
        sets = [distinct(&sets[0], false)?, distinct(&sets[1], false)?];
    }
    let both = sort(&data::join(0, &sets)?, 0, false)?;
    keep(&both, repeats(&both)?)
}

fn distinct(column: &Array, is_sorted: bool) -> Result<Array> {
    let sorted = if is_sorted { column.clone() } else { sort(column, 0, false)? };
    keep(&sorted, repeats(&sorted)?.eq(0))
}

/// Whether each element equals the one before it.
fn repeats(column: &Array) -> Result<Expr> {
    let rows = Array::coordinates(column.device(), DType::index_for(column.len()), 0, column.len())?;
    Ok(column.expr().eq(&column.window(column.shape(), &[-1], EdgeRule::Clamp)?) & rows.expr().gt(0))
}

fn keep(column: &Array, wanted: Expr) -> Result<Array> {
    ensure!(column.len() as u64 <= 1 << 32, Size, "there are {} elements, but the limit is 2^32", column.len());
    let rows = wanted.done()?.compact()?.expr().cast(DType::S64);
    let kept = column.gather(|layout| (rows * layout.strides[0] + layout.offset).done())?;
    kept.eval().map(|()| kept)
}

fn columns(first: &Array, second: &Array) -> Result<[Array; 2]> {
    let (dtype, other) = (first.dtype(), second.dtype());
    ensure!(dtype == other, Argument, "first is {dtype} and second is {other}, but they must match");
    Ok([column("first", first)?, column("second", second)?])
}

fn column(name: &str, vector: &Array) -> Result<Array> {
    let shape = vector.shape();
    ensure!(shape.is_vector() || shape.len() == 1, Argument, "{name} is {shape}, but must be a vector");
    check::dtype(name, vector, |dtype| !dtype.is_complex(), "real")?;
    vector.reshape(shape.flat())
}
