//! Harris and Stephens's detector (1988): around a corner, the gradient points more than one way.

use ferrofire_core::{Array, ErrorKind, Result, Scalar, Shape, ensure};

use super::blur::{bell, blur};
use super::points::Interior;
use super::{Features, check_float, check_gray};
use crate::expr::{Expr, Formula};
use crate::image::edges::gradient;

/// With a smaller sigma, the window is flat.
const LEAST_SIGMA: f32 = 0.5;
/// With no `max_corners`, the most corners as a share of the pixels.
const RATIO: f32 = 0.2;

pub struct Harris {
    /// If 0, `min_response` chooses instead.
    pub max_corners: u32,
    pub min_response: f32,
    pub sigma: f32,
    /// The side of the window. If 0, it follows from `sigma`.
    pub block_size: u32,
    /// How much an edge counts against a corner.
    pub k: f32,
}

impl Harris {
    /// The corners: the strongest first if there are more than `max_corners`, else column by column.
    pub fn detect(&self, image: &Array) -> Result<Features> {
        self.check(image)?;
        let side = if self.block_size > 0 { self.block_size as usize } else { ((6.0 * self.sigma) as usize - 1) | 1 };
        let inside = Interior::new(image, side / 2 + 2, side / 2 + 2);
        if inside.is_empty() {
            return Features::zeros(image.device(), 0);
        }
        let weights = match self.sigma >= LEAST_SIGMA {
            true => bell(image, side, self.sigma.into())?,
            false => {
                Array::full(image.device(), Scalar::from_f64(image.dtype(), 1.0 / side as f64), Shape::new(&[side])?)
            }
        };
        let [dy, dx] = gradient(image)?.map(|slope| slope.expr());
        let responses =
            response(&dx, &dy, self.k, |products| products.then(|products| blur(products, &weights))).done()?;

        let least = if self.max_corners > 0 { 0.0 } else { f64::from(self.min_response) };
        let corners = inside.find(inside.is_peak(&responses) & inside.read(&responses, 0, 0).ge(least))?;
        let corners = match self.max_corners as usize {
            0 => corners.take((image.len() as f32 * RATIO) as usize)?,
            most if corners.len() > most => corners.sorted_by(&corners.read(&responses)?, true)?.take(most)?,
            _ => corners,
        };
        Features::corners(&corners.columns, &corners.rows, &corners.read(&responses)?)
    }

    fn check(&self, image: &Array) -> Result<()> {
        let &Self { max_corners, min_response, sigma, block_size, k } = self;
        check_gray(image, ErrorKind::Size)?;
        ensure!(
            max_corners > 0 || min_response > 0.0,
            Argument,
            "max_corners is 0 and min_response is {min_response}, but one must be positive"
        );
        ensure!(k >= 0.01, Argument, "k_thr is {k}, but must be at least 0.01");
        ensure!(
            block_size > 2 || (LEAST_SIGMA..=5.0).contains(&sigma),
            Argument,
            "sigma is {sigma}, but must be from 0.5 to 5 when block_size is {block_size}"
        );
        ensure!(block_size <= 32, Argument, "block_size is {block_size}, but must be at most 32");
        check_float(image)
    }
}

/// The measure of a corner, from slopes whose products `pool` adds up over a window.
pub(super) fn response(dx: &Expr, dy: &Expr, k: f32, pool: impl Fn(Expr) -> Expr) -> Expr {
    let [xx, xy, yy] = [dx.square(), dx * dy, dy.square()].map(pool);
    &xx * &yy - xy.square() - (xx + yy).square() * f64::from(k)
}
