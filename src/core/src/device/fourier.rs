//! Fourier transforms.

use crate::{Buffer, DType, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FftKind {
    Forward,
    Inverse,
    /// Forward, giving the first `len / 2 + 1` rows of the spectrum.
    FromReal,
    /// Inverse, from so many rows. The part of the input that no real array has in its spectrum is ignored.
    ToReal,
}

/// A batch of transforms, each of a packed column-major box. None divides by its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fft {
    pub kind: FftKind,
    /// `C32` or `C64`.
    pub dtype: DType,
    /// Those of the signal, padded with ones.
    pub lengths: [usize; 3],
    pub batches: usize,
}

/// One dimension of a packed array, and the element counts on either side of it.
#[derive(Clone, Copy, Debug)]
pub struct Lines {
    pub before: usize,
    pub len: usize,
    pub after: usize,
}

impl Fft {
    pub fn is_real(&self) -> bool {
        matches!(self.kind, FftKind::FromReal | FftKind::ToReal)
    }

    pub fn is_inverse(&self) -> bool {
        matches!(self.kind, FftKind::Inverse | FftKind::ToReal)
    }

    pub fn spectrum_lengths(&self) -> [usize; 3] {
        let [rows, columns, slices] = self.lengths;
        [if self.is_real() { rows / 2 + 1 } else { rows }, columns, slices]
    }

    /// The elements of all the spectra.
    pub fn spectra_len(&self) -> usize {
        self.spectrum_lengths().iter().product::<usize>() * self.batches
    }

    /// The lines along the first dimension, which alone can be real.
    pub fn first_lines(&self) -> Lines {
        Lines { before: 1, len: self.lengths[0], after: self.lengths[1] * self.lengths[2] * self.batches }
    }

    /// The lines of the spectra along each other dimension that is longer than 1.
    pub fn other_lines(&self) -> impl Iterator<Item = Lines> + use<> {
        let [rows, columns, slices] = self.spectrum_lengths();
        let second = Lines { before: rows, len: columns, after: slices * self.batches };
        let third = Lines { before: rows * columns, len: slices, after: self.batches };
        [second, third].into_iter().filter(|lines| lines.len > 1)
    }
}

/// Where packed elements begin.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub buffer: &'a Buffer,
    pub offset: usize,
}

impl<'a> From<&'a Buffer> for Place<'a> {
    fn from(buffer: &'a Buffer) -> Self {
        Self { buffer, offset: 0 }
    }
}

impl PartialEq for Place<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.buffer.address(), self.offset) == (other.buffer.address(), other.offset)
    }
}

pub trait Fourier {
    /// Transforms, and multiplies by `scale`. The two places lie apart, or for a complex transform may be the same.
    fn fft(&'static self, fft: Fft, scale: f64, input: Place, output: Place) -> Result<()>;
}
