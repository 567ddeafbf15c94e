//! Smith and Brady's SUSAN (1997): little of the disc around a corner resembles its centre.

use ferrofire_core::DType::F32;
use ferrofire_core::{Array, ErrorKind, Result, UnaryOp, ensure};

use super::points::Interior;
use super::{Features, check_gray, check_positive, check_ratio, working_type};
use crate::expr::Formula;

pub struct Susan {
    pub radius: u32,
    /// The difference at which two pixels cease to be alike.
    pub difference: f32,
    /// A corner has fewer pixels like it.
    pub area: f32,
    /// The most corners, as a share of the pixels.
    pub ratio: f32,
    pub edge: u32,
}

impl Susan {
    /// The corners, column by column. As in ArrayFire, and unlike the other detectors, x is the row.
    pub fn detect(&self, image: &Array) -> Result<Features> {
        let (radius, edge) = (self.radius, self.edge);
        check_gray(image, ErrorKind::Argument)?;
        ensure!(
            radius < 10 && radius <= edge,
            Argument,
            "radius is {radius}, but must be below 10 and at most edge ({edge})"
        );
        check_positive("diff_thr", self.difference)?;
        check_positive("geom_thr", self.area)?;
        check_ratio(self.ratio)?;

        let pixels = image.expr().cast(working_type("in", image)?).done()?;
        let measured = Interior::new(image, edge as usize, edge as usize);
        let (centre, reach) = (measured.read(&pixels, 0, 0), radius as isize);
        let mut alike = centre.then(|centre| Ok(Array::zeros(centre.device(), F32, centre.shape())));
        for down in -reach..=reach {
            for right in (-reach..=reach).filter(|right| down * down + right * right < reach * reach) {
                let square = ((measured.read(&pixels, down, right) - &centre) / f64::from(self.difference)).square();
                alike = alike + (-(square.square() * &square).cast(F32)).exp();
            }
        }
        let responses = (f64::from(self.area) - alike).max(0);
        // ArrayFire keeps them in the image's type.
        let responses = if image.dtype().is_float() { responses } else { responses.unary(UnaryOp::Floor) }.done()?;

        let inside = Interior::new(&responses, 1, 1);
        let corners = inside.find(inside.is_peak(&responses))?.take((image.len() as f32 * self.ratio) as usize)?;
        let [x, y] = [&corners.rows, &corners.columns].map(|coordinates| (coordinates.expr() + edge as usize).done());
        Features::corners(&x?, &y?, &corners.read(&responses)?)
    }
}
