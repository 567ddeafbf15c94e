//! Convolution by sums over windows, and the choice between that and FFTs.

use ferrofire_core::DType::{self, S64, U64};
use ferrofire_core::device::{Border, Outlet, Slide, Taps};
use ferrofire_core::{Array, Buffer, Layout, Result, Scalar, Shape, View, ensure};

use super::batch::{Batch, Extent, result_type, sum_type};
use super::fft_convolve::{by_spectra, denoised, would_spread};
use crate::check::{self, RANK};
use crate::expr::Formula;
use crate::windows::with_columns;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    Fastest,
    Spatial,
    Frequency,
}

/// FFTs cost about as much as this many products for each element that they transform.
const FFT_PRODUCTS: usize = 400;

/// Over the first `rank` dimensions.
pub fn convolve(signal: &Array, filter: &Array, rank: usize, extent: Extent, domain: Domain) -> Result<Array> {
    if signal.is_empty() || filter.is_empty() {
        return Ok(signal.clone());
    }
    let (a, b) = (signal.shape(), filter.shape());
    let rank = rank.min(a.rank().max(b.rank()));
    let (batch, dtype) = (Batch::new(signal, filter, rank, extent)?, result_type(signal, &[filter]));
    let pairs_up = a[rank..] == b[rank..] || a.rank().min(b.rank()) <= rank;
    ensure!(
        pairs_up || domain != Domain::Spatial,
        Argument,
        "signal is {a} and filter is {b}, but in the spatial domain batches must match"
    );

    let products =
        b[..rank].iter().chain(&batch.shape[..rank]).fold(1usize, |count, &extent| count.saturating_mul(extent));
    let transformed: usize = (0..rank).map(|dim| a[dim] + b[dim] - 1).product();
    let working = sum_type(signal, &[filter]);
    let is_long = products / FFT_PRODUCTS > transformed && (dtype.is_float() || dtype.size() <= 2 && working != S64);
    let result = match domain {
        Domain::Frequency => by_spectra(signal, filter, &batch)?,
        Domain::Fastest if is_long => {
            let result = denoised(&by_spectra(signal, filter, &batch)?, rank).cast(working).done()?.copy()?;
            let is_spoilt = would_spread(signal, filter, rank)?.copy()?.stored()?;
            let ([signal, filter], output) = (operands(signal, filter, working)?, result.stored()?.buffer);
            let views = [signal.stored()?, filter.stored()?];
            sum_into(Outlet::Memory(&output), views, &batch, working, Some(&is_spoilt.buffer)).map(|()| result)?
        }
        _ => sums(signal, filter, &batch, working)?,
    };
    finished(&result, dtype)
}

/// Down the columns with one vector, then along the rows with another.
pub fn convolve_separable(column_filter: &Array, row_filter: &Array, signal: &Array, extent: Extent) -> Result<Array> {
    ensure!(signal.shape().rank() >= 2, Argument, "signal is {}, but must have at least 2 dimensions", signal.shape());
    check::dtype("signal", signal, |dtype| dtype != DType::F16, "of another type")?;
    let filters = [("col_filter", column_filter), ("row_filter", row_filter)];
    let are_numbers = column_filter.len() == 1 && row_filter.len() == 1;
    for (name, filter) in filters {
        ensure!(
            filter.shape().is_vector() || are_numbers,
            Argument,
            "{name} is {}, but must be a vector",
            filter.shape()
        );
    }
    let (mut result, working) = (signal.clone(), sum_type(signal, &[column_filter, row_filter]));
    for (dim, (_, filter)) in filters.into_iter().enumerate() {
        let filter = filter.reshape(Shape::SCALAR.with(dim, filter.len())?)?;
        result = sums(&result, &filter, &Batch::unchecked(result.shape(), filter.shape(), 2, extent)?, working)?;
    }
    finished(&result, result_type(signal, &[column_filter, row_filter]))
}

/// Down the columns and along the rows of an image of floats, whose edges repeat.
pub(crate) fn smooth(image: &Array, weights: &Array) -> Result<Array> {
    (0..2).try_fold(image.clone(), |image, dim| {
        let weights = weights.reshape(Shape::SCALAR.with(dim, weights.len())?)?;
        let batch = Batch::unchecked(image.shape(), weights.shape(), 2, Extent::Same)?;
        sums(&image, &weights, &Batch { repeats_edges: true, ..batch }, image.dtype())
    })
}

/// A finite impulse response filter, down the columns.
pub fn fir(coefficients: &Array, signal: &Array) -> Result<Array> {
    convolve(signal, coefficients, 1, Extent::Causal, Domain::Fastest)
}

/// Sums in `S64` wrap, and so hold every `U64` too.
fn finished(sums: &Array, dtype: DType) -> Result<Array> {
    if (sums.dtype(), dtype) == (S64, U64) { sums.convert(U64) } else { sums.expr().nearest(dtype).done() }
}

fn sums(signal: &Array, filter: &Array, &batch: &Batch, dtype: DType) -> Result<Array> {
    let (form, [signal, filter]) = ((signal.device(), dtype, batch.shape), operands(signal, filter, dtype)?);
    Array::originate("convolve", form, [&signal, &filter], move |views, outlet| {
        sum_into(outlet, views, &batch, dtype, None)
    })
}

/// In the type of the sums, and laid out as a device needs them.
fn operands(signal: &Array, filter: &Array, dtype: DType) -> Result<[Array; 2]> {
    let (signal, filter) = (signal.expr().cast(dtype).done()?, filter.expr().cast(dtype).done()?);
    Ok([with_columns(signal)?, if filter.layout().is_contiguous() { filter } else { filter.copy()? }])
}

fn sum_into(outlet: Outlet, views: [View; 2], batch: &Batch, dtype: DType, only_if: Option<&Buffer>) -> Result<()> {
    let (&Batch { rank, shape, starts, repeats_edges }, [mut input, weights]) = (batch, views);
    let (device, extents) = (input.buffer.device(), input.layout.shape);
    for dim in (rank..RANK).filter(|&dim| extents[dim] == 1) {
        (input.layout.shape, input.layout.strides[dim]) = (input.layout.shape.with(dim, shape[dim])?, 0);
    }
    let packed = Layout::packed(weights.layout.shape);
    let batch_strides =
        [1, 2, 3].map(|dim| if dim < rank || packed.shape[dim] == 1 { 0 } else { packed.strides[dim] as usize });
    let taps = Taps { buffer: &weights.buffer, offset: weights.layout.offset, batch_strides };
    let window = [0, 1, 2].map(|dim| if dim < rank { packed.shape[dim] } else { 1 });
    let starts = [0, 1, 2].map(|dim| starts[dim] as isize + 1 - window[dim] as isize);
    let border = if repeats_edges { Border::Clamp } else { Border::Constant(Scalar::from_integer(dtype, 0)) };
    let slide = Slide { dtype, input, border, window, starts, shape };
    device.convolve(&slide, taps, only_if, outlet)
}
