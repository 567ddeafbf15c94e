//! Gaussian smoothing, among zeros.

use ferrofire_core::{Array, Result, Shape, ensure};

use super::working_type;
use crate::data::{from_numbers, part};
use crate::expr::{Formula, floating, holding};
use crate::signal::{Extent, convolve_separable};

const MAX_RADIUS: i32 = 1 << 20;

/// A column of weights that add up to 1. An even one has its peak before the middle.
///
/// They are rounded once, on the host: with a device's few ulp of error, a SIFT keypoint can appear or vanish.
pub(super) fn bell(like: &Array, len: usize, sigma: f64) -> Result<Array> {
    let heights = (0..len).map(|n| (-0.5 * ((n as f64 - ((len - 1) / 2) as f64) / sigma).powi(2)).exp());
    let total: f64 = heights.clone().sum();
    from_numbers(like.device(), holding(like), Shape::new(&[len])?, heights.map(|height| height / total))
}

pub(super) fn blur(image: &Array, weights: &Array) -> Result<Array> {
    convolve_separable(weights, weights, image, Extent::Same)
}

/// The image smoothed over the first radius, less the image smoothed over the second.
pub fn difference_of_gaussians(image: &Array, radius1: i32, radius2: i32) -> Result<Array> {
    let shape = image.shape();
    ensure!((2..=3).contains(&shape.rank()), Argument, "in is {shape}, but must have 2 or 3 dimensions");
    let pixels = image.expr().cast(working_type("in", image)?).done()?;
    let smooth = |name: &str, radius: i32| {
        ensure!((0..=MAX_RADIUS).contains(&radius), Argument, "{name} is {radius}, but must be from 0 to {MAX_RADIUS}");
        let radius = radius as usize;
        let (len, reach) = (2 * radius + 1, radius.min(shape[0].max(shape[1])));
        // Weights that lie further out would meet nothing but zeros.
        blur(&pixels, &part(&bell(image, len, len as f64 / 4.0)?, 0, radius - reach..radius + reach + 1)?)
    };
    (smooth("radius1", radius1)?.expr() - &smooth("radius2", radius2)?).cast(floating(image.dtype())).done()
}
