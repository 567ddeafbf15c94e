//! Recursive filters.

use ferrofire_core::DType::{F16, F32};
use ferrofire_core::device::Feedback;
use ferrofire_core::{Array, Layout, Result, ensure};

use super::fir;
use crate::check::{self, RANK};
use crate::data::part;
use crate::expr::{Formula, holding};

/// The `y` whose convolution with `a` is that of `x` with `b`, column by column.
pub fn iir(b: &Array, a: &Array, x: &Array) -> Result<Array> {
    let (dtype, [b_shape, a_shape, x_shape]) = (x.dtype(), [b, a, x].map(Array::shape));
    for (name, taps) in [("a", a), ("b", b)] {
        ensure!(taps.dtype() == dtype, Argument, "{name} is {}, but must be {dtype} as x is", taps.dtype());
    }
    ensure!(
        b_shape.rank() == a_shape.rank(),
        Argument,
        "b is {b_shape} and a is {a_shape}, but they must have as many dimensions"
    );
    if x.is_empty() {
        return Ok(x.clone());
    }
    ensure!(!a.is_empty(), Argument, "a is {a_shape}, but must have elements");
    let pairs_up = x_shape.rank() == 1 || b_shape.rank() == 1 || b_shape[1..3] == x_shape[1..3];
    ensure!(pairs_up, Argument, "b is {b_shape} and x is {x_shape}, but their batches must match");
    let stretches = (1..RANK).all(|dim| a_shape[dim] == 1 || a_shape[dim] == b_shape[dim]);
    ensure!(stretches, Argument, "b is {b_shape} and a is {a_shape}, but their batches must match");
    if dtype == F16 {
        let wide = |array: &Array| array.expr().cast(F32).done();
        return iir(&wide(b)?, &wide(a)?, &wide(x)?)?.expr().cast(F16).done();
    }

    let (first, order) = (part(a, 0, 0..1)?, a_shape[0] - 1);
    if order > 0 {
        check::dtype("x", x, |dtype| dtype.is_float(), "a float")?;
    }
    let fed = fir(&(b.expr().cast(if dtype.is_float() { dtype } else { holding(x) }) / &first).done()?, x)?;
    if order == 0 {
        return Ok(fed);
    }
    let (shape, oldest_first) = (fed.shape(), a_shape.shortened(0, order));
    let taps = (a.rearranged(|layout| layout.sliced(oldest_first, &[order], &[-1]))?.expr() / &first).done()?;
    let taps = taps.broadcast_to(shape.with(0, order)?)?.copy()?.stored()?;
    let y = if fed.layout() == Layout::packed(shape) { fed } else { fed.copy()? };
    let feedback = Feedback { dtype, len: shape[0], count: shape.len() / shape[0], order, taps: &taps.buffer };
    x.device().feed_back(feedback, &y.writable()?.buffer).map(|()| y)
}
