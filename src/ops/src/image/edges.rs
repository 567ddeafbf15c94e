//! Derivatives, and Canny's edge detector.

use ferrofire_core::DType::*;
use ferrofire_core::device::Scan;
use ferrofire_core::{Array, ReduceOp, Result, Shape, ensure};

use super::regions::Regions;
use super::{SHADES, check_planar, check_type, ends, is_inner, neighbour, step};
use crate::check::RANK;
use crate::data::coordinate;
use crate::expr::{Expr, Formula};
use crate::reduce::{Extreme, indexed_along};
use crate::signal::smooth;
use crate::statistics::histogram;

/// Where the high threshold of [`canny`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Threshold {
    /// Both ratios are of the strongest edge.
    Manual,
    /// Otsu's method finds it, and the low ratio is of that.
    Otsu,
}

/// A Gaussian with a deviation of 1.4.
const SMOOTHING: [f32; 5] = [0.11021, 0.23691, 0.30576, 0.23691, 0.11021];

/// Central differences along each dimension, and one-sided ones at its ends.
pub fn gradient(image: &Array) -> Result<[Array; 2]> {
    ensure!(!image.is_empty(), Size, "in is {}, but must not be empty", image.shape());
    check_type(image, &[F32, F64, C32, C64])?;
    let along = |dim| {
        let rise = rise(image, dim, 0);
        is_inner(image, dim).select(&(&rise * 0.5), &rise).done()
    };
    Ok([along(0)?, along(1)?])
}

/// Sobel's derivative along each dimension, in `S32` for integers. The image is reflected about its outer pixels.
pub fn sobel(image: &Array, side: u32) -> Result<[Array; 2]> {
    ensure!(side == 3, Argument, "ker_size is {side}, but must be 3");
    check_planar(image)?;
    check_type(image, &[&SHADES[..], &[B8]].concat())?;
    let along = |dim: usize| {
        let ([before, own, after], [is_first, is_last]) =
            ([-1, 0, 1].map(|n| rise(image, dim, n)), ends(image, 1 - dim));
        let sum = is_first.select(&after, &before) + is_last.select(&before, &after) + own * 2;
        is_inner(image, dim).select(&sum, 0).done()
    };
    Ok([along(0)?, along(1)?])
}

/// The next pixel along `dim` minus the one before, in the line that lies `across` further on.
fn rise(image: &Array, dim: usize, across: isize) -> Expr {
    let dtype = if image.dtype().is_float() { image.dtype() } else { S32 };
    neighbour(image, step(dim, 1, across)).cast(dtype) - neighbour(image, step(dim, -1, across)).cast(dtype)
}

/// The edges that pass the low threshold, and are connected to one that passes the high. `is_fast` takes the 1-norm.
pub fn canny(image: &Array, threshold: Threshold, [low, high]: [f32; 2], side: u32, is_fast: bool) -> Result<Array> {
    let (device, shape) = (image.device(), image.shape());
    ensure!(!image.is_empty() && shape[0].min(shape[1]) >= 5, Size, "in is {shape}, but must be at least 5 x 5");
    ensure!(side == 3, Argument, "sobel_window is {side}, but must be 3");
    check_type(image, &SHADES)?;
    let weights = Array::from_bytes(device, F32, Shape::new(&[5])?, SMOOTHING.map(f32::to_ne_bytes).as_flattened())?;
    let slopes = sobel(&smooth(&image.convert(F32)?, &weights)?, side)?;
    let ridges = ridges(slopes, is_fast)?;
    let strongest = ridges.reduce(ReduceOp::Max, 0..RANK)?;
    let [low, high] = match threshold {
        Threshold::Manual => [low, high].map(|ratio| strongest.expr() * f64::from(ratio)),
        Threshold::Otsu => {
            let high = otsu(&ridges, strongest.first()?.parts()[0])?;
            [&high * f64::from(low), high]
        }
    };
    let passes = |threshold: &Expr| ridges.expr().gt(0) & ridges.expr().ge(threshold);
    let regions = Regions::of(&passes(&low.min(&high)).done()?, true)?;
    regions.holding(&passes(&high).select(&regions.firsts.expr(), -1).done()?)
}

/// The gradient's magnitude where it is greater than one pixel uphill and one downhill, and elsewhere zero.
fn ridges(slopes: [Array; 2], is_fast: bool) -> Result<Array> {
    let [x, y] = slopes.each_ref().map(Array::expr);
    let magnitude = if is_fast { x.abs() + y.abs() } else { (x.square() + y.square()).sqrt() }.done()?;
    Array::eval_all(&[&slopes[..], std::slice::from_ref(&magnitude)].concat())?;
    let (is_down, is_falling) = (x.abs().ge(y.abs()), x.ge(0).eq(y.ge(0)));
    let share = x.abs().min(y.abs()) / x.abs().max(y.abs());
    let exceeds = |n: isize| {
        let at = |down, across| neighbour(&magnitude, [down, across]);
        let side = is_down.select(&at(n, 0), at(0, n));
        let corner = is_falling.select(&at(n, n), is_down.select(&at(n, -n), at(-n, n)));
        magnitude.expr().gt((1.0 - &share) * side + &share * corner)
    };
    let is_ridge = exceeds(1) & exceeds(-1) & is_inner(&magnitude, 0) & is_inner(&magnitude, 1);
    let ridges = is_ridge.select(&magnitude.expr(), 0).done()?;
    ridges.eval().map(|()| ridges)
}

/// For each matrix, the threshold that leaves the greatest variance between the values on its two sides.
fn otsu(values: &Array, greatest: f64) -> Result<Expr> {
    // ArrayFire's bins are one wide, which suits only images of about 8 bits.
    let (bins, width) = if (32.0..1e6).contains(&greatest) { (greatest as u32, 1.0) } else { (256, greatest / 256.0) };
    // Integer totals are exact, so the thresholds within a gap tie, and the first wins.
    let counts = histogram(values, bins, 0.0, greatest)?.convert(S64)?;
    let levels = (coordinate(values.device(), counts.shape(), 0) * &counts).done()?;
    let sides = |terms: &Array| {
        let below = Expr::from(terms.scan(Scan { op: ReduceOp::Sum, dim: 0, inclusive: true }, None));
        [below.cast(F32), (terms.expr().sum(0..1) - &below).cast(F32)]
    };
    let ([below, above], [sum_below, sum_above]) = (sides(&counts), sides(&levels));
    let variance = (sum_below / &below - sum_above / &above).square() * below * above;
    let [_, best] = indexed_along(Extreme::Max, &variance.done()?, 0)?;
    Ok(best.expr().cast(F32) * width)
}
