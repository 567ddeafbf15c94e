//! How signals and filters pair up in a convolution, and which part of it is returned.

use ferrofire_core::DType::{self, *};
use ferrofire_core::{Array, Result, Shape, ensure};

use crate::check::{self, RANK};
use crate::expr::{holding, widest};

/// The part of the full convolution that is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Its middle, as large as the signal.
    Same,
    Full,
    /// Its beginning, as large as the signal.
    Causal,
}

/// A convolution over the first `rank` dimensions. Along the others, signals and filters broadcast.
#[derive(Clone, Copy, Debug)]
pub(super) struct Batch {
    pub rank: usize,
    /// Of the result.
    pub shape: Shape,
    /// Where the result begins in the full convolution; 0 from `rank` on.
    pub starts: [usize; RANK],
    /// Whether the signal's edges repeat, or zeros surround it.
    pub repeats_edges: bool,
}

impl Batch {
    /// Checks both arrays, neither of which may be empty.
    pub fn new(signal: &Array, filter: &Array, rank: usize, extent: Extent) -> Result<Self> {
        let (a, b) = (signal.shape(), filter.shape());
        let stretch = (rank..RANK).all(|dim| a[dim] == b[dim] || a[dim] == 1 || b[dim] == 1);
        ensure!(stretch, Argument, "signal is {a} and filter is {b}, but each batch dimension must match or be 1");
        check::dtype("signal", signal, |dtype| dtype != F16, "of another type")?;
        Self::unchecked(a, b, rank, extent)
    }

    /// For shapes that are known to broadcast.
    pub fn unchecked(signal: Shape, filter: Shape, rank: usize, extent: Extent) -> Result<Self> {
        let extents: [usize; RANK] = std::array::from_fn(|dim| match extent {
            _ if dim >= rank => signal[dim].max(filter[dim]),
            Extent::Full => signal[dim] + filter[dim] - 1,
            Extent::Same | Extent::Causal => signal[dim],
        });
        let starts = std::array::from_fn(|dim| if dim < rank && extent == Extent::Same { filter[dim] / 2 } else { 0 });
        Ok(Self { rank, shape: Shape::new(&extents)?, starts, repeats_edges: false })
    }
}

/// The signal's type, unless only the filter is complex.
pub(super) fn result_type(signal: &Array, filters: &[&Array]) -> DType {
    let is_complex = filters.iter().any(|filter| filter.dtype().is_complex());
    if is_complex && !signal.dtype().is_complex() { signal.dtype().complex() } else { signal.dtype() }
}

/// The type in which products are added. Those of integers are exact in it.
pub(super) fn sum_type(signal: &Array, filters: &[&Array]) -> DType {
    let dtype = result_type(signal, filters);
    let bits = |array: &Array| if array.dtype() == B8 { 1 } else { 8 * array.dtype().size() as u32 };
    let growth = |filter: &&Array| bits(filter) + filter.len().next_power_of_two().ilog2();
    match bits(signal) + filters.iter().map(growth).sum::<u32>() {
        _ if dtype.is_float() => dtype,
        _ if filters.iter().any(|filter| filter.dtype().is_float()) => holding(signal),
        ..=f32::MANTISSA_DIGITS => F32,
        ..=f64::MANTISSA_DIGITS if widest(signal) == F64 => F64,
        _ => S64,
    }
}
