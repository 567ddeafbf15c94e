//! Lowe's SIFT (2004): the extremes of differences of Gaussians, described by the gradients around them.

mod descriptor;
mod gradients;
mod keypoint;

pub use descriptor::Descriptor;
use ferrofire_core::BinaryOp::{Max, Min};
use ferrofire_core::DType::F32;
use ferrofire_core::{Array, ErrorKind, Result, Scalar, Shape, ensure};
use gradients::Gradients;
use keypoint::Quadratic;

use super::blur::{bell, blur};
use super::points::{Interior, Points};
use super::{Features, check_float, check_gray, check_positive};
use crate::data::join;
use crate::expr::{Expr, Formula};
use crate::image::warp::resize;
use crate::interpolation::Method;

/// No keypoint lies nearer to the edge of a layer.
const MARGIN: usize = 5;
/// The blur that a camera is taken to have left.
const CAMERA_SIGMA: f32 = 0.5;
const LONGEST_FILTER: usize = 31;
const MAX_LAYERS: u32 = 1024;

pub struct Sift {
    /// Those of each octave that are searched.
    pub n_layers: u32,
    /// A keypoint's least contrast, times `n_layers`.
    pub contrast_thr: f32,
    /// The greatest ratio of a keypoint's two curvatures.
    pub edge_thr: f32,
    /// The blur of the first layer.
    pub init_sigma: f32,
    /// Whether the first octave is twice as large as the image.
    pub double_input: bool,
    /// What brings the pixels to the range from 0 to 1.
    pub intensity_scale: f32,
    /// The most extremes in an octave, as a share of its pixels.
    pub feature_ratio: f32,
}

/// What the layers have given so far.
struct Collector {
    descriptor: Descriptor,
    /// The five columns of [`Features`], and the descriptors.
    parts: [Vec<Array>; 6],
}

impl Sift {
    /// The features, finest first, and a column for each.
    pub fn extract(&self, image: &Array, descriptor: Descriptor) -> Result<(Features, Array)> {
        self.check(image)?;
        let zoom = if self.double_input { 2.0 } else { 1.0 };
        let base = if self.double_input { zoomed(image, |side| side * 2)? } else { image.clone() };
        let mut base = smoothed(&base, (self.init_sigma.powi(2) - (CAMERA_SIGMA * zoom).powi(2)).sqrt().max(0.1))?;
        let mut found = Collector { descriptor, parts: Default::default() };
        let mut pixel_size = 1.0 / zoom;
        while base.shape()[0].min(base.shape()[1]) > 2 * MARGIN {
            base = self.search_octave(base, pixel_size, &mut found)?;
            pixel_size *= 2.0;
        }
        if found.parts[0].is_empty() {
            let none = Array::zeros(image.device(), F32, Shape::new(&[descriptor.len(), 0])?);
            return Ok((Features::zeros(image.device(), 0)?, none));
        }
        let [columns @ .., descriptors] = found.parts;
        let [x, y, score, orientation, size] = columns.map(|parts| join(0, &parts)?.copy());
        Ok((Features([x?, y?, score?, orientation?, size?]), join(1, &descriptors)?.copy()?))
    }

    fn check(&self, image: &Array) -> Result<()> {
        let &Self { n_layers: layers, edge_thr: elongation, init_sigma: sigma, .. } = self;
        check_gray(image, ErrorKind::Argument)?;
        ensure!(
            (1..=MAX_LAYERS).contains(&layers),
            Argument,
            "n_layers is {layers}, but must be from 1 to {MAX_LAYERS}"
        );
        check_positive("contrast_thr", self.contrast_thr)?;
        ensure!(elongation >= 1.0, Argument, "edge_thr is {elongation}, but must be at least 1");
        ensure!(
            sigma > CAMERA_SIGMA && sigma.is_finite(),
            Argument,
            "init_sigma is {sigma}, but must be finite and above 0.5"
        );
        check_positive("intensity_scale", self.intensity_scale)?;
        check_positive("feature_ratio", self.feature_ratio)?;
        check_float(image)
    }

    /// The blur of a layer, in the pixels of its octave.
    fn sigma_of(&self, layer: u32) -> f32 {
        self.init_sigma * (layer as f32 / self.n_layers as f32).exp2()
    }

    /// Returns the first layer of the next octave. Only a few layers exist at a time.
    fn search_octave(&self, base: Array, pixel_size: f32, found: &mut Collector) -> Result<Array> {
        // The layer after `layer`, and how the two differ.
        let step = |image: &Array, layer: u32| -> Result<_> {
            let next = smoothed(image, (self.sigma_of(layer + 1).powi(2) - self.sigma_of(layer).powi(2)).sqrt())?;
            Ok(((next.expr() - image).done()?.copy()?, next))
        };
        let mut room = (base.len() as f32 * self.feature_ratio).ceil() as usize;
        let (mut finer, mut image) = step(&base, 0)?;
        let (mut difference, mut next) = step(&image, 1)?;
        for layer in 1..=self.n_layers {
            let (coarser, after_next) = step(&next, layer + 1)?;
            let extremes = self.extremes([&finer, &difference, &coarser])?.take(room)?;
            room -= extremes.len();
            if !extremes.is_empty() {
                self.describe(&extremes, [&image, &difference], self.sigma_of(layer), pixel_size, found)?;
            }
            if layer < self.n_layers {
                (finer, difference, image, next) = (difference, coarser, next, after_next);
            }
        }
        zoomed(&image, |side| side / 2)
    }

    /// The pixels of the middle difference that lie further from zero than all 26 around them.
    ///
    /// Differences are coarsely rounded, so neighbours can tie. The earlier then counts, where otherwise neither would.
    fn extremes(&self, [finer, middle, coarser]: [&Array; 3]) -> Result<Points> {
        let inside = Interior::new(middle, MARGIN, MARGIN);
        let mut rivals: Vec<_> = inside.neighbours(middle).collect();
        let later = rivals.split_off(4);
        for layer in [finer, coarser] {
            rivals.extend(inside.neighbours(layer).chain([inside.read(layer, 0, 0)]));
        }
        let (centre, least) = (inside.read(middle, 0, 0), f64::from(0.5 * self.contrast_thr / self.n_layers as f32));
        let fold =
            |pixels: &[Expr], op| pixels[1..].iter().fold(pixels[0].clone(), |kept, pixel| kept.binary(op, pixel));
        let is_highest = centre.gt(fold(&rivals, Max).max(least)) & centre.ge(fold(&later, Max));
        let is_lowest = centre.lt(fold(&rivals, Min).min(-least)) & centre.le(fold(&later, Min));
        inside.find(is_highest | is_lowest)
    }

    /// Adds a feature for each orientation of each extreme that is worth keeping.
    fn describe(
        &self,
        extremes: &Points,
        [image, difference]: [&Array; 2],
        sigma: f32,
        pixel_size: f32,
        found: &mut Collector,
    ) -> Result<()> {
        let pixels = keypoint::settle(extremes, difference, self)?;
        if pixels.is_empty() {
            return Ok(());
        }
        let gradients = Gradients::new(image)?;
        let Some([pixels, angles]) = keypoint::orient(&pixels, &gradients, sigma)? else { return Ok(()) };
        let fit = Quadratic::at(&pixels, difference, self.intensity_scale);
        let [x, y] = fit.place().map(|coordinate| (coordinate * f64::from(pixel_size)).done());
        let orientation = (360.0 - angles.expr() * 1f64.to_degrees()).done()?;
        let size =
            Array::full(image.device(), Scalar::from_f64(F32, (2.0 * sigma * pixel_size).into()), pixels.shape());
        let descriptors = found.descriptor.compute(&gradients, [&pixels, &angles], sigma)?;
        let own = [x?, y?, fit.contrast().done()?, orientation, size, descriptors];
        Array::eval_all(&own)?;
        found.parts.iter_mut().zip(own).for_each(|(parts, part)| parts.push(part));
        Ok(())
    }
}

fn smoothed(image: &Array, sigma: f32) -> Result<Array> {
    let len = ((6.0 * sigma + 1.0).round() as usize | 1).min(LONGEST_FILTER);
    blur(image, &bell(image, len, sigma.into())?)
}

fn zoomed(image: &Array, side: impl Fn(i64) -> i64) -> Result<Array> {
    resize(image, [0, 1].map(|dim| side(image.shape()[dim] as i64)), Method::Linear)
}
