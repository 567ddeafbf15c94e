//! Convolution by sums over windows, and the choice between that and FFTs.

use ferrofire_core::device::{Border, Slide, Taps};
use ferrofire_core::{Array, DType, Layout, Result, Scalar, Shape, ensure};

use super::batch::{Batch, Extent, working_type};
use super::fft_convolve;
use crate::check::{self, RANK};
use crate::expr::Formula;
use crate::windows::columns;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    Fastest,
    Spatial,
    Frequency,
}

/// FFTs cost about as much as this many products for each element that they transform.
const FFT_PRODUCTS: usize = 400;

/// Over `rank` dimensions, or as many as both arrays have.
pub fn convolve(signal: &Array, filter: &Array, rank: usize, extent: Extent, domain: Domain) -> Result<Array> {
    if signal.is_empty() || filter.is_empty() {
        return Ok(signal.clone());
    }
    let (a, b) = (signal.shape(), filter.shape());
    let batch = Batch::new(signal, filter, rank.min(a.rank()).min(b.rank()), extent)?;
    let rank = batch.rank;
    let pairs_up = a[rank..] == b[rank..] || a.rank().min(b.rank()) == rank;
    ensure!(
        pairs_up || domain != Domain::Spatial,
        Argument,
        "signal is {a} and filter is {b}, but in the spatial domain batches must match"
    );

    let products =
        b[..rank].iter().chain(&batch.shape[..rank]).fold(1usize, |count, &extent| count.saturating_mul(extent));
    let transformed: usize = (0..rank).map(|dim| a[dim] + b[dim] - 1).product();
    // Integers are rounded after an FFT, but lose their fraction after a sum.
    let may_transform = signal.dtype().is_float() || !filter.dtype().is_float();
    if domain == Domain::Frequency
        || domain == Domain::Fastest && may_transform && products / FFT_PRODUCTS > transformed
    {
        return fft_convolve(signal, filter, rank, extent);
    }
    sums(signal, filter, &batch)?.expr().cast_amount(signal.dtype()).done()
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
    let mut result = signal.clone();
    for (dim, (_, filter)) in filters.into_iter().enumerate() {
        let filter = filter.reshape(Shape::SCALAR.with(dim, filter.len())?)?;
        result = sums(&result, &filter, &Batch::unchecked(result.shape(), filter.shape(), 2, extent)?)?;
    }
    result.expr().cast_amount(signal.dtype()).done()
}

/// A finite impulse response filter, down the columns.
pub fn fir(coefficients: &Array, signal: &Array) -> Result<Array> {
    convolve(signal, coefficients, 1, Extent::Causal, Domain::Fastest)
}

/// The convolution, in the working type.
fn sums(signal: &Array, filter: &Array, &Batch { rank, shape, starts }: &Batch) -> Result<Array> {
    let (device, dtype) = (signal.device(), working_type(signal.dtype()));
    let mut input = columns(&signal.expr().cast(dtype).done()?)?;
    for dim in (rank..RANK).filter(|&dim| signal.shape()[dim] == 1) {
        (input.layout.shape, input.layout.strides[dim]) = (input.layout.shape.with(dim, shape[dim])?, 0);
    }
    let (weights, packed) = (filter.expr().cast(dtype).done()?.contiguous()?, Layout::packed(filter.shape()));
    let batch_strides =
        [1, 2, 3].map(|dim| if dim < rank || packed.shape[dim] == 1 { 0 } else { packed.strides[dim] as usize });
    let taps = Taps { buffer: &weights.buffer, offset: weights.layout.offset, batch_strides };
    let window = [0, 1, 2].map(|dim| if dim < rank { packed.shape[dim] } else { 1 });
    let starts = [0, 1, 2].map(|dim| starts[dim] as isize + 1 - window[dim] as isize);
    let slide = Slide { dtype, input, border: Border::Constant(Scalar::from_integer(dtype, 0)), window, starts, shape };
    Array::generate(device, dtype, shape, |output| device.convolve(&slide, taps, output))
}
