//! Plans for Fourier transforms of one line on the host.
//!
//! RustFFT is generic and slow to compile. It is instantiated here alone, in a crate that depends on none of ours.
#![forbid(unsafe_code)]

use std::sync::Arc;

pub use rustfft::Fft;
use rustfft::{FftDirection, FftNum, FftPlanner};

/// `f32` or `f64`.
pub trait Precision: FftNum {
    /// A complex transform, which does not scale its result.
    fn plan(len: usize, inverse: bool) -> Arc<dyn Fft<Self>>;
}

macro_rules! precisions {
    ($($float:ty)+) => {$(
        impl Precision for $float {
            #[inline(never)]
            fn plan(len: usize, inverse: bool) -> Arc<dyn Fft<Self>> {
                FftPlanner::new().plan_fft(len, if inverse { FftDirection::Inverse } else { FftDirection::Forward })
            }
        }
    )+};
}
precisions!(f32 f64);
