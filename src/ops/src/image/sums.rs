//! What follows from totals over an image: summed areas, moments and equalized levels.

use ferrofire_core::DType::{self, *};
use ferrofire_core::device::Scan;
use ferrofire_core::{Array, ReduceOp, Result, ensure};

use super::{SHADES, check_type};
use crate::check;
use crate::data::{coordinate, join, part};
use crate::expr::{Expr, Formula, holding, widest};
use crate::reduce::widened;

fn running(values: &Array, dim: usize) -> Result<Array> {
    values.scan(Scan { op: ReduceOp::Sum, dim, inclusive: true }, None)
}

/// Each pixel's sum with all those above it and to its left.
pub fn summed_areas(image: &Array) -> Result<Array> {
    ensure!(image.shape().rank() >= 2, Argument, "in is {}, but must have at least 2 dimensions", image.shape());
    check_type(image, &[&SHADES[..], &[B8, S64, U64]].concat())?;
    let dtype = if image.dtype() == B8 { S32 } else { widened(image.dtype()) };
    running(&running(&image.convert(dtype)?, 0)?, 1)
}

/// An `F32` column for each matrix. The bits of `wanted` choose the sums weighted by 1, the row, the column, and both.
pub fn moments(image: &Array, wanted: i32) -> Result<Array> {
    moments_in(holding(image), image, wanted)?.convert(F32)
}

fn moments_in(dtype: DType, image: &Array, wanted: i32) -> Result<Array> {
    ensure!((1..16).contains(&wanted), Argument, "moment is {wanted}, which is no union of af_moment_type's members");
    check_type(image, &[F32, F64, B8, S16, U16, S32, U32])?;
    let (device, shape) = (image.device(), image.shape());
    if image.is_empty() {
        return Ok(Array::zeros(device, dtype, shape.collapsed(0..2).with(0, wanted.count_ones() as usize)?));
    }
    let moment = |powers: usize| {
        let weights = (0..2).filter(|dim| powers >> dim & 1 == 1).map(|dim| coordinate(device, shape, dim));
        weights.fold(image.expr().cast(dtype), |term, weight| term * weight).sum(0..2).done()
    };
    join(0, &(0..4).filter(|bit| wanted >> bit & 1 == 1).map(moment).collect::<Result<Vec<_>>>()?)
}

/// The [`moments`] of one matrix, on the host.
pub fn moments_of_matrix(image: &Array, wanted: i32) -> Result<Vec<f64>> {
    ensure!(image.shape()[2..4] == [1, 1], Size, "in is {}, but must be one matrix", image.shape());
    Ok(moments_in(widest(image), image, wanted)?.to_scalars()?.iter().map(|moment| moment.parts()[0]).collect())
}

/// Spreads the pixels, which number the bins of `histogram`, so that their running counts rise evenly.
pub fn equalize(image: &Array, histogram: &Array) -> Result<Array> {
    let bins = histogram.len();
    ensure!(histogram.shape().rank() == 1, Argument, "hist is {}, but must be a column", histogram.shape());
    check_type(image, &[&SHADES[..], &[S64, U64]].concat())?;
    check::dtype("hist", histogram, |dtype| !dtype.is_complex(), "real")?;
    let counts = running(&histogram.expr().cast(widest(image)).done()?, 0)?;
    let [first, last] = [0, bins - 1].map(|bin| Expr::from(part(&counts, 0, bin..bin + 1)));
    let levels = (counts.expr() - &first) * ((bins - 1) as f64 / last.gt(&first).select(&(&last - &first), 1));
    let numbers = image.expr().cast(holding(image)).clamp(0, bins - 1).cast(DType::index_for(bins));
    levels.nearest(image.dtype()).done()?.copy()?.gather(|_| numbers.done())
}
