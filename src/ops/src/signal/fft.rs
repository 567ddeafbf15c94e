//! Fourier transforms over the first one, two or three dimensions. The others are a batch.

use ferrofire_core::DType::{self, F16, F32};
use ferrofire_core::device::{Fft, FftKind, Place};
use ferrofire_core::{Array, EdgeRule, Result, View, ensure};

use crate::check;
use crate::expr::Formula;

/// A complex transform, or `FromReal`, over as many dimensions as there are `sizes`.
///
/// The input is first cut, or padded with zeros, to each size that is positive.
pub fn fft(input: &Array, kind: FftKind, sizes: &[i64], scale: f64) -> Result<Array> {
    if input.is_empty() {
        return Ok(input.clone());
    }
    check_rank(input, sizes.len())?;
    let working = if kind == FftKind::FromReal {
        check::dtype("in", input, DType::is_real_float, "a real float")?;
        if input.dtype() == F16 { F32 } else { input.dtype() }
    } else {
        check::dtype("in", input, DType::is_float, "a float")?;
        input.dtype().complex()
    };
    let mut wanted = sizes.iter().enumerate().filter(|&(_, &size)| size > 0);
    let shape = wanted.try_fold(input.shape(), |shape, (dim, &size)| shape.with(dim, size as usize))?;
    let resized = if shape == input.shape() { input.clone() } else { input.window(shape, &[], EdgeRule::Zero)? };
    transform(&resized.expr().cast(working).done()?, kind, lengths(&resized, sizes.len()), scale)
}

/// The real array, whose first extent `is_odd` or not, that has `input` as the first half of its spectrum.
pub fn fft_to_real(input: &Array, rank: usize, is_odd: bool, scale: f64) -> Result<Array> {
    if input.is_empty() {
        return Ok(input.clone());
    }
    check_rank(input, rank)?;
    check::dtype("in", input, DType::is_complex, "complex")?;
    let mut lengths = lengths(input, rank);
    lengths[0] = 2 * (lengths[0] - 1) + usize::from(is_odd);
    transform(input, FftKind::ToReal, lengths, scale)
}

/// A complex transform, which every array on the same memory sees.
pub fn fft_in_place(target: &Array, kind: FftKind, rank: usize, scale: f64) -> Result<()> {
    if target.is_empty() {
        return Ok(());
    }
    check_rank(target, rank)?;
    check::dtype("in", target, DType::is_complex, "complex")?;
    let lengths = lengths(target, rank);
    if !target.layout().is_contiguous() {
        return target.assign(|whole| *whole, &transform(target, kind, lengths, scale)?);
    }
    let view = target.writable()?;
    target.device().fft(describe(target, kind, lengths), scale, place(&view), place(&view))
}

/// Of an array that has the type and the extents that `kind` and `lengths` call for.
pub(super) fn transform(input: &Array, kind: FftKind, lengths: [usize; 3], scale: f64) -> Result<Array> {
    let (device, fft) = (input.device(), describe(input, kind, lengths));
    let (dtype, rows) = match kind {
        FftKind::FromReal => (fft.dtype, fft.spectrum_lengths()[0]),
        FftKind::ToReal => (fft.dtype.real(), lengths[0]),
        _ if input.is_contiguous() => (fft.dtype, lengths[0]),
        _ => {
            // Its elements must be packed anyway, and that copy can become the result.
            let copy = input.copy()?;
            let view = copy.stored()?;
            return device.fft(fft, scale, place(&view), place(&view)).map(|()| copy);
        }
    };
    Array::generate(device, dtype, input.shape().with(0, rows)?, |buffer| {
        device.fft(fft, scale, place(&input.contiguous()?), Place { buffer, offset: 0 })
    })
}

fn check_rank(input: &Array, rank: usize) -> Result<()> {
    ensure!(input.shape().rank() >= rank, Size, "in is {}, but must have {rank} dimensions", input.shape());
    Ok(())
}

fn lengths(input: &Array, rank: usize) -> [usize; 3] {
    [0, 1, 2].map(|dim| if dim < rank { input.shape()[dim] } else { 1 })
}

fn describe(input: &Array, kind: FftKind, lengths: [usize; 3]) -> Fft {
    let batches = input.len() / (input.shape()[0] * lengths[1] * lengths[2]);
    Fft { kind, dtype: input.dtype().complex(), lengths, batches }
}

fn place(view: &View) -> Place<'_> {
    Place { buffer: &view.buffer, offset: view.layout.offset }
}
