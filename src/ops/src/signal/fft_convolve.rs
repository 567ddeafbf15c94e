//! Convolution as a product of spectra.

use ferrofire_core::DType::{self, *};
use ferrofire_core::device::FftKind;
use ferrofire_core::{Array, EdgeRule, Layout, Result, Shape, UnaryOp};

use super::batch::{Batch, Extent, working_type};
use super::fft::transform;
use crate::check::RANK;
use crate::expr::Formula;

/// Over the first `rank` dimensions, or one fewer if neither array has so many.
///
/// The filter is converted to the signal's type, which the result has too. Integers are rounded to the nearest.
pub fn fft_convolve(signal: &Array, filter: &Array, rank: usize, extent: Extent) -> Result<Array> {
    let rank = if rank > 1 && signal.shape().rank().max(filter.shape().rank()) < rank { rank - 1 } else { rank };
    let batch = Batch::new(signal, filter, rank, extent)?;
    let (dtype, working) = (signal.dtype(), precise_type(signal));
    let filter = &filter.expr().cast(dtype).done()?;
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
    let result = transform(&product, back, lengths, 1.0)?.rearranged(wanted)?.expr();
    if dtype.is_float() { result } else { result.unary(UnaryOp::Round) }.cast_amount(dtype).done()
}

/// A transform's error grows with its largest values, so wide integers need doubles to come out exact.
fn precise_type(signal: &Array) -> DType {
    let is_wide = matches!(signal.dtype(), S32 | U32 | S64 | U64);
    if is_wide && signal.device().info().has_f64 { F64 } else { working_type(signal.dtype()) }
}

/// The least even length from `least` on that has no prime factor above 5.
fn quick_length(least: usize) -> usize {
    let multiples =
        |first: usize, factor| std::iter::successors(Some(first), move |&last| (last < least).then(|| last * factor));
    let odd_parts = multiples(2, 3).flat_map(|first| multiples(first, 5));
    odd_parts.map(|odd| odd * least.div_ceil(odd).next_power_of_two()).min().unwrap_or(least)
}
