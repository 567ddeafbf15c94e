//! Transforms, convolution, filters and interpolation.

pub mod approx;
pub mod convolution;
pub mod fft;
pub mod iir;
