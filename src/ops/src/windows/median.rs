//! Median filters.

use ferrofire_core::DType::S64;
use ferrofire_core::device::{Border, Packed, Runs};
use ferrofire_core::{Array, BinaryOp, EdgeRule, Layout, MAX_RANK, Result, Scalar, Shape, ensure};

use super::{boxes, centred, check_pixels, square, unfolded_limit};
use crate::expr::Formula;

const LARGEST: usize = 1 << 24;

/// Down the columns. Beyond their ends lie zeros, or their reflections.
pub fn filter_columns(input: &Array, width: i64, reflect: bool) -> Result<Array> {
    ensure!(width > 0, Argument, "wind_width is {width}, but must be positive");
    ensure!(!input.is_empty(), Size, "in is {}, but cannot be empty", input.shape());
    filter(input, [width as usize, 1], reflect)
}

/// In squares, unless the input is one column.
pub fn filter_images(input: &Array, length: i64, width: i64, reflect: bool) -> Result<Array> {
    let (side, shape) = (square(length, width)?, input.shape());
    ensure!(input.len() > 1, Size, "in is {shape}, but must be a column or have at least 2 dimensions");
    filter(input, [side, if shape.rank() == 1 { 1 } else { side }], reflect)
}

fn filter(input: &Array, window: [usize; 2], reflect: bool) -> Result<Array> {
    if window == [1, 1] {
        return Ok(input.clone());
    }
    check_pixels(input)?;
    let (device, dtype, shape) = (input.device(), input.dtype(), input.shape());
    // Most of such a window is padding, wherever it is.
    if !reflect && (0..2).any(|dim| window[dim] > 2 * shape[dim]) {
        return Ok(Array::zeros(device, dtype, shape));
    }
    let len = window[0].saturating_mul(window[1]);
    ensure!(len <= LARGEST, Argument, "the window is {window:?}, but can have at most {LARGEST} elements");
    let border = if reflect { Border::Reflect } else { Border::Constant(Scalar::from_integer(dtype, 0)) };
    let slide = centred(input, [window[0], window[1], 1], border)?;
    let ranked = |rank| {
        if !device.can_rank(&slide) {
            return select(&padded(input, window, reflect)?, shape, window, rank);
        }
        Array::generate(device, dtype, shape, |output| device.ranked(&slide, rank, output))
    };
    let high = ranked(len / 2)?;
    if len % 2 == 1 {
        return Ok(high);
    }
    let (low, high) = (ranked(len / 2 - 1)?.expr(), high.expr());
    if dtype.is_float() { low * 0.5 + high * 0.5 } else { ((low.cast(S64) + high.cast(S64)) / 2).cast(dtype) }.done()
}

/// With all of the border that the windows cover.
fn padded(input: &Array, window: [usize; 2], reflect: bool) -> Result<Array> {
    let (device, inner) = (input.device(), input.shape());
    let shape = inner.with(0, inner[0] + window[0] - 1)?.with(1, inner[1] + window[1] - 1)?;
    let starts = [window[0] / 2, window[1] / 2, 0, 0].map(|margin| -(margin as isize));
    if !reflect {
        return input.window(shape, &starts, EdgeRule::Zero);
    }
    input.gather(|layout| {
        let mut position = Array::full(device, Scalar::from_integer(S64, layout.offset as i128), Shape::SCALAR).expr();
        for (dim, start) in starts.into_iter().enumerate() {
            let (period, along) =
                ((2 * inner[dim] as isize - 2).max(1), Array::coordinates(device, S64, dim, shape[dim])?);
            let phase = (along.expr() + start.rem_euclid(period) as i64).binary(BinaryOp::Mod, period as i64);
            position = position + phase.min(-&phase + period as i64) * layout.strides[dim] as i64;
        }
        position.done()
    })
}

/// For windows of any size: unfolds some at a time, and selects from each.
fn select(padded: &Array, shape: Shape, window: [usize; 2], rank: usize) -> Result<Array> {
    let (device, dtype, len) = (padded.device(), padded.dtype(), window[0] * window[1]);
    let result = Array::uninitialized(device, dtype, shape)?;
    for (corner, part) in boxes(shape, unfolded_limit(padded) / len) {
        let unfolded = Shape::new(&[window[0], window[1], part[0], part[1], part[2], part[3]])?;
        let windows = padded.view(|layout| {
            let Layout { strides: [a, b, c, d, ..], offset, .. } = layout.sliced(part, &corner, &[1; MAX_RANK]);
            Layout { shape: unfolded, strides: [a, b, a, b, c, d, 0, 0], offset }
        })?;
        let keys = windows.contiguous()?;
        let runs = Runs {
            keys: Packed { buffer: &keys.buffer, offset: keys.layout.offset, dtype },
            len,
            count: part.len(),
            descending: false,
            bits: 8 * dtype.size(),
        };
        let selected = Array::generate(device, dtype, part, |output| device.select(runs, rank..rank + 1, output))?;
        result.assign(|whole| whole.sliced(part, &corner, &[1; MAX_RANK]), &selected)?;
    }
    Ok(result)
}
