//! The gradients of a layer, and the squares of them around keypoints.

use ferrofire_core::DType::F32;
use ferrofire_core::{Array, EdgeRule, Result, Shape};

use crate::data::{coordinate, join, part};
use crate::expr::Expr;
use crate::statistics::most_spread;

/// Their lengths, and their angles from the right towards the top.
pub struct Gradients([Array; 2]);

/// The gradients around some pixels, with a matrix for each.
pub struct Squares {
    /// How far right and down of the centre each lies.
    pub offsets: [Expr; 2],
    /// Under a Gaussian.
    pub lengths: Expr,
    pub angles: Expr,
}

impl Gradients {
    pub fn new(image: &Array) -> Result<Self> {
        let near = |down, right| Expr::from(image.window(image.shape(), &[down, right], EdgeRule::Clamp)).cast(F32);
        let (right, up) = (near(0, 1) - near(0, -1), near(-1, 0) - near(1, 0));
        let both = [(right.square() + up.square()).sqrt().done()?, up.atan2(right).done()?];
        Array::eval_all(&both).map(|()| Self(both))
    }

    /// Joins the columns that `summarize` makes of the squares around `pixels`, a batch at a time.
    ///
    /// It spreads them over `bins`, and is given a function that takes its batch from any column like `pixels`.
    pub fn around(
        &self,
        pixels: &Array,
        [radius, spread]: [f32; 2],
        bins: [usize; 3],
        summarize: impl Fn(Squares, &dyn Fn(&Array) -> Expr) -> Result<Array>,
    ) -> Result<Array> {
        let (device, [height, width, ..]) = (pixels.device(), *self.0[0].shape());
        let reach = (radius as usize).min(height.max(width));
        // The outermost pixels have no gradient. A square that would reach them is moved inside.
        let sides = Shape::new(&[height, width].map(|extent| (2 * reach + 1).min(extent - 2)))?;
        let batch = (most_spread(&self.0[0], bins) / sides.len()).max(1);
        let summaries = (0..pixels.len()).step_by(batch).map(|first| {
            let range = first..pixels.len().min(first + batch);
            let take = |column: &Array| {
                Expr::from(part(column, 0, range.clone())).then(|own| own.reshape(Shape::new(&[1, 1, own.len()])?))
            };
            let centres = [take(pixels) % height, take(pixels) / height];
            let [rows, columns] = [(0, height), (1, width)].map(|(dim, extent)| {
                let starts = (&centres[dim] - reach).clamp(1, extent - 1 - sides[dim]);
                starts.then(Array::copy) + coordinate(device, sides, dim)
            });
            let [down, right] =
                [(&rows, 0), (&columns, 1)].map(|(at, dim)| (at - centres[dim].then(Array::copy)).cast(F32));
            let bell = |offset: &Expr| ((offset / f64::from(spread)).square() * -0.5).exp().then(Array::copy);
            let (is_near, numbers) = (down.abs().le(reach) & right.abs().le(reach), (columns * height + rows).done()?);
            let [lengths, angles] = self.0.each_ref().map(|all| is_near.select(&all.pick(&numbers).into(), 0));
            let lengths = lengths * (bell(&right) * bell(&down));
            summarize(Squares { offsets: [right, down], lengths, angles }, &take)?.copy()
        });
        join(1, &summaries.collect::<Result<Vec<_>>>()?)
    }
}
