//! Convolution as a product of spectra.

use ferrofire_core::DType::{self, *};
use ferrofire_core::device::FftKind;
use ferrofire_core::{Array, EdgeRule, Layout, MAX_RANK, ReduceOp, Result, Shape, ensure};

use super::batch::{Batch, Extent, result_type};
use super::fft::transform;
use crate::check::RANK;
use crate::expr::{Expr, Formula, epsilon, widest};

/// A transform spreads the rounding of its largest values over all. Those may be this much larger than the rest.
const DYNAMIC_RANGE: f64 = 1024.0;
/// A signal is cut into blocks if it makes so many, each so long that little of it is overlap.
const LEAST_BLOCKS: usize = 8;
const LEAST_BLOCK: usize = 1 << 11;
const FILTERS_PER_BLOCK: usize = 4;

/// Over the first `rank` dimensions, or one fewer if neither array has so many. Integers are rounded to the nearest.
pub fn fft_convolve(signal: &Array, filter: &Array, rank: usize, extent: Extent) -> Result<Array> {
    let (a, b) = (signal.shape(), filter.shape());
    let rank = if rank > 1 && a.rank().max(b.rank()) < rank { rank - 1 } else { rank };
    ensure!(
        a.rank().min(b.rank()) >= rank,
        Argument,
        "signal is {a} and filter is {b}, but both need {rank} dimensions"
    );
    let batch = Batch::new(signal, filter, rank, extent)?;
    by_spectra(signal, filter, &batch)?.expr().nearest(result_type(signal, &[filter])).done()
}

/// Whether transforms might carry a sample's NaN, or its rounding, to results that the filter keeps it from.
pub(super) fn would_spread(signal: &Array, filter: &Array, rank: usize) -> Result<Array> {
    let size = |array: &Array| {
        let x = array.expr().cast(spectrum_type(signal, filter));
        x.is_finite().select(&(x.real().abs() + x.imag().abs()), f64::INFINITY)
    };
    // Every window holds a whole block.
    let (shape, window) = (signal.shape(), filter.shape());
    let sides = [0, 1, 2].map(|dim| if dim < rank { (window[dim] / 2).clamp(1, shape[dim]) } else { 1 });
    let [a, b, c] = [0, 1, 2].map(|dim| shape[dim] / sides[dim]);
    let blocks = Shape::new(&[sides[0], sides[1], sides[2], a, b, c, shape[3]])?;
    let blocks = signal.rearranged(|&Layout { strides: [x, y, z, w, ..], offset, .. }| {
        let [a, b, c] = [0, 1, 2].map(|dim| [x, y, z][dim] * sides[dim] as isize);
        Layout { shape: blocks, strides: [x, y, z, a, b, c, w, 0], offset }
    })?;
    let peaks = size(&blocks).reduce(ReduceOp::Max, 0..3);
    let quietest = peaks.gt(0).select(&peaks, f64::INFINITY).reduce(ReduceOp::Min, 3..7);
    let loudest = size(signal).reduce(ReduceOp::Max, 0..RANK);
    let largest_sum = &loudest * size(filter).sum(0..RANK) * signal.len();
    (loudest.le(quietest * DYNAMIC_RANGE) & largest_sum.is_finite()).eq(0).done()
}

/// With zeros in the place of values that are nothing but rounding, so that silence stays silent.
pub(super) fn denoised(result: &Array, rank: usize) -> Expr {
    let size = result.expr().real().abs() + result.expr().imag().abs();
    size.gt(size.reduce(ReduceOp::Max, 0..rank) * (4.0 * epsilon(result.dtype()))).select(&result.expr(), 0)
}

/// The convolution, as floats.
pub(super) fn by_spectra(signal: &Array, filter: &Array, batch: &Batch) -> Result<Array> {
    let block = (FILTERS_PER_BLOCK * filter.shape()[0]).next_power_of_two().max(LEAST_BLOCK);
    let is_long = batch.rank == 1 && batch.shape[0] >= LEAST_BLOCKS * block;
    if is_long { in_blocks(signal, filter, batch, block) } else { at_once(signal, filter, batch) }
}

/// Overlapping blocks of a long signal are a batch of transforms that fit a cache, and share one short spectrum.
fn in_blocks(signal: &Array, filter: &Array, batch: &Batch, block: usize) -> Result<Array> {
    let (overlap, len) = (filter.shape()[0] - 1, batch.shape[0]);
    let (step, count) = (block - overlap, len.div_ceil(block - overlap));
    let cut = |shape: Shape, rows, blocks| Shape::new(&[rows, blocks, shape[1], shape[2], shape[3]]);
    let start = batch.starts[0] as isize - overlap as isize;
    let padded = signal.window(signal.shape().with(0, count * step + overlap)?, &[start], EdgeRule::Zero)?;
    let shape = cut(signal.shape(), block, count)?;
    let blocks = padded.rearranged(|&Layout { strides: [x, y, z, w, ..], offset, .. }| Layout {
        shape,
        strides: [x, x * step as isize, y, z, w, 0, 0, 0],
        offset,
    })?;
    let whole = Batch { shape: cut(batch.shape, step, count)?, starts: [overlap, 0, 0, 0], ..*batch };
    let parts = at_once(&blocks, &filter.reshape(cut(filter.shape(), overlap + 1, 1)?)?, &whole)?;
    parts.reshape(batch.shape.with(0, count * step)?)?.rearranged(|all| all.slab(0, 0..len))
}

fn at_once(signal: &Array, filter: &Array, batch: &Batch) -> Result<Array> {
    let (rank, working) = (batch.rank, spectrum_type(signal, filter));
    // The transforms' convolution is circular. What wraps round may fall on the part that is cut off.
    let lengths = [0, 1, 2].map(|dim| {
        let (start, full) = (batch.starts[dim], signal.shape()[dim] + filter.shape()[dim] - 1);
        if dim < rank { quick_length((start + batch.shape[dim]).max(full - start)) } else { 1 }
    });
    let [there, back] = match working.is_complex() {
        true => [FftKind::Forward, FftKind::Inverse],
        false => [FftKind::FromReal, FftKind::ToReal],
    };
    let spectrum = |array: &Array| {
        let extents: [usize; MAX_RANK] =
            std::array::from_fn(|dim| if dim < rank { lengths[dim] } else { array.shape()[dim] });
        let padded = array.expr().cast(working).done()?.window(Shape::new(&extents)?, &[], EdgeRule::Zero)?;
        transform(&padded, there, lengths, 1.0)
    };
    let scale = 1.0 / lengths.iter().map(|&len| len as f64).product::<f64>();
    let product = (spectrum(signal)?.expr() * (spectrum(filter)?.expr() * scale)).done()?;
    let wanted = |whole: &Layout| whole.sliced(batch.shape, &batch.starts, &[1; RANK]);
    transform(&product, back, lengths, 1.0)?.rearranged(wanted)
}

/// A transform's error grows with its largest values, so all but the narrowest integers need doubles to be exact.
fn spectrum_type(signal: &Array, filter: &Array) -> DType {
    match result_type(signal, &[filter]) {
        dtype if dtype.is_float() => dtype,
        B8 | S8 | U8 if filter.dtype().is_float() => F32,
        _ => widest(signal),
    }
}

/// The least even length from `least` on that has no prime factor above 5.
fn quick_length(least: usize) -> usize {
    let multiples =
        |first: usize, factor| std::iter::successors(Some(first), move |&last| (last < least).then(|| last * factor));
    let odd_parts = multiples(2, 3).flat_map(|first| multiples(first, 5));
    odd_parts.map(|odd| odd * least.div_ceil(odd).next_power_of_two()).min().unwrap_or(least)
}
