//! The C library's functions, for the arguments that the vectorized ones leave.

use std::ffi::c_int;

// SAFETY: these are C's signatures, and the functions take any number.
unsafe extern "C" {
    pub safe fn acosh(x: f64) -> f64;
    pub safe fn asinh(x: f64) -> f64;
    pub safe fn atanh(x: f64) -> f64;
    pub safe fn erf(x: f64) -> f64;
    pub safe fn erfc(x: f64) -> f64;
    pub safe fn tgamma(x: f64) -> f64;
    pub safe fn remainder(x: f64, y: f64) -> f64;
    safe fn lgamma_r(x: f64, sign: &mut c_int) -> f64;
}

/// C's `lgamma` would write the sign to a global.
pub fn lgamma(x: f64) -> f64 {
    lgamma_r(x, &mut 0)
}

pub fn sigmoid(x: f64) -> f64 {
    x.min(0.0).exp() / (1.0 + (-x.abs()).exp())
}
