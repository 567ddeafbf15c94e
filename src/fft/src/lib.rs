//! Plans for Fourier transforms of one line on the host.
//!
//! RustFFT is generic and slow to compile. It is instantiated here alone, in a crate that depends on none of ours.
#![forbid(unsafe_code)]

use std::sync::Arc;

use realfft::RealFftPlanner;
pub use realfft::{ComplexToReal, RealToComplex};
pub use rustfft::Fft;
use rustfft::{FftDirection, FftNum, FftPlanner};

/// `f32` or `f64`. No plan scales its result.
pub trait Precision: FftNum {
    fn complex(len: usize, inverse: bool) -> Arc<dyn Fft<Self>>;

    fn from_real(len: usize) -> Arc<dyn RealToComplex<Self>>;

    fn to_real(len: usize) -> Arc<dyn ComplexToReal<Self>>;
}

macro_rules! precisions {
    ($($float:ty)+) => {$(
        impl Precision for $float {
            #[inline(never)]
            fn complex(len: usize, inverse: bool) -> Arc<dyn Fft<Self>> {
                FftPlanner::new().plan_fft(len, if inverse { FftDirection::Inverse } else { FftDirection::Forward })
            }

            #[inline(never)]
            fn from_real(len: usize) -> Arc<dyn RealToComplex<Self>> {
                RealFftPlanner::new().plan_fft_forward(len)
            }

            #[inline(never)]
            fn to_real(len: usize) -> Arc<dyn ComplexToReal<Self>> {
                RealFftPlanner::new().plan_fft_inverse(len)
            }
        }
    )+};
}
precisions!(f32 f64);
