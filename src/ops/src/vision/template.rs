//! How unlike a template each part of an image is.

use ferrofire_core::device::{Border, Comparison};
use ferrofire_core::{Array, EdgeRule, Layout, Result, Scalar, Shape, ensure, error};

use super::{Lighting, Measure, working_type};
use crate::data::join;
use crate::expr::{Expr, Formula, floating};
use crate::windows::compared;

/// The most differences in one reduction, whose partial sums take memory.
const DIFFERENCES: usize = 1 << 29;

/// For each pixel, the measure of the patch that has it as its first corner. Zeros lie beyond the image.
pub fn match_template(image: &Array, template: &Array, measure: Measure) -> Result<Array> {
    let (penalty, comparison, lighting): (fn(&Expr) -> Expr, _, _) = match measure {
        Measure::Absolute(lighting) => (Expr::abs, Comparison::AbsoluteDifference, lighting),
        Measure::Squared(lighting) => (Expr::square, Comparison::SquaredDifference, lighting),
        Measure::Hamming => return Err(error!(Argument, "m_type is AF_SHD, which only compares descriptors")),
    };
    let (shape, patch) = (image.shape(), template.shape());
    ensure!(shape.rank() >= 2, Argument, "search_img is {shape}, but must have at least 2 dimensions");
    ensure!(patch.rank() == 2, Argument, "template_img is {patch}, but must have 2 dimensions");
    let (given, other) = (image.dtype(), template.dtype());
    ensure!(given == other, Argument, "search_img is {given} and template_img is {other}, but they must match");
    let dtype = working_type("search_img", image)?;
    let ([pixels, taps], zeros) =
        ([image, template].map(|array| array.expr().cast(dtype).done()), Scalar::from_f64(dtype, 0.0));
    if lighting == Lighting::Fixed
        && let Some(sums) = compared(&pixels?, &taps?, [0; 2], Border::Constant(zeros), comparison)?
    {
        return sums.convert(floating(image.dtype()));
    }

    // A patch lies along dimensions 4 and 5.
    let mean = |pixels: &Expr| pixels.sum(4..6) / patch.len();
    let template = template.expr().cast(dtype).done()?.reshape(Shape::new(&[1, 1, 1, 1, patch[0], patch[1]])?)?.expr();
    let template_mean = mean(&template);
    let padded = shape.with(0, shape[0] + patch[0] - 1)?.with(1, shape[1] + patch[1] - 1)?;
    let padded = Expr::from(image.window(padded, &[], EdgeRule::Zero)).cast(dtype).done()?;

    let width = (DIFFERENCES / patch.len() / (shape.len() / shape[1])).max(1);
    let strip = |first: usize| {
        let patches = Shape::new(&[shape[0], width.min(shape[1] - first), shape[2], shape[3], patch[0], patch[1]])?;
        let patches = Expr::from(padded.rearranged(|&Layout { mut strides, offset, .. }| {
            (strides[4], strides[5]) = (strides[0], strides[1]);
            Layout { shape: patches, strides, offset: offset + first * strides[1] as usize }
        }));
        let difference = match lighting {
            Lighting::Fixed => patches - &template,
            Lighting::Offset => &patches - mean(&patches) - (&template - &template_mean),
            Lighting::Scaled => &patches - mean(&patches) / &template_mean * &template,
        };
        penalty(&difference).sum(4..6).cast(floating(image.dtype())).done()
    };
    join(1, &(0..shape[1]).step_by(width).map(strip).collect::<Result<Vec<_>>>()?)
}
