//! Convolution as a product of spectra.

use ferrofire_core::DType::{self, *};
use ferrofire_core::device::FftKind;
use ferrofire_core::{Array, EdgeRule, Layout, ReduceOp, Result, Shape, ensure};

use super::batch::{Batch, Extent, result_type};
use super::fft::transform;
use crate::check::RANK;
use crate::expr::{Expr, Formula, epsilon, widest};

/// A transform spreads the rounding of its largest values over all. Those may be this much larger than the rest.
const DYNAMIC_RANGE: f64 = 1024.0;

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
    let spectrum = |array: &Array, scale: f64| {
        let extents: [usize; RANK] =
            std::array::from_fn(|dim| if dim < rank { lengths[dim] } else { array.shape()[dim] });
        let padded = array.expr().cast(working).done()?.window(Shape::new(&extents)?, &[], EdgeRule::Zero)?;
        transform(&padded, there, lengths, scale)
    };
    let scale = 1.0 / lengths.iter().map(|&len| len as f64).product::<f64>();
    let product = (spectrum(signal, 1.0)?.expr() * &spectrum(filter, scale)?).done()?;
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
