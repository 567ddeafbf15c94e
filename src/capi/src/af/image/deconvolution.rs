//! Undoing a known blur.

use std::ffi::c_uint;

use ferrofire_ops::image::deconvolution::{self, Iteration};

use crate::af::defines::{af_array, af_err, af_inverse_deconv_algo, af_iterative_deconv_algo};
use crate::arg::{Enum, Out, array, meanings};
use crate::call::produce;

meanings! {
    af_iterative_deconv_algo as Iteration, else Argument;
    AF_ITERATIVE_DECONV_DEFAULT => Iteration::Landweber, AF_ITERATIVE_DECONV_LANDWEBER => Iteration::Landweber,
    AF_ITERATIVE_DECONV_RICHARDSONLUCY => Iteration::RichardsonLucy,
}

meanings! {
    af_inverse_deconv_algo as (), else Argument;
    AF_INVERSE_DECONV_DEFAULT => (), AF_INVERSE_DECONV_TIKHONOV => (),
}

/// Undoes the blur `ker` step by step, in f32. Landweber's method takes `relax_factor`, and does not normalize.
#[unsafe(no_mangle)]
pub extern "C" fn af_iterative_deconv(
    out: Out<af_array>,
    r#in: af_array,
    ker: af_array,
    iterations: c_uint,
    relax_factor: f32,
    algo: Enum<af_iterative_deconv_algo>,
) -> af_err {
    produce("af_iterative_deconv", out, || {
        deconvolution::iterative(&array("in", r#in)?, &array("ker", ker)?, iterations, relax_factor, algo.get("algo")?)
    })
}

/// Undoes the blur `psf` in f32, by least squares under Tikhonov's penalty `gamma`.
#[unsafe(no_mangle)]
pub extern "C" fn af_inverse_deconv(
    out: Out<af_array>,
    r#in: af_array,
    psf: af_array,
    gamma: f32,
    algo: Enum<af_inverse_deconv_algo>,
) -> af_err {
    produce("af_inverse_deconv", out, || {
        let (image, blur) = (array("in", r#in)?, array("psf", psf)?);
        algo.get("algo").and_then(|()| deconvolution::inverse(&image, &blur, gamma))
    })
}
