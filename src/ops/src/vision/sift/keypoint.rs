//! Where exactly an extreme lies, whether it is worth keeping, and which ways it faces.
//!
//! A pixel is known by its number in its layer.

use std::f64::consts::{PI, TAU};

use ferrofire_core::DType::{self, F32};
use ferrofire_core::{Array, EdgeRule, ReduceOp, Result, Scalar, Shape, UnaryOp};

use super::gradients::Gradients;
use super::{MARGIN, Sift};
use crate::data::{coordinate, join, part};
use crate::expr::{Expr, Formula, Operand};
use crate::index::nonzero;
use crate::sort::set::unique;
use crate::statistics::spread;
use crate::vision::points::Points;

/// The pixels that an extreme may visit before it is given up.
const MOVES: usize = 5;
/// Stands for the pixel of one that is.
const LOST: i32 = -1;
const DIRECTIONS: usize = 36;
/// A direction counts if it has this share of the strongest one's votes.
const PEAK_SHARE: f64 = 0.8;

/// Follows a quadratic fit from each extreme to its own, and keeps those that are not faint and lie along no edge.
///
/// Two can lead to one pixel, which is given once.
pub fn settle(extremes: &Points, difference: &Array, sift: &Sift) -> Result<Array> {
    let ([height, width, ..], index) = (*difference.shape(), DType::index_for(difference.len()));
    let mut pixels = (extremes.columns.expr().cast(index) * height + extremes.rows.expr().cast(index)).done()?;
    for _ in 1..MOVES {
        let fit = Quadratic::at(&pixels, difference, sift.intensity_scale);
        let (step, places) = (fit.step(), fit.pixel.clone());
        let [(x, is_across), (y, is_down)] = [(0, width), (1, height)].map(|(n, extent)| {
            let moved = &places[n] + step[n].unary(UnaryOp::Round).cast(index).clamp(-(extent as i64), extent);
            (moved.clone(), moved.ge(MARGIN) & moved.lt(extent - MARGIN))
        });
        let moved = (is_across & is_down).select(&(x * height + y), LOST);
        pixels = (fit.is_settled() | pixels.expr().eq(LOST)).select(&pixels.expr(), moved).done()?.copy()?;
    }
    let fit = Quadratic::at(&pixels, difference, sift.intensity_scale);
    let is_clear = fit.contrast().ge(f64::from(sift.contrast_thr / sift.n_layers as f32));
    let kept = (fit.is_settled() & is_clear & fit.is_round(sift.edge_thr)).select(&pixels.expr(), LOST).done()?;
    let lost = Array::full(kept.device(), Scalar::from_integer(index, LOST.into()), Shape::SCALAR);
    let all = unique(&join(0, &[lost, kept])?, false)?;
    part(&all, 0, 1..all.len())
}

/// Each pixel once for each of the commonest directions of the gradients around it, and those directions, if there are any.
///
/// As in ArrayFire, they start from the left.
pub fn orient(pixels: &Array, gradients: &Gradients, sigma: f32) -> Result<Option<[Array; 2]>> {
    let (deviation, bins) = (1.5 * sigma, [DIRECTIONS, 1, 1]);
    let mut votes = gradients.around(pixels, [(3.0 * deviation).round(), deviation], bins, |squares, _| {
        let nearest = ((squares.angles + PI) * DIRECTIONS / TAU + 0.5).unary(UnaryOp::Floor);
        let zero = 0.beside(&nearest);
        let votes = spread(squares.lengths, [nearest, zero.clone(), zero], bins)?;
        votes.reshape(Shape::new(&[DIRECTIONS, votes.shape()[3]])?)
    })?;
    let three = |votes: &Array| [-1, 0, 1].map(|n| Expr::from(votes.window(votes.shape(), &[n], EdgeRule::Wrap)));
    for _ in 0..2 {
        let [before, own, after] = three(&votes);
        votes = (before * 0.25 + own * 0.5 + after * 0.25).done()?.copy()?;
    }
    let [before, own, after] = three(&votes);
    let is_strong = own.ge(own.reduce(ReduceOp::Max, 0..1) * PEAK_SHARE);
    let peaks = nonzero(&(own.gt(&before) & own.gt(&after) & is_strong).done()?)?;
    if peaks.is_empty() {
        return Ok(None);
    }
    let peaks = peaks.convert(DType::index_for(votes.len()))?;
    let angles = (coordinate(votes.device(), votes.shape(), 0).cast(F32)
        + (&before - &after) * 0.5 / (before - own * 2.0 + after))
        * TAU
        / DIRECTIONS;
    let angles = angles.lt(0).select(&(&angles + TAU), &angles).done()?;
    let both = [pixels.pick(&(peaks.expr() / DIRECTIONS).done()?)?, angles.pick(&peaks)?];
    Array::eval_all(&both).map(|()| Some(both))
}

/// A value with its first and second derivatives.
pub struct Quadratic {
    /// Its x and y.
    pixel: [Expr; 2],
    value: Expr,
    x: Expr,
    y: Expr,
    xx: Expr,
    xy: Expr,
    yy: Expr,
}

impl Quadratic {
    pub fn at(pixels: &Array, layer: &Array, scale: f32) -> Self {
        let height = layer.shape()[0] as isize;
        let around = [-1, 0, 1].map(|right| {
            let read = |down| (pixels.expr() + (right * height + down)).then(|numbers| layer.pick(numbers));
            [-1, 0, 1].map(|down| read(down).cast(F32) * f64::from(scale))
        });
        let near = |right: isize, down: isize| &around[(right + 1) as usize][(down + 1) as usize];
        Self {
            pixel: [pixels.expr() / height, pixels.expr() % height],
            value: near(0, 0).clone(),
            x: (near(1, 0) - near(-1, 0)) * 0.5,
            y: (near(0, 1) - near(0, -1)) * 0.5,
            xx: near(1, 0) + near(-1, 0) - near(0, 0) * 2.0,
            xy: (near(1, 1) - near(-1, 1) - near(1, -1) + near(-1, -1)) * 0.25,
            yy: near(0, 1) + near(0, -1) - near(0, 0) * 2.0,
        }
    }

    /// The x and y of its extreme.
    pub fn place(&self) -> [Expr; 2] {
        let step = self.step();
        [0, 1].map(|n| self.pixel[n].cast(F32) + &step[n])
    }

    pub fn contrast(&self) -> Expr {
        let [right, down] = self.step();
        (&self.value + (&self.x * right + &self.y * down) * 0.5).abs()
    }

    /// Towards the extreme. ArrayFire's keypoints take Newton's step in y, that of the row alone in x, and none in
    /// scale.
    fn step(&self) -> [Expr; 2] {
        let shear = &self.xy / &self.xx;
        [-&self.x / &self.xx, -(&self.y - &shear * &self.x) / (&self.yy - shear * &self.xy)]
    }

    fn is_settled(&self) -> Expr {
        let [right, down] = self.step();
        right.abs().le(0.5) & down.abs().le(0.5)
    }

    /// Whether the two curvatures have one sign, and a ratio below `most`.
    fn is_round(&self, most: f32) -> Expr {
        let (trace, determinant) = (&self.xx + &self.yy, &self.xx * &self.yy - self.xy.square());
        let bound = &determinant * f64::from((most + 1.0).powi(2)) + f64::from(f32::EPSILON);
        determinant.gt(0) & (trace.square() * f64::from(most)).lt(bound)
    }
}
