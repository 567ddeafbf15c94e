//! Quantiles, interpolated linearly between the two nearest ranks.

use ferrofire_core::DType::{F32, S64};
use ferrofire_core::{Array, Result, Shape, ensure};

use super::sort;
use crate::check;
use crate::data::{from_numbers, part};
use crate::expr::{Expr, Formula, holding};
use crate::index::lookup;

/// One for each of the `shares`, along `dim`. Integers give `F32`, as their medians do. A line with NaN gives NaN.
pub fn quantiles(input: &Array, shares: &[f64], dim: i32) -> Result<Array> {
    let (dim, device) = (check::dim("dim", dim)?, input.device());
    ensure!(!input.is_empty(), Argument, "in is empty, so it has no quantiles");
    ensure!(!shares.is_empty(), Size, "count is 0, but there must be a share");
    for (n, share) in shares.iter().enumerate() {
        ensure!((0.0..=1.0).contains(share), Argument, "shares[{n}] is {share}, but must be from 0 to 1");
    }
    let (sorted, last) = (sort(input, dim as u32, false)?, input.shape()[dim] - 1);
    let (float, shape) = (holding(input), Shape::SCALAR.with(dim, shares.len())?);
    let of_ranks = |dtype, function: fn(f64) -> f64| {
        from_numbers(device, dtype, shape, shares.iter().map(|share| function(share * last as f64)))
    };
    let ranked = |round| of_ranks(S64, round).map(|ranks| Expr::from(lookup(&sorted, &ranks, dim as u32)).cast(float));
    let (low, high, weight) = (ranked(f64::floor)?, ranked(f64::ceil)?, of_ranks(float, f64::fract)?.expr());
    // The gap may overflow where neither end does.
    let gap = &high - &low;
    let between = gap.is_finite().select(&(&low + &gap * &weight), &low * (1.0 - &weight) + &high * &weight);
    let greatest = Expr::from(part(&sorted, dim, last..last + 1)).cast(float);
    let quantiles = greatest.is_nan().select(&greatest, low.eq(&high).select(&low, between));
    let result = quantiles.cast(if input.dtype().is_float() { input.dtype() } else { F32 }).done()?;
    // Stored, it lets go of the sorted lines.
    result.eval().map(|()| result)
}
