//! How signals and filters pair up in a convolution, and which part of it is returned.

use ferrofire_core::DType::{self, F16};
use ferrofire_core::{Array, Result, Shape, ensure};

use crate::check::{self, RANK};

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
}

impl Batch {
    /// Checks both arrays, neither of which may be empty or have fewer than `rank` dimensions.
    pub fn new(signal: &Array, filter: &Array, rank: usize, extent: Extent) -> Result<Self> {
        let (a, b) = (signal.shape(), filter.shape());
        ensure!(
            a.rank().min(b.rank()) >= rank,
            Argument,
            "signal is {a} and filter is {b}, but both need {rank} dimensions"
        );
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
        Ok(Self { rank, shape: Shape::new(&extents)?, starts })
    }
}

/// The type in which a signal is convolved. The result has the signal's own.
pub(super) fn working_type(signal: DType) -> DType {
    crate::expr::floating(signal)
}
