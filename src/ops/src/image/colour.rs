//! Colour spaces. Channels lie along the third dimension.

use ferrofire_core::DType::*;
use ferrofire_core::{Array, Result, Shape, UnaryOp, ensure, error};

use super::{SHADES, check_type, mixed};
use crate::data::{coordinate, join, part};
use crate::expr::{Expr, Formula};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Gray,
    Rgb,
    Hsv,
    YCbCr,
}

/// The shares of red, green and blue in the brightness.
pub type Luma = [f64; 3];

pub const BT_601: Luma = [0.299, 0.587, 0.114];
pub const BT_709: Luma = [0.2126, 0.7152, 0.0722];
pub const BT_2020: Luma = [0.2627, 0.678, 0.0593];

/// Studio swing: black, the span from there to white, neutral chroma, and the span from there to a pure colour.
const BLACK: f64 = 16.0;
const LUMA_SPAN: f64 = 219.0;
const NEUTRAL: f64 = 128.0;
const CHROMA_SPAN: f64 = 112.0;

/// Between RGB and any other space.
pub fn convert(image: &Array, from: Space, to: Space) -> Result<Array> {
    match (from, to) {
        _ if from == to => Ok(image.clone()),
        (Space::Rgb, Space::Gray) => rgb_to_gray(image, BT_709),
        (Space::Gray, Space::Rgb) => gray_to_rgb(image, [1.0; 3]),
        (Space::Rgb, Space::Hsv) => rgb_to_hsv(image),
        (Space::Hsv, Space::Rgb) => hsv_to_rgb(image),
        (Space::Rgb, Space::YCbCr) => rgb_to_ycbcr(image, BT_601),
        (Space::YCbCr, Space::Rgb) => ycbcr_to_rgb(image, BT_601),
        _ => Err(error!(NotSupported, "from is {from:?} and to is {to:?}, but one of them must be RGB")),
    }
}

pub fn rgb_to_gray(image: &Array, luma: Luma) -> Result<Array> {
    unless_empty(image, || {
        ensure!(image.shape()[2] == 3, Argument, "in is {}, but must have 3 channels", image.shape());
        check_type(image, &SHADES)?;
        brightness(&[0, 1, 2].map(|n| channel(image, n).cast(mixed(image.dtype()))), luma).done()
    })
}

/// Factors of one keep the type.
pub fn gray_to_rgb(image: &Array, factors: [f64; 3]) -> Result<Array> {
    unless_empty(image, || {
        ensure!(image.shape()[2] == 1, Argument, "in is {}, but must have 1 channel", image.shape());
        check_type(image, &SHADES)?;
        if factors == [1.0; 3] {
            return image.broadcast_to(image.shape().with(2, 3)?);
        }
        merge(factors.map(|factor| image.expr().cast(mixed(image.dtype())) * factor))
    })
}

/// The hue is in turns.
pub fn rgb_to_hsv(image: &Array) -> Result<Array> {
    unless_empty(image, || {
        let [red, green, blue] = split(image)?;
        let value = red.max(&green).max(&blue);
        let chroma = &value - red.min(&green).min(&blue);
        let sixths = |primary: i32, towards: Expr| towards / &chroma + primary;
        let reddish = sixths(0, &green - &blue);
        let hue = reddish.lt(0).select(&(&reddish + 6), &reddish);
        let hue = value.eq(&green).select(&sixths(2, &blue - &red), hue);
        let hue = value.eq(&blue).select(&sixths(4, &red - &green), hue);
        merge([chroma.ne(0).select(&(hue / 6), 0), value.ne(0).select(&(&chroma / &value), 0), value])
    })
}

pub fn hsv_to_rgb(image: &Array) -> Result<Array> {
    unless_empty(image, || {
        let [hue, saturation, value] = split(image)?;
        // Each primary is full within a sixth of a turn from its own hue, and fades out over the next sixth.
        let turns = hue - coordinate(image.device(), Shape::new(&[1, 1, 3])?, 2).cast(image.dtype()) / 3;
        let faded = ((&turns - turns.unary(UnaryOp::Round)).abs() * 6 - 1).clamp(0, 1);
        (value * (1.0 - saturation * faded)).done()
    })
}

/// From 0 to 1, into studio swing.
pub fn rgb_to_ycbcr(image: &Array, luma: Luma) -> Result<Array> {
    let rgb = split(image)?;
    let y = || brightness(&rgb, luma);
    let chroma = |n: usize| (&rgb[n] - y()) * (CHROMA_SPAN / (1.0 - luma[n])) + NEUTRAL;
    merge([y() * LUMA_SPAN + BLACK, chroma(2), chroma(0)])
}

pub fn ycbcr_to_rgb(image: &Array, luma: Luma) -> Result<Array> {
    let [y, cb, cr] = split(image)?;
    let excess = |chroma: &Expr, n: usize| (chroma - NEUTRAL) * ((1.0 - luma[n]) / CHROMA_SPAN);
    let green = excess(&cr, 0) * (-luma[0] / luma[1]) - excess(&cb, 2) * (luma[2] / luma[1]);
    merge([excess(&cr, 0), green, excess(&cb, 2)].map(|excess| (&y - BLACK) * LUMA_SPAN.recip() + excess))
}

fn unless_empty(image: &Array, convert: impl FnOnce() -> Result<Array>) -> Result<Array> {
    if image.is_empty() { Ok(Array::zeros(image.device(), image.dtype(), Shape::EMPTY)) } else { convert() }
}

fn brightness([red, green, blue]: &[Expr; 3], luma: Luma) -> Expr {
    red * luma[0] + green * luma[1] + blue * luma[2]
}

fn channel(image: &Array, n: usize) -> Expr {
    part(image, 2, n..n + 1).into()
}

/// Any further channel, such as alpha, is left out.
fn split(image: &Array) -> Result<[Expr; 3]> {
    ensure!(image.shape()[2] >= 3 && !image.is_empty(), Argument, "in is {}, but must have 3 channels", image.shape());
    check_type(image, &[F32, F64])?;
    Ok([0, 1, 2].map(|n| channel(image, n)))
}

fn merge([a, b, c]: [Expr; 3]) -> Result<Array> {
    join(2, &[a.done()?, b.done()?, c.done()?])
}
