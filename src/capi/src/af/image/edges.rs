//! Derivatives and edges.

use std::ffi::c_uint;

use ferrofire_ops::image::edges::{self, Threshold};

use crate::af::defines::{af_array, af_canny_threshold, af_err};
use crate::arg::{Enum, Flag, Out, array, meanings};
use crate::call::{produce, produce_all};

meanings! {
    af_canny_threshold as Threshold, else Argument;
    AF_CANNY_THRESHOLD_MANUAL => Threshold::Manual, AF_CANNY_THRESHOLD_AUTO_OTSU => Threshold::Otsu,
}

/// Central differences down the columns (`dx`) and along the rows (`dy`); one-sided at the edges.
#[unsafe(no_mangle)]
pub extern "C" fn af_gradient(dx: Out<af_array>, dy: Out<af_array>, r#in: af_array) -> af_err {
    produce_all("af_gradient", [("dx", dx), ("dy", dy)], || edges::gradient(&array("in", r#in)?))
}

/// Sobel's derivatives down the columns (`dx`) and along the rows (`dy`), in s32 for integers. `ker_size` must be 3.
#[unsafe(no_mangle)]
pub extern "C" fn af_sobel_operator(dx: Out<af_array>, dy: Out<af_array>, img: af_array, ker_size: c_uint) -> af_err {
    produce_all("af_sobel_operator", [("dx", dx), ("dy", dy)], || edges::sobel(&array("img", img)?, ker_size))
}

/// Canny's edges, as b8. `sobel_window` must be 3, and `is_fast` adds the two derivatives' magnitudes.
///
/// Manual thresholds are ratios of the strongest edge. With Otsu's, the low one is a ratio of the high. The image's
/// border is no edge. Otsu's method takes 256 bins where bins one wide would be under 32.
#[unsafe(no_mangle)]
pub extern "C" fn af_canny(
    out: Out<af_array>,
    r#in: af_array,
    threshold_type: Enum<af_canny_threshold>,
    low_threshold_ratio: f32,
    high_threshold_ratio: f32,
    sobel_window: c_uint,
    is_fast: Flag,
) -> af_err {
    produce("af_canny", out, || {
        let (threshold, ratios) = (threshold_type.get("threshold_type")?, [low_threshold_ratio, high_threshold_ratio]);
        edges::canny(&array("in", r#in)?, threshold, ratios, sobel_window, is_fast.get())
    })
}
