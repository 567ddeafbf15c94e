//! The least or greatest element around each.

use ferrofire_core::{EdgeRule, Result, ensure};
use ferrofire_ops::windows::extreme::Extreme::{Greatest, Least};
use ferrofire_ops::windows::extreme::{filter, morph};

use crate::af::defines::{af_array, af_border_type, af_err, dim_t};
use crate::arg::{Enum, Out, array};
use crate::call::produce;

fn check_zero(edge_pad: Enum<af_border_type>) -> Result<()> {
    ensure!(
        edge_pad.get("edge_pad")? == EdgeRule::Zero,
        Argument,
        "edge_pad is {}, but must be AF_PAD_ZERO",
        edge_pad.0
    );
    Ok(())
}

/// The greatest element under the positive elements of a 2-D mask. Nothing outside the image counts.
#[unsafe(no_mangle)]
pub extern "C" fn af_dilate(out: Out<af_array>, r#in: af_array, mask: af_array) -> af_err {
    produce("af_dilate", out, || morph(&array("in", r#in)?, &array("mask", mask)?, 2, Greatest))
}

/// The least element under the positive elements of a 2-D mask. The image's edges repeat.
#[unsafe(no_mangle)]
pub extern "C" fn af_erode(out: Out<af_array>, r#in: af_array, mask: af_array) -> af_err {
    produce("af_erode", out, || morph(&array("in", r#in)?, &array("mask", mask)?, 2, Least))
}

/// The greatest element of a volume under the positive elements of a 3-D mask.
#[unsafe(no_mangle)]
pub extern "C" fn af_dilate3(out: Out<af_array>, r#in: af_array, mask: af_array) -> af_err {
    produce("af_dilate3", out, || morph(&array("in", r#in)?, &array("mask", mask)?, 3, Greatest))
}

/// The least element of a volume under the positive elements of a 3-D mask.
#[unsafe(no_mangle)]
pub extern "C" fn af_erode3(out: Out<af_array>, r#in: af_array, mask: af_array) -> af_err {
    produce("af_erode3", out, || morph(&array("in", r#in)?, &array("mask", mask)?, 3, Least))
}

/// `af_erode` with a full square.
#[unsafe(no_mangle)]
pub extern "C" fn af_minfilt(
    out: Out<af_array>,
    r#in: af_array,
    wind_length: dim_t,
    wind_width: dim_t,
    edge_pad: Enum<af_border_type>,
) -> af_err {
    produce("af_minfilt", out, || {
        check_zero(edge_pad)?;
        filter(&array("in", r#in)?, wind_length, wind_width, Least)
    })
}

/// `af_dilate` with a full square.
#[unsafe(no_mangle)]
pub extern "C" fn af_maxfilt(
    out: Out<af_array>,
    r#in: af_array,
    wind_length: dim_t,
    wind_width: dim_t,
    edge_pad: Enum<af_border_type>,
) -> af_err {
    produce("af_maxfilt", out, || {
        check_zero(edge_pad)?;
        filter(&array("in", r#in)?, wind_length, wind_width, Greatest)
    })
}
