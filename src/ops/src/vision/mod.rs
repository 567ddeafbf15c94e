//! Finding features in images, describing them, and matching them.

mod blur;
mod fast;
mod features;
mod harris;
mod homography;
mod neighbours;
mod orb;
mod points;
mod sift;
mod susan;
mod template;

pub use blur::difference_of_gaussians;
pub use fast::Fast;
pub use features::Features;
use ferrofire_core::DType::{self, *};
use ferrofire_core::{Array, DeviceRef, Error, ErrorKind, Result, Shape, ensure, host};
pub use harris::Harris;
pub use homography::{Estimator, Homography};
pub use neighbours::nearest_neighbours;
pub use orb::Orb;
pub use sift::{Descriptor, Sift};
pub use susan::Susan;
pub use template::match_template;

use crate::check;
use crate::expr::{Formula, holding};

/// How the differences between two patches or descriptors add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Absolute(Lighting),
    Squared(Lighting),
    /// The number of bits that differ.
    Hamming,
}

/// The change of brightness that a comparison ignores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lighting {
    Fixed,
    Offset,
    Scaled,
}

/// ArrayFire's detectors differ in the code that they refuse with.
fn check_gray(image: &Array, refusal: ErrorKind) -> Result<()> {
    match image.shape() {
        shape if shape.rank() == 2 => Ok(()),
        shape => Err(Error::new(refusal, format!("in is {shape}, but must have 2 dimensions"))),
    }
}

fn check_float(image: &Array) -> Result<()> {
    check::dtype("in", image, |dtype| matches!(dtype, F32 | F64), "f32 or f64")
}

fn check_positive(name: &str, value: f32) -> Result<()> {
    ensure!(value > 0.0, Argument, "{name} is {value}, but must be positive");
    Ok(())
}

fn check_ratio(ratio: f32) -> Result<()> {
    ensure!(ratio > 0.0 && ratio <= 1.0, Argument, "feature_ratio is {ratio}, but must be above 0 and at most 1");
    Ok(())
}

/// The type in which pixels are computed with, if `image` has pixels.
fn working_type(name: &str, image: &Array) -> Result<DType> {
    let is_pixel = |dtype| !matches!(dtype, F16 | S64 | U64 | C32 | C64);
    check::dtype(name, image, is_pixel, "f32, f64, b8 or an integer of at most 32 bits")?;
    Ok(holding(image))
}

fn upload(device: DeviceRef, extents: &[usize], values: &[f32]) -> Result<Array> {
    Array::from_bytes(device, F32, Shape::new(extents)?, bytemuck::cast_slice(values))
}

fn download(array: &Array) -> Result<Vec<f32>> {
    let mut values = host::zeroed(array.len())?;
    array.expr().cast(F32).done()?.read_into(bytemuck::cast_slice_mut(&mut values))?;
    Ok(values)
}
