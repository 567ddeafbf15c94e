//! The `k` least or greatest elements of each column.
//!
//! Cut a column into chunks: its best `k` elements lie in the `k` chunks whose own best are best. So one reduction
//! reads the input, and only a small part of it is ever sorted.

use ferrofire_core::DType::*;
use ferrofire_core::{Array, Layout, Result, Shape, ensure};

use super::{sort, sort_index};
use crate::check;
use crate::expr::{Expr, Formula};
use crate::reduce::{self, Reduction};

/// ArrayFire's limit, on which its tests insist.
pub(crate) const MAX_K: usize = 256;
/// With shorter chunks, or fewer elements in all, it is quicker to sort everything.
const MIN_CHUNK: usize = 4;
const MIN_ELEMENTS: usize = 4096;

/// The elements in order, and their rows. Of equal elements, the earlier comes first.
pub fn top(input: &Array, k: i32, dim: i32, greatest: bool) -> Result<[Array; 2]> {
    let shape = input.shape();
    ensure!(!input.is_empty(), Argument, "in is empty");
    // ArrayFire looks at no other argument.
    if input.len() == 1 {
        return Ok([input.clone(), Array::zeros(input.device(), U32, shape)]);
    }
    let dim = if dim == -1 { shape.iter().take_while(|&&extent| extent == 1).count() } else { check::dim("dim", dim)? };
    let most = shape[dim].min(MAX_K);
    ensure!((1..=most as i32).contains(&k), Argument, "k is {k}, but must be from 1 to {most}");
    ensure!(dim == 0, NotSupported, "dim is {dim}, but only dimension 0 can be searched");
    check::dtype("in", input, |dtype| matches!(dtype, F16 | F32 | F64 | S32 | U32), "a real float, s32 or u32")?;
    ensure!(shape[0] as u64 <= 1 << 32, Size, "in is {shape}, but a column can have at most 2^32 positions");

    let columns = input.reshape(Shape::new(&shape.split(0..1)[1..])?)?;
    let found = best(&columns, k as usize, greatest)?.map(|part| part.copy()?.reshape(shape.with(0, k as usize)?));
    let [values, rows] = found;
    Ok([values?, rows?])
}

/// As [`top`], for a matrix of any real type and a `k` that is known to fit. The results may be views.
pub(crate) fn best(columns: &Array, k: usize, greatest: bool) -> Result<[Array; 2]> {
    let [_, len, count] = columns.shape().split(0..1);
    let (device, kept, chunk) = (columns.device(), Shape::new(&[k, count])?, 1 << ((len / k).ilog2() / 2));
    if chunk < MIN_CHUNK || columns.len() < MIN_ELEMENTS {
        let [values, rows] = sort_index(columns, 0, greatest)?;
        let front = |all: &Layout| all.sliced(kept, &[], &[]);
        return Ok([values.view(front)?, rows.view(front)?]);
    }
    let (chunks, rest) = (len / chunk, len % chunk);
    let cut = Shape::new(&[chunk, chunks, count])?;
    let chunked = columns.view(|&Layout { mut strides, offset, .. }| {
        (strides[1], strides[2]) = (strides[0] * chunk as isize, strides[1]);
        Layout { shape: cut, strides, offset }
    })?;
    let champions = reduce::along(if greatest { Reduction::Max } else { Reduction::Min }, &chunked, 0)?;
    let [_, chosen] = best(&champions.reshape(Shape::new(&[chunks, count])?)?, k, greatest)?;
    let chosen = sort(&chosen, 0, false)?;

    // The candidates are the chosen chunks in their order, and then what no whole chunk holds.
    let row_of = |candidate: Expr| {
        let nth = &candidate / chunk;
        let start = nth.lt(k).select(&pick(&chosen, nth.min(k - 1)), chunks) * chunk;
        start + candidate % chunk
    };
    let numbers = Array::coordinates(device, S32, 0, k * chunk + rest)?.expr().cast(U32);
    let [values, candidates] = best(&pick(columns, row_of(numbers)).done()?, k, greatest)?;
    Ok([values, row_of(candidates.expr()).done()?])
}

/// The given rows of each column.
fn pick(columns: &Array, rows: Expr) -> Expr {
    Expr::from(columns.gather(|layout| {
        let tops = Array::positions(columns.device(), S64, &layout.sliced(layout.shape.collapsed(0..1), &[], &[]));
        (rows.cast(S64) * layout.strides[0] + &tops).done()
    }))
}
