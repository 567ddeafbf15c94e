//! Transforms, convolution, filters and interpolation.

mod approx;
mod batch;
mod convolution;
mod fft;
mod fft_convolve;
mod iir;

pub use approx::{Positions, approx};
pub use batch::Extent;
pub(crate) use convolution::smooth;
pub use convolution::{Domain, convolve, convolve_separable, fir};
pub use fft::{fft, fft_in_place, fft_to_real};
pub use fft_convolve::fft_convolve;
pub use iir::iir;
