//! Colour spaces.

use ferrofire_ops::image::colour::{self, Luma, Space};

use crate::af::defines::{af_array, af_cspace_t, af_err, af_ycc_std};
use crate::arg::{Enum, Out, array, meanings};
use crate::call::produce;

meanings! {
    af_cspace_t as Space, else Argument;
    AF_GRAY => Space::Gray, AF_RGB => Space::Rgb, AF_HSV => Space::Hsv, AF_YCbCr => Space::YCbCr,
}

meanings! {
    af_ycc_std as Luma, else Argument;
    AF_YCC_601 => colour::BT_601, AF_YCC_709 => colour::BT_709, AF_YCC_2020 => colour::BT_2020,
}

/// The weighted sum of three channels, in f32 or f64. The channels lie along dimension 2, here and in the other
/// conversions.
#[unsafe(no_mangle)]
pub extern "C" fn af_rgb2gray(out: Out<af_array>, r#in: af_array, red: f32, green: f32, blue: f32) -> af_err {
    produce("af_rgb2gray", out, || colour::rgb_to_gray(&array("in", r#in)?, [red, green, blue].map(f64::from)))
}

/// Three channels, each the image times its factor. Integers become f32 unless every factor is 1. The channels are red,
/// green and blue, along dimension 2.
#[unsafe(no_mangle)]
pub extern "C" fn af_gray2rgb(out: Out<af_array>, r#in: af_array, red: f32, green: f32, blue: f32) -> af_err {
    produce("af_gray2rgb", out, || colour::gray_to_rgb(&array("in", r#in)?, [red, green, blue].map(f64::from)))
}

/// Hue in turns, saturation and value.
#[unsafe(no_mangle)]
pub extern "C" fn af_rgb2hsv(out: Out<af_array>, r#in: af_array) -> af_err {
    produce("af_rgb2hsv", out, || colour::rgb_to_hsv(&array("in", r#in)?))
}

/// The inverse of `af_rgb2hsv`.
#[unsafe(no_mangle)]
pub extern "C" fn af_hsv2rgb(out: Out<af_array>, r#in: af_array) -> af_err {
    produce("af_hsv2rgb", out, || colour::hsv_to_rgb(&array("in", r#in)?))
}

/// From channels between 0 and 1, luma from 16 to 235 and chroma from 16 to 240.
#[unsafe(no_mangle)]
pub extern "C" fn af_rgb2ycbcr(out: Out<af_array>, r#in: af_array, standard: Enum<af_ycc_std>) -> af_err {
    produce("af_rgb2ycbcr", out, || colour::rgb_to_ycbcr(&array("in", r#in)?, standard.get("standard")?))
}

/// The inverse of `af_rgb2ycbcr`.
#[unsafe(no_mangle)]
pub extern "C" fn af_ycbcr2rgb(out: Out<af_array>, r#in: af_array, standard: Enum<af_ycc_std>) -> af_err {
    produce("af_ycbcr2rgb", out, || colour::ycbcr_to_rgb(&array("in", r#in)?, standard.get("standard")?))
}

/// Converts between RGB and another space. Gray follows BT.709, and YCbCr BT.601.
#[unsafe(no_mangle)]
pub extern "C" fn af_color_space(
    out: Out<af_array>,
    image: af_array,
    to: Enum<af_cspace_t>,
    from: Enum<af_cspace_t>,
) -> af_err {
    produce("af_color_space", out, || colour::convert(&array("image", image)?, from.get("from")?, to.get("to")?))
}
