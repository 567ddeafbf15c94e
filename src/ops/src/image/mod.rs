//! Image processing. An image is a matrix; the third and fourth dimensions hold its channels, or more images.

pub mod colour;
pub mod deconvolution;
pub mod diffusion;
pub mod edges;
pub mod mean_shift;
pub mod patches;
pub mod regions;
pub mod smoothing;
pub mod sums;
pub mod warp;

use ferrofire_core::DType::{self, *};
use ferrofire_core::{Array, EdgeRule, Result, ensure};

use crate::check;
use crate::data::coordinate;
use crate::expr::Expr;

/// The types that hold measured brightness.
const SHADES: [DType; 8] = [F32, F64, S8, U8, S16, U16, S32, U32];

fn check_type(image: &Array, allowed: &[DType]) -> Result<()> {
    let names = || allowed.iter().map(DType::to_string).collect::<Vec<_>>().join(", ");
    ensure!(allowed.contains(&image.dtype()), Type, "in is {}, but must be one of {}", image.dtype(), names());
    Ok(())
}

fn check_not_half(image: &Array) -> Result<()> {
    check::dtype("in", image, |dtype| dtype != F16, "of another type")
}

fn check_planar(image: &Array) -> Result<()> {
    ensure!(image.shape().rank() >= 2, Size, "in is {}, but must have at least 2 dimensions", image.shape());
    Ok(())
}

fn check_matrix(name: &str, image: &Array) -> Result<()> {
    ensure!(image.shape().rank() == 2, Size, "{name} is {}, but must have 2 dimensions", image.shape());
    Ok(())
}

/// The float that pixels of `dtype` are mixed in.
fn mixed(dtype: DType) -> DType {
    if dtype.is_double() { F64 } else { F32 }
}

/// For each pixel, the one that lies `by` further down and across. The edges repeat.
fn neighbour(image: &Array, by: [isize; 2]) -> Expr {
    image.window(image.shape(), &by, EdgeRule::Clamp).into()
}

/// The move by `along` in dimension `dim`, and by `across` in the other.
fn step(dim: usize, along: isize, across: isize) -> [isize; 2] {
    if dim == 0 { [along, across] } else { [across, along] }
}

/// Whether each pixel is the first along `dim`, and whether it is the last.
fn ends(image: &Array, dim: usize) -> [Expr; 2] {
    let at = coordinate(image.device(), image.shape(), dim);
    [at.eq(0), at.eq(image.shape()[dim] - 1)]
}

/// Whether each pixel has neighbours on both sides along `dim`.
fn is_inner(image: &Array, dim: usize) -> Expr {
    let [is_first, is_last] = ends(image, dim);
    (is_first | is_last).eq(0)
}
