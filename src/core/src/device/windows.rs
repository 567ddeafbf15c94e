//! Functions of the window around each element.

use super::Outlet;
use crate::{Buffer, DType, Result, Scalar, Shape, View};

/// What lies beyond the ends of a dimension `a b c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Border {
    /// Of the input's type.
    Constant(Scalar),
    /// `a a | a b c | c c`
    Clamp,
    /// `c b | a b c | b a`
    Reflect,
}

impl Border {
    /// The coordinate that `at` reads, or `None` for the constant.
    #[inline]
    pub fn source(&self, at: isize, extent: usize) -> Option<usize> {
        let last = extent as isize - 1;
        match self {
            _ if (0..=last).contains(&at) => Some(at as usize),
            Self::Constant(_) => None,
            Self::Clamp => Some(at.clamp(0, last) as usize),
            Self::Reflect => Some((last - (at.rem_euclid((2 * last).max(1)) - last).abs()) as usize),
        }
    }
}

/// A window that moves over the first three of four dimensions, by one element for each result.
pub struct Slide {
    pub dtype: DType,
    /// Its columns are contiguous, and its last extent is the result's.
    pub input: View,
    pub border: Border,
    pub window: [usize; 3],
    /// The first window's corner in the input.
    pub starts: [isize; 3],
    /// Of the result, which is packed.
    pub shape: Shape,
}

/// A value for each place in a window, packed.
#[derive(Clone, Copy)]
pub struct Taps<'a> {
    pub buffer: &'a Buffer,
    pub offset: usize,
    /// How far those of neighbouring results lie apart, along dimensions 1 to 3. Zero where the window is longer than 1.
    pub batch_strides: [usize; 3],
}

/// What a [`Layer`] computes from its other two arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pass {
    Output,
    SignalGradient,
    FilterGradient,
}

/// A convolution layer of a neural network. It correlates: the filter is not flipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layer {
    /// A real float.
    pub dtype: DType,
    /// Rows, columns, channels and images.
    pub signal: Shape,
    /// Rows, columns, channels and filters.
    pub filter: Shape,
    /// Rows, columns, filters and images.
    pub output: Shape,
    pub stride: [usize; 2],
    pub padding: [usize; 2],
    pub dilation: [usize; 2],
}

impl Layer {
    /// Whether the signal's patches are far smaller than the output's would be, as in a network's first layer.
    pub fn has_few_channels(&self) -> bool {
        self.filter[2] <= 4.min(self.filter[3] / 8)
    }

    /// Those of the two operands, then the result's.
    pub fn shapes(&self, pass: Pass) -> [Shape; 3] {
        match pass {
            Pass::Output => [self.signal, self.filter, self.output],
            Pass::SignalGradient => [self.filter, self.output, self.signal],
            Pass::FilterGradient => [self.signal, self.output, self.filter],
        }
    }
}

pub trait Windows {
    /// Sums each window times the filter, reversed. Both are `S64`, or of one float type of 4 bytes or more.
    ///
    /// It does nothing if the one `B8` in `only_if` is zero. The device decides, so that the host need not wait.
    fn convolve(&'static self, slide: &Slide, filter: Taps, only_if: Option<&Buffer>, outlet: Outlet) -> Result<()>;

    /// The least or greatest real number under the `B8` mask, or in the whole window. NaN is skipped.
    fn extreme(&'static self, slide: &Slide, mask: Option<Taps>, greatest: bool, output: &Buffer) -> Result<()>;

    /// Whether the window is small enough for [`Windows::ranked`].
    fn can_rank(&self, slide: &Slide) -> bool;

    /// The real number that sorting each window, which is flat, would leave at `rank`. NaN has no fixed place.
    fn ranked(&'static self, slide: &Slide, rank: usize, output: &Buffer) -> Result<()>;

    /// Returns false if the device has nothing better than matrix products. Each array is packed, from offset 0.
    fn layer(&'static self, layer: &Layer, pass: Pass, operands: [&Buffer; 2], output: &Buffer) -> Result<bool>;
}
