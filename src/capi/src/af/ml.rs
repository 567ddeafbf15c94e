//! Gradients for neural networks.

use std::ffi::c_uint;

use ferrofire_core::{Result, ensure};
use ferrofire_ops::windows::layer::{self, Gradient, Steps};

use crate::af::defines::{af_array, af_conv_gradient_type, af_err, dim_t};
use crate::arg::{self, Enum, Out, array, meanings};
use crate::call::produce;

meanings! {
    af_conv_gradient_type as Gradient, else Argument;
    AF_CONV_GRADIENT_DEFAULT => Gradient::Signal, AF_CONV_GRADIENT_FILTER => Gradient::Filter,
    AF_CONV_GRADIENT_DATA => Gradient::Signal, AF_CONV_GRADIENT_BIAS => Gradient::Bias,
}

/// # Safety
/// Each pointer is null or addresses as many numbers as the count beside it, which outlive the result.
pub(super) unsafe fn steps<'a>(
    strides: (c_uint, *const dim_t),
    paddings: (c_uint, *const dim_t),
    dilations: (c_uint, *const dim_t),
) -> Result<Steps<'a>> {
    let read = |name, (count, numbers): (c_uint, *const dim_t)| {
        ensure!(count <= 4, Argument, "{name} has {count} dimensions, but an array has at most 4");
        // SAFETY: the caller's promise.
        unsafe { arg::slice(name, numbers, count as usize) }
    };
    Ok(Steps {
        strides: read("strides", strides)?,
        paddings: read("paddings", paddings)?,
        dilations: read("dilations", dilations)?,
    })
}

/// The gradient of a loss with respect to the filter, the signal or the bias of `af_convolve2_nn`, given that with
/// respect to its output.
///
/// The bias's is the incoming gradient's sum for each filter. An incoming gradient of another width or height than the
/// layer's output is cropped, or padded with zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_convolve2_gradient_nn(
    out: Out<af_array>,
    incoming_gradient: af_array,
    original_signal: af_array,
    original_filter: af_array,
    convolved_output: af_array,
    stride_dims: c_uint,
    strides: *const dim_t,
    padding_dims: c_uint,
    paddings: *const dim_t,
    dilation_dims: c_uint,
    dilations: *const dim_t,
    grad_type: Enum<af_conv_gradient_type>,
) -> af_err {
    produce("af_convolve2_gradient_nn", out, || {
        // SAFETY: the caller passes as many numbers as it says.
        let steps = unsafe { steps((stride_dims, strides), (padding_dims, paddings), (dilation_dims, dilations))? };
        let (incoming, output) =
            (array("incoming_gradient", incoming_gradient)?, array("convolved_output", convolved_output)?);
        let (signal, filter) = (array("original_signal", original_signal)?, array("original_filter", original_filter)?);
        layer::gradient(&incoming, &signal, &filter, &output, &steps, grad_type.get("grad_type")?)
    })
}
