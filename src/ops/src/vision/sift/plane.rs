//! A layer of the pyramid, on the host.

use ferrofire_core::DType::F32;
use ferrofire_core::{Array, EdgeRule, Result};

use crate::expr::Expr;
use crate::vision::download;

/// A column and a row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pixel {
    pub x: isize,
    pub y: isize,
}

pub struct Plane {
    values: Vec<f32>,
    width: isize,
    height: isize,
}

impl Plane {
    pub fn new(image: &Array) -> Result<Self> {
        Ok(Self { values: download(image)?, width: image.shape()[1] as isize, height: image.shape()[0] as isize })
    }

    pub fn get(&self, x: isize, y: isize) -> f32 {
        self.values[(x * self.height + y) as usize]
    }

    pub fn contains(&self, Pixel { x, y }: Pixel, margin: isize) -> bool {
        (margin..self.width - margin).contains(&x) && (margin..self.height - margin).contains(&y)
    }
}

/// The gradients of a layer: their lengths, and their angles from the right towards the top.
pub struct Gradients([Plane; 2]);

impl Gradients {
    pub fn new(image: &Array) -> Result<Self> {
        let near = |down, right| Expr::from(image.window(image.shape(), &[down, right], EdgeRule::Clamp)).cast(F32);
        let (right, up) = (near(0, 1) - near(0, -1), near(-1, 0) - near(1, 0));
        let both = [(right.square() + up.square()).sqrt().done()?, up.atan2(right).done()?];
        Array::eval_all(&both)?;
        Ok(Self([Plane::new(&both[0])?, Plane::new(&both[1])?]))
    }

    /// Calls `visit` for the pixels of a square that have a gradient, with how far right and down of the centre each
    /// lies, its length under a Gaussian of the deviation `spread`, and its angle.
    pub fn around(&self, centre: Pixel, radius: f32, spread: f32, mut visit: impl FnMut([f32; 2], f32, f32)) {
        let [lengths, angles] = &self.0;
        let reach = (radius as isize).min(lengths.width.max(lengths.height));
        let span = |middle: isize, extent: isize| (middle - reach).max(1)..(middle + reach + 1).min(extent - 1);
        let bell: Vec<_> = (0..=reach).map(|n| (-0.5 * (n as f32 / spread).powi(2)).exp()).collect();
        for x in span(centre.x, lengths.width) {
            for y in span(centre.y, lengths.height) {
                let weight = bell[x.abs_diff(centre.x)] * bell[y.abs_diff(centre.y)];
                visit([(x - centre.x) as f32, (y - centre.y) as f32], lengths.get(x, y) * weight, angles.get(x, y));
            }
        }
    }
}
