//! Direct convolution and median filters.

use std::ffi::c_uint;

use ferrofire_core::{EdgeRule, Result, ensure};
use ferrofire_ops::signal::{self, Domain, Extent};
use ferrofire_ops::windows::{layer, median};

use crate::af::defines::{af_array, af_border_type, af_conv_domain, af_conv_mode, af_err, dim_t};
use crate::af::ml::steps;
use crate::arg::{Enum, Out, array, meanings};
use crate::call::produce;

meanings!(af_conv_mode as Extent, else Argument; AF_CONV_DEFAULT => Extent::Same, AF_CONV_EXPAND => Extent::Full);
meanings! {
    af_conv_domain as Domain, else Argument;
    AF_CONV_AUTO => Domain::Fastest, AF_CONV_SPATIAL => Domain::Spatial, AF_CONV_FREQ => Domain::Frequency,
}

fn reflects(edge_pad: Enum<af_border_type>) -> Result<bool> {
    let rule = edge_pad.get("edge_pad")?;
    let is_allowed = matches!(rule, EdgeRule::Zero | EdgeRule::Mirror);
    ensure!(is_allowed, Argument, "edge_pad is {}, but must be AF_PAD_ZERO or AF_PAD_SYM", edge_pad.0);
    Ok(rule == EdgeRule::Mirror)
}

/// Convolves along the first dimension. Signals and filters broadcast along the others.
///
/// The result has the signal's shape, or with `AF_CONV_EXPAND` every place that the filter touches. A filter may have
/// any size. `AF_CONV_AUTO` chooses by the amount of work, and keeps to direct sums where transforms would spread a NaN
/// or a spike. Integers are rounded and saturated, and a b8 signal gives counts in a b8 array.
#[unsafe(no_mangle)]
pub extern "C" fn af_convolve1(
    out: Out<af_array>,
    signal: af_array,
    filter: af_array,
    mode: Enum<af_conv_mode>,
    domain: Enum<af_conv_domain>,
) -> af_err {
    produce("af_convolve1", out, || {
        signal::convolve(
            &array("signal", signal)?,
            &array("filter", filter)?,
            1,
            mode.get("mode")?,
            domain.get("domain")?,
        )
    })
}

/// Convolves along the first two dimensions. Signals and filters broadcast along the others. The rest is as in
/// `af_convolve1`.
#[unsafe(no_mangle)]
pub extern "C" fn af_convolve2(
    out: Out<af_array>,
    signal: af_array,
    filter: af_array,
    mode: Enum<af_conv_mode>,
    domain: Enum<af_conv_domain>,
) -> af_err {
    produce("af_convolve2", out, || {
        signal::convolve(
            &array("signal", signal)?,
            &array("filter", filter)?,
            2,
            mode.get("mode")?,
            domain.get("domain")?,
        )
    })
}

/// Convolves along the first three dimensions. Signals and filters broadcast along the others. The rest is as in
/// `af_convolve1`.
#[unsafe(no_mangle)]
pub extern "C" fn af_convolve3(
    out: Out<af_array>,
    signal: af_array,
    filter: af_array,
    mode: Enum<af_conv_mode>,
    domain: Enum<af_conv_domain>,
) -> af_err {
    produce("af_convolve3", out, || {
        signal::convolve(
            &array("signal", signal)?,
            &array("filter", filter)?,
            3,
            mode.get("mode")?,
            domain.get("domain")?,
        )
    })
}

/// Convolves the columns with one vector and the rows with another. It converts to an integer signal's type once, at
/// the end.
#[unsafe(no_mangle)]
pub extern "C" fn af_convolve2_sep(
    out: Out<af_array>,
    col_filter: af_array,
    row_filter: af_array,
    signal: af_array,
    mode: Enum<af_conv_mode>,
) -> af_err {
    produce("af_convolve2_sep", out, || {
        signal::convolve_separable(
            &array("col_filter", col_filter)?,
            &array("row_filter", row_filter)?,
            &array("signal", signal)?,
            mode.get("mode")?,
        )
    })
}

/// Filters each column of `x` with the finite impulse response `b`.
#[unsafe(no_mangle)]
pub extern "C" fn af_fir(y: Out<af_array>, b: af_array, x: af_array) -> af_err {
    produce("af_fir", y, || signal::fir(&array("b", b)?, &array("x", x)?))
}

/// The same as `af_medfilt2`.
#[unsafe(no_mangle)]
pub extern "C" fn af_medfilt(
    out: Out<af_array>,
    r#in: af_array,
    wind_length: dim_t,
    wind_width: dim_t,
    edge_pad: Enum<af_border_type>,
) -> af_err {
    produce("af_medfilt", out, || {
        median::filter_images(&array("in", r#in)?, wind_length, wind_width, reflects(edge_pad)?)
    })
}

/// The median of a window around each element of each column. `AF_PAD_SYM` does not repeat the edge. It keeps
/// reflecting in a window wider than the array, up to 2^24 elements. The median of a window with NaN is unspecified.
#[unsafe(no_mangle)]
pub extern "C" fn af_medfilt1(
    out: Out<af_array>,
    r#in: af_array,
    wind_width: dim_t,
    edge_pad: Enum<af_border_type>,
) -> af_err {
    produce("af_medfilt1", out, || median::filter_columns(&array("in", r#in)?, wind_width, reflects(edge_pad)?))
}

/// The median of a square around each element. `AF_PAD_SYM` does not repeat the edge.
#[unsafe(no_mangle)]
pub extern "C" fn af_medfilt2(
    out: Out<af_array>,
    r#in: af_array,
    wind_length: dim_t,
    wind_width: dim_t,
    edge_pad: Enum<af_border_type>,
) -> af_err {
    produce("af_medfilt2", out, || {
        median::filter_images(&array("in", r#in)?, wind_length, wind_width, reflects(edge_pad)?)
    })
}

/// A layer of a neural network: signals of rows, columns, channels and images, and filters of rows, columns, channels
/// and filters, give rows, columns, filters and images.
///
/// A negative padding is refused, and so is a filter that does not fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_convolve2_nn(
    out: Out<af_array>,
    signal: af_array,
    filter: af_array,
    stride_dims: c_uint,
    strides: *const dim_t,
    padding_dims: c_uint,
    paddings: *const dim_t,
    dilation_dims: c_uint,
    dilations: *const dim_t,
) -> af_err {
    produce("af_convolve2_nn", out, || {
        // SAFETY: the caller passes as many numbers as it says.
        let steps = unsafe { steps((stride_dims, strides), (padding_dims, paddings), (dilation_dims, dilations))? };
        layer::convolve(&array("signal", signal)?, &array("filter", filter)?, &steps)
    })
}
