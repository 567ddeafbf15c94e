//! Histograms in three dimensions, in which each weight is shared by the eight bins around it.

use ferrofire_core::DType::{F32, S32};
use ferrofire_core::device::Transform::{Plain, Transposed};
use ferrofire_core::{Array, Result, Shape, UnaryOp};

use crate::expr::Expr;
use crate::linalg::matmul;
use crate::windows::unfolded_limit;

/// A box of `bins` for each matrix of `F32` weights. Bins lie at whole places, and each dimension wraps round.
pub(crate) fn spread(weights: Expr, places: [Expr; 3], bins: [usize; 3]) -> Result<Array> {
    let weights = weights.done()?;
    let [x, y, z] = [0, 1, 2].map(|dim| wrapped(&places[dim], bins[dim]).done());
    let places = [x?, y?, z?];
    if let Some(totals) = weights.spread_at(places.each_ref(), bins)? {
        return Ok(totals);
    }
    // The shares of the first dimension's bins, times those of the others', summed over the weights.
    let (shape, [x, y, z]) = (weights.shape(), places);
    let [_, len, count] = shape.split(0..2);
    let column =
        |array: &Array| Expr::from(array.broadcast_to(shape)).then(|all| all.reshape(Shape::new(&[len, 1, count])?));
    Array::eval_all(&[&weights, &x, &y, &z].map(Array::clone))?;
    let number = |count: usize| Expr::from(Array::coordinates(weights.device(), S32, 1, count));
    let share = |place: &Array, bin: Expr, count: usize| {
        let gap = (column(place) - bin.cast(F32)).abs();
        (1.0 - &gap).max(0) + (gap - (count - 1)).max(0)
    };
    let others = number(bins[1] * bins[2]);
    let first = (share(&x, number(bins[0]), bins[0]) * column(&weights)).done()?;
    let rest = (share(&y, &others % bins[1], bins[1]) * share(&z, others / bins[1], bins[2])).done()?;
    matmul(&first, &rest, [Transposed, Plain])?.reshape(Shape::new(&[bins[0], bins[1], bins[2], count])?)
}

/// How many weights to give [`spread`] at a time.
pub(crate) fn most_spread(like: &Array, bins: [usize; 3]) -> usize {
    unfolded_limit(like) / if like.device().shortcuts().is_some() { 1 } else { bins[0] + bins[1] * bins[2] }
}

/// From 0 to `count`.
fn wrapped(place: &Expr, count: usize) -> Expr {
    place - (place * (1.0 / count as f64)).unary(UnaryOp::Floor) * count
}
