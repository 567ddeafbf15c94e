//! The lines of an array along one dimension, laid out as the runs that devices sort.

use ferrofire_core::device::{Packed, Runs};
use ferrofire_core::{Array, DType, Result, Shape, View};

pub struct Lines {
    /// Of the array that they came from.
    shape: Shape,
    pub dim: usize,
    /// Contiguous, with the lines along dimension 0.
    array: Array,
    view: View,
    /// Whether `array` is a copy, which may be overwritten.
    is_copy: bool,
}

impl Lines {
    pub fn new(input: &Array, dim: usize) -> Result<Self> {
        let (shape, order) = (input.shape(), to_front(dim));
        let turned = input.view(|layout| layout.permuted(&order))?;
        let is_copy = !turned.layout().is_contiguous();
        let array = if is_copy { turned.copy()? } else { turned };
        Ok(Self { shape, dim, view: array.stored()?, array, is_copy })
    }

    pub fn packed(&self) -> Packed<'_> {
        Packed { buffer: &self.view.buffer, offset: self.view.layout.offset, dtype: self.array.dtype() }
    }

    pub fn runs(&self, descending: bool) -> Runs<'_> {
        let len = self.shape[self.dim];
        Runs {
            keys: self.packed(),
            len,
            count: self.shape.len() / len,
            descending,
            bits: 8 * self.array.dtype().size(),
        }
    }

    pub fn room_for(&self, dtype: DType) -> Result<Array> {
        Array::uninitialized(self.array.device(), dtype, self.array.shape())
    }

    /// Where the sorted lines can go.
    pub fn output(&self) -> Result<Array> {
        if self.is_copy { Ok(self.array.clone()) } else { self.room_for(self.array.dtype()) }
    }

    /// Lays lines like these along their own dimension again.
    pub fn restore(self, lines: Array) -> Result<Array> {
        restore(lines, self.shape, self.dim)
    }
}

/// Makes an array of `shape` from its packed lines along `dim`.
pub fn restore(lines: Array, shape: Shape, dim: usize) -> Result<Array> {
    let order: [usize; 4] = std::array::from_fn(|d| if d == dim { 0 } else { d + usize::from(d < dim) });
    if lines.layout().permuted(&order).is_contiguous() {
        return lines.reshape(shape);
    }
    lines.view(|layout| layout.permuted(&order))?.copy()
}

fn to_front(dim: usize) -> [usize; 4] {
    std::array::from_fn(|d| if d == 0 { dim } else { d - usize::from(d <= dim) })
}
