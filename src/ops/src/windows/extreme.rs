//! The least or greatest element under a mask.

use ferrofire_core::DType::B8;
use ferrofire_core::device::{Border, Taps};
use ferrofire_core::{Array, Result, Scalar, ensure};

use super::{centred, check_pixels};
use crate::expr::Formula;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extreme {
    Least,
    Greatest,
}

/// A box with more elements takes a pass for each dimension.
const ONE_PASS: usize = 9 * 9;

/// Erodes or dilates over `rank` dimensions, 2 or 3. The mask's positive elements count, and it is not reflected.
pub fn morph(input: &Array, mask: &Array, rank: usize, extreme: Extreme) -> Result<Array> {
    check_rank(input, rank)?;
    ensure!(mask.shape().rank() == rank, Size, "mask is {}, but must have {rank} dimensions", mask.shape());
    check_pixels(input)?;
    let (window, border) = ([0, 1, 2].map(|dim| mask.shape()[dim]), border(input, rank, extreme));
    let under = mask.expr().gt(0).done()?;
    // Only for a large mask is it worth waiting for the device.
    let is_level = mask.constant().is_some_and(|value| value.parts()[0] > 0.0);
    if is_level || mask.len() > ONE_PASS && !under.to_bytes()?.contains(&0) {
        return in_box(input, window, border, extreme);
    }
    let under = under.contiguous()?;
    pass(
        input,
        window,
        Some(Taps { buffer: &under.buffer, offset: under.layout.offset, batch_strides: [0; 3] }),
        border,
        extreme,
    )
}

/// As [`morph`] with a full square.
pub fn filter(input: &Array, length: i64, width: i64, extreme: Extreme) -> Result<Array> {
    let side = super::square(length, width)?;
    check_rank(input, 2)?;
    ensure!(side > 1, Size, "wind_length is 1, but a window must have 2 dimensions");
    check_pixels(input)?;
    in_box(input, [side, side, 1], border(input, 2, extreme), extreme)
}

fn check_rank(input: &Array, rank: usize) -> Result<()> {
    ensure!(input.shape().rank() >= rank, Size, "in is {}, but must have at least {rank} dimensions", input.shape());
    Ok(())
}

/// Images are eroded with their edges repeated. Otherwise nothing outside counts.
fn border(input: &Array, rank: usize, extreme: Extreme) -> Border {
    Border::Constant(match (extreme, input.dtype()) {
        (Extreme::Least, _) if rank == 2 => return Border::Clamp,
        (_, B8) => Scalar::from_integer(B8, (extreme == Extreme::Least).into()),
        (Extreme::Least, dtype) => Scalar::highest(dtype),
        (Extreme::Greatest, dtype) => Scalar::lowest(dtype),
    })
}

fn in_box(input: &Array, window: [usize; 3], border: Border, extreme: Extreme) -> Result<Array> {
    // A longer side would cover nothing but more of the border.
    let window = [0, 1, 2].map(|dim| window[dim].min(2 * input.shape()[dim] + 1));
    if window.iter().product::<usize>() <= ONE_PASS {
        return pass(input, window, None, border, extreme);
    }
    (0..3).filter(|&dim| window[dim] > 1).try_fold(input.clone(), |result, along| {
        pass(&result, [0, 1, 2].map(|dim| if dim == along { window[dim] } else { 1 }), None, border, extreme)
    })
}

fn pass(input: &Array, window: [usize; 3], mask: Option<Taps>, border: Border, extreme: Extreme) -> Result<Array> {
    let (device, slide) = (input.device(), centred(input, window, border)?);
    Array::generate(device, slide.dtype, slide.shape, |output| {
        device.extreme(&slide, mask, extreme == Extreme::Greatest, output)
    })
}
