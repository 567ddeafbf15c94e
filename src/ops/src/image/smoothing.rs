//! Gaussian weights, and the bilateral filter.
//!
//! A window is two more dimensions of one expression, which a sum folds away, so it is never stored. Two sums take one
//! pass as the parts of a complex number.

use std::f64::consts::LOG2_E;

use ferrofire_core::DType::*;
use ferrofire_core::device::{Border, Comparison};
use ferrofire_core::{Array, DeviceRef, EdgeRule, Layout, Result, Shape, UnaryOp, ensure};

use super::{SHADES, check_planar, check_type, mixed};
use crate::data::coordinate;
use crate::expr::{Formula, holding};
use crate::windows::compared;

/// A window reaches this far however small the image is. Beyond both, it would hold only more of the repeated edges.
const LEAST_REACH: usize = 17;

/// `F32` weights that add up to one. A deviation that is not positive stands for a quarter of the side.
pub fn gaussian_kernel(device: DeviceRef, sides: [i32; 2], sigmas: [f64; 2]) -> Result<Array> {
    ensure!(sides[0] >= 0 && sides[1] >= 0, Size, "rows and cols are {sides:?}, but cannot be negative");
    let shape = Shape::new(&sides.map(|side| side as usize))?;
    if shape.is_empty() {
        return Ok(Array::zeros(device, F32, shape));
    }
    let [down, across] = [0, 1].map(|dim| {
        let side = f64::from(sides[dim]);
        let sigma = if sigmas[dim] > 0.0 { sigmas[dim] } else { side / 4.0 };
        // Relative to the weight nearest the centre, so that some weight is left however narrow the bell is.
        let (distance, nearest) = (coordinate(device, shape, dim).cast(F32) - (side - 1.0) / 2.0, (side + 1.0) % 2.0);
        let weights = ((distance.square() - nearest / 4.0) * falloff(sigma)).exp();
        &weights / weights.sum(dim..dim + 1)
    });
    (down * across).done()
}

/// What multiplies a squared distance in a Gaussian's exponent. It is finite, so that no distance gives one.
fn falloff(sigma: f64) -> f64 {
    (-0.5 / sigma.max(0.0).powi(2)).max(f32::MIN.into())
}

pub(super) fn radius(sigma: f32) -> usize {
    ((sigma * 1.5) as usize).max(1)
}

/// The mean around each pixel, weighted by nearness in place and in value. Channels are apart, and the edges repeat.
pub fn bilateral(image: &Array, spatial_sigma: f32, chromatic_sigma: f32) -> Result<Array> {
    check_planar(image)?;
    check_type(image, &[&SHADES[..], &[B8]].concat())?;
    let (shape, dtype, [rows, columns, channels, images, ..]) = (image.shape(), holding(image), *image.shape());
    let radius = radius(spatial_sigma).min(rows.max(columns).max(LEAST_REACH));
    let square = Shape::new(&[2 * radius + 1; 2])?;
    let [down, across] = [0, 1].map(|dim| (coordinate(image.device(), square, dim) - radius).square());
    let [spatial, chromatic] =
        [spatial_sigma, chromatic_sigma].map(|sigma| (falloff(sigma.into()) * LOG2_E).max(f32::MIN.into()));
    let spatial = ((down + across).cast(dtype) * spatial).done()?.copy()?;
    let (corner, comparison) = ([-(radius as isize); 2], Comparison::Bilateral { falloff: chromatic });
    if let Some(means) = compared(&image.convert(dtype)?, &spatial, corner, Border::Clamp, comparison)? {
        return means.convert(mixed(image.dtype()));
    }

    let padded_shape = Shape::new(&[rows + 2 * radius, columns + 2 * radius, channels, images])?;
    let padded = image.window(padded_shape, &corner, EdgeRule::Clamp)?.convert(dtype)?;
    let windows = Shape::new(&[rows, columns, 2 * radius + 1, 2 * radius + 1, channels, images])?;
    let values = padded.view(|&Layout { strides: [x, y, channel, image, ..], offset, .. }| Layout {
        shape: windows,
        strides: [x, y, x, y, channel, image, 0, 0],
        offset,
    })?;
    let centre = values.view(|all| all.sliced(windows.collapsed(2..4), &[0, 0, radius, radius], &[1; 4]))?;

    let spatial = spatial.reshape(windows.collapsed(0..2).collapsed(4..6))?;
    let rise = values.expr() - &centre;
    let weight = (rise.square() * chromatic + &spatial).unary(UnaryOp::Exp2);
    let sums = (&weight * rise).complex(weight).sum(2..4).done()?.reshape(shape)?.expr();
    (sums.real() / sums.imag() + image).cast(mixed(image.dtype())).done()
}
