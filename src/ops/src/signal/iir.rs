//! Recursive filters.

use ferrofire_core::DType::{F16, F32};
use ferrofire_core::device::{Backend, Feedback, Transform};
use ferrofire_core::{Array, EdgeRule, Layout, Result, Shape, ensure};

use super::fir;
use crate::check::{self, RANK};
use crate::data::{coordinate, part};
use crate::expr::{Expr, Formula, holding, promote, widest};
use crate::linalg::matmul;

/// A GPU takes long columns in chunks, unless there are enough of them to keep it busy.
const CHUNK: usize = 128;
const FEW_CHUNKS: usize = 16;
const MANY_COLUMNS: usize = 1 << 13;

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
    let (info, count) = (x.device().info(), shape.len() / shape[0]);
    let has_precision = order <= 2 || !dtype.is_double() && info.has_f64;
    if info.backend != Backend::Cpu
        && shape[0] >= FEW_CHUNKS * CHUNK
        && count < MANY_COLUMNS
        && order <= CHUNK / 8
        && has_precision
    {
        let columns = |array: &Array| {
            let len = array.shape()[0];
            array
                .broadcast_to(shape.with(0, len)?)?
                .convert(promote(dtype, widest(x)))?
                .reshape(Shape::new(&[len, 1, count])?)
        };
        return by_chunks(&columns(&fed)?, &columns(&taps)?)?.convert(dtype)?.copy()?.reshape(shape);
    }
    feed_back(if fed.layout() == Layout::packed(shape) { fed } else { fed.copy()? }, &taps)
}

/// Overwrites a packed array. The taps broadcast to its columns.
fn feed_back(values: Array, taps: &Array) -> Result<Array> {
    let (shape, dtype, order) = (values.shape(), values.dtype(), taps.shape()[0]);
    let taps = taps.broadcast_to(shape.with(0, order)?)?.copy()?.stored()?;
    let feedback = Feedback { dtype, len: shape[0], count: shape.len() / shape[0], order, taps: &taps.buffer };
    values.device().feed_back(feedback, &values.writable()?.buffer).map(|()| values)
}

/// Filters the chunks of each column side by side, as if from rest, and then adds what the chunks before leave to each.
///
/// What one leaves is linear in what it was left, so that is a scan. It amplifies rounding more than the filter does.
fn by_chunks(fed: &Array, taps: &Array) -> Result<Array> {
    let ([len, _, count, ..], order) = (*fed.shape(), taps.shape()[0]);
    let (chunks, plain) = (len.div_ceil(CHUNK), [Transform::Plain; 2]);
    let padded = fed.window(fed.shape().with(0, chunks * CHUNK)?, &[], EdgeRule::Zero)?;
    let rested = feed_back(padded.copy()?.reshape(Shape::new(&[CHUNK, chunks, count])?)?, taps)?;

    // Each of the values before a chunk acts as this input would.
    let shape = Shape::new(&[CHUNK, order, count])?;
    let [row, column, filter] = [0, 1, 2].map(|dim| coordinate(fed.device(), shape, dim));
    let tap = Expr::from(taps.copy()?.gather(|_| (&column - &row + filter * order).done()));
    let responses = finite(&feed_back(row.le(column).select(&-tap, 0).done()?.copy()?, taps)?)?;

    let last = |all: &Array| part(all, 0, CHUNK - order..CHUNK);
    let earlier = |states: &Array, by: usize| states.window(states.shape(), &[0, -(by as isize)], EdgeRule::Zero);
    let (mut states, mut leap) = (last(&rested)?, last(&responses)?);
    for by in (0..chunks.next_power_of_two().ilog2()).map(|round| 1 << round) {
        states = (matmul(&leap, &earlier(&states, by)?, plain)?.expr() + &states).done()?;
        leap = finite(&matmul(&leap, &leap, plain)?)?;
    }
    let whole = (matmul(&responses, &earlier(&states, 1)?, plain)?.expr() + &rested).done()?;
    part(&whole.reshape(padded.shape())?, 0, 0..len)
}

/// An unstable filter overflows, but must leave the zeros before its first input as they are.
fn finite(factors: &Array) -> Result<Array> {
    let most = if factors.dtype().is_double() { f64::MAX } else { f32::MAX.into() };
    factors.expr().is_finite().select(&factors.expr(), most).done()
}
