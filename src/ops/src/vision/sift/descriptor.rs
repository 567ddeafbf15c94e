//! Histograms of the gradients in the cells around a keypoint.

use std::f64::consts::TAU;

use ferrofire_core::{Array, Result, Shape, UnaryOp};

use super::gradients::{Gradients, Squares};
use crate::data::{join, part};
use crate::expr::{Expr, Formula, Operand};
use crate::statistics::spread;

/// The cells along each side of SIFT's grid.
const SIDE: usize = 4;
/// GLOH's inner disc and two rings end at these radii, and each ring has so many cells.
const RADII: [f64; 3] = [6.0, 11.0, 15.0];
const SECTORS: usize = 8;
/// No bin counts for more, so that a few strong gradients do not decide a match.
const MOST: f64 = 0.2;

/// How the cells are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Descriptor {
    /// SIFT's.
    Grid,
    /// Mikolajczyk and Schmid's GLOH (2005), without its reduction to principal components.
    Polar,
}

impl Descriptor {
    pub(super) fn len(self) -> usize {
        self.bins()[0] * if self == Self::Grid { SIDE * SIDE } else { 1 + 2 * SECTORS }
    }

    /// The directions; then the columns and rows, or the sectors and rings, with a spare one for what lies outside.
    fn bins(self) -> [usize; 3] {
        if self == Self::Grid { [8, SIDE + 1, SIDE + 1] } else { [16, SECTORS, RADII.len() + 1] }
    }

    /// A column of whole numbers up to 255 for each pixel, which faces its angle in a layer of blur `sigma`.
    pub(super) fn compute(self, gradients: &Gradients, [pixels, facing]: [&Array; 2], sigma: f32) -> Result<Array> {
        let cell_side = 3.0 * sigma;
        // The grid fits at any angle, with the half cell around it that also contributes.
        let radius = (cell_side * std::f32::consts::SQRT_2 * (SIDE + 1) as f32 / 2.0).round();
        let deviation = if self == Self::Grid { cell_side * SIDE as f32 / 2.0 } else { f32::INFINITY };
        let unit = if self == Self::Grid { f64::from(cell_side) } else { f64::from(radius) / RADII[2] };
        let turns = [(facing.expr().sin() / unit).done()?, (facing.expr().cos() / unit).done()?];
        Array::eval_all(&turns)?;
        let bins = gradients.around(pixels, [radius, deviation], self.bins(), |squares, take| {
            let (Squares { offsets: [right, down], lengths, angles }, [sin, cos]) =
                (squares, turns.each_ref().map(take));
            let place = [&right * &cos - &down * &sin, right * sin + down * cos];
            let direction = (angles - take(facing)) * (self.bins()[0] as f64 / TAU);
            let cells = if self == Self::Grid { in_grid } else { in_rings }(lengths, direction, place)?;
            cells.reshape(Shape::new(&[self.len(), cells.len() / self.len()])?)
        })?;
        (normalized(normalized(bins.expr()).min(MOST)) * 512.0).min(255.0).unary(UnaryOp::Round).done()
    }
}

/// The place is in cells from the centre.
fn in_grid(lengths: Expr, direction: Expr, place: [Expr; 2]) -> Result<Array> {
    let is_inside = place[0].abs().max(place[1].abs()).lt((SIDE + 1) as f64 / 2.0);
    let [x, y] = place.map(|at| at + (SIDE - 1) as f64 / 2.0);
    let all = spread(is_inside.select(&lengths, 0), [direction, x, y], Descriptor::Grid.bins())?;
    part(&part(&all, 1, 0..SIDE)?, 2, 0..SIDE)
}

fn in_rings(lengths: Expr, direction: Expr, [x, y]: [Expr; 2]) -> Result<Array> {
    let (distance, sector) = ((x.square() + y.square()).sqrt(), y.atan2(x) * (SECTORS as f64 / TAU));
    let by_ring = |[disc, inner, outer]: [f64; 3]| {
        distance.ge(RADII[0]).select(&distance.lt(RADII[1]).select(&inner.beside(&distance), outer), disc)
    };
    let (ring, start) = (by_ring([0.0, 1.0, 2.0]), by_ring([0.0, RADII[0], RADII[1]]));
    // ArrayFire's shares: the nearer neighbour gets the depth, on whichever side it is.
    let depth = (&distance - &start) / (by_ring(RADII) - start);
    let ring = ring + depth.gt(0.5).select(&depth, -&depth);
    let weights = distance.lt(RADII[2]).select(&(lengths * (&distance * (-2.0 / RADII[2])).exp()), 0);
    let all = spread(weights, [direction, sector, ring], Descriptor::Polar.bins())?;
    join(1, &[part(&all, 2, 0..1)?.expr().sum(1..2).done()?, part(&all, 2, 1..2)?, part(&all, 2, 2..3)?])
}

/// Each column at length 1.
fn normalized(bins: Expr) -> Expr {
    &bins * (1.0 / bins.square().sum(0..1).sqrt())
}
