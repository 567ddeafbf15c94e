//! Smoothing.

use std::ffi::{c_int, c_uint};

use ferrofire_ops::image::diffusion::{Equation, Flux, diffuse};
use ferrofire_ops::image::mean_shift::mean_shift;
use ferrofire_ops::image::smoothing::{bilateral, gaussian_kernel};

use crate::af::defines::{af_array, af_diffusion_eq, af_err, af_flux_function};
use crate::arg::{Enum, Flag, Out, array, meanings};
use crate::call::produce;
use crate::registry;

meanings! {
    af_flux_function as Flux, else Argument;
    AF_FLUX_DEFAULT => Flux::Exponential, AF_FLUX_EXPONENTIAL => Flux::Exponential,
    AF_FLUX_QUADRATIC => Flux::Quadratic,
}

meanings! {
    af_diffusion_eq as Equation, else Argument;
    AF_DIFFUSION_DEFAULT => Equation::Gradient, AF_DIFFUSION_GRAD => Equation::Gradient,
    AF_DIFFUSION_MCDE => Equation::Curvature,
}

/// Gaussian weights in f32 that add up to 1. A deviation of 0 stands for a quarter of the side.
#[unsafe(no_mangle)]
pub extern "C" fn af_gaussian_kernel(
    out: Out<af_array>,
    rows: c_int,
    cols: c_int,
    sigma_r: f64,
    sigma_c: f64,
) -> af_err {
    produce("af_gaussian_kernel", out, || gaussian_kernel(registry::device()?, [rows, cols], [sigma_r, sigma_c]))
}

/// The mean around each pixel, weighted by nearness in place and in value; in f32 or f64.
///
/// Each channel is filtered apart, whatever the flag says. A deviation of zero leaves the input.
#[unsafe(no_mangle)]
pub extern "C" fn af_bilateral(
    out: Out<af_array>,
    r#in: af_array,
    spatial_sigma: f32,
    chromatic_sigma: f32,
    _is_color: Flag,
) -> af_err {
    produce("af_bilateral", out, || bilateral(&array("in", r#in)?, spatial_sigma, chromatic_sigma))
}

/// The colour that each pixel has after up to `iter` moves to the mean of the similar pixels near it.
#[unsafe(no_mangle)]
pub extern "C" fn af_mean_shift(
    out: Out<af_array>,
    r#in: af_array,
    spatial_sigma: f32,
    chromatic_sigma: f32,
    iter: c_uint,
    is_color: Flag,
) -> af_err {
    produce("af_mean_shift", out, || {
        mean_shift(&array("in", r#in)?, [spatial_sigma, chromatic_sigma], iter, is_color.get())
    })
}

/// Smooths where the gradient is small against `conductance` times its root mean square; in f32 or f64.
///
/// The quadratic flux is 1 / (1 + x). A step takes 6 or 12 passes, which converge on updating the pixels in place,
/// column by column. The outer pixels stay as they are.
#[unsafe(no_mangle)]
pub extern "C" fn af_anisotropic_diffusion(
    out: Out<af_array>,
    r#in: af_array,
    timestep: f32,
    conductance: f32,
    iterations: c_uint,
    fftype: Enum<af_flux_function>,
    diffusion_kind: Enum<af_diffusion_eq>,
) -> af_err {
    produce("af_anisotropic_diffusion", out, || {
        let (flux, equation) = (fftype.get("fftype")?, diffusion_kind.get("diffusion_kind")?);
        diffuse(&array("in", r#in)?, timestep, conductance, iterations, flux, equation)
    })
}
