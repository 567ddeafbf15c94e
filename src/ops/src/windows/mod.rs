//! Functions of the window around each element: medians, extremes, and the layers of neural networks.

pub mod extreme;
pub mod layer;
pub mod median;
mod patches;

use ferrofire_core::DType::*;
use ferrofire_core::device::{Border, Comparison, Slide, Taps};
use ferrofire_core::{Array, MAX_RANK, Result, Shape, View, ensure};

use crate::check;

/// The array if its columns are contiguous, else a copy.
pub(crate) fn with_columns(array: Array) -> Result<Array> {
    let layout = array.layout();
    if layout.shape[0] == 1 || layout.strides[0] == 1 { Ok(array) } else { array.copy() }
}

pub(crate) fn columns(array: &Array) -> Result<View> {
    with_columns(array.clone())?.stored()
}

/// A window around each element. An even one has more elements before it than after.
fn centred(input: &Array, window: [usize; 3], border: Border) -> Result<Slide> {
    let starts = window.map(|side| -((side / 2) as isize));
    Ok(Slide { dtype: input.dtype(), input: columns(input)?, border, window, starts, shape: input.shape() })
}

/// Compares each window with a matrix of taps, if the device has a loop for that. The first has its corner at `starts`.
pub(crate) fn compared(
    input: &Array,
    taps: &Array,
    starts: [isize; 2],
    border: Border,
    comparison: Comparison,
) -> Result<Option<Array>> {
    let (device, dtype, shape) = (input.device(), input.dtype(), input.shape());
    let Some(shortcuts) = device.shortcuts() else { return Ok(None) };
    let (window, starts, taps) = ([taps.shape()[0], taps.shape()[1], 1], [starts[0], starts[1], 0], taps.contiguous()?);
    let slide = Slide { dtype, input: columns(input)?, border, window, starts, shape };
    let taps = Taps { buffer: &taps.buffer, offset: taps.layout.offset, batch_strides: [0; 3] };
    Array::generate(device, dtype, shape, |output| shortcuts.compare(&slide, taps, comparison, output)).map(Some)
}

/// The side of a window that must be square.
fn square(length: i64, width: i64) -> Result<usize> {
    ensure!(
        length == width && length > 0,
        Argument,
        "wind_length is {length} and wind_width is {width}, but they must be equal and positive"
    );
    Ok(length as usize)
}

fn check_pixels(input: &Array) -> Result<()> {
    check::dtype(
        "in",
        input,
        |dtype| !matches!(dtype, F16 | S64 | U64 | C32 | C64),
        "f32, f64, b8 or an integer of at most 32 bits",
    )
}

/// The elements of unfolded windows that are stored at a time: what fills an accelerator, or else the cache.
pub(crate) fn unfolded_limit(array: &Array) -> usize {
    let info = array.device().info();
    (if info.is_accelerator { 512 << 20 } else { 8 << 20 }).min(info.memory / 16) / array.dtype().size()
}

/// Cuts a shape into consecutive boxes of at most `most` elements, or one. Gives each box's corner and shape.
fn boxes(whole: Shape, most: usize) -> impl Iterator<Item = ([usize; MAX_RANK], Shape)> {
    let sides = whole.leading(most);
    (0..whole.boxes(&sides)).map(move |number| whole.nth_box(&sides, number))
}
