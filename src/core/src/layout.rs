//! Where an array's elements lie in a buffer.

use std::ops::Range;

use crate::shape::permute;
use crate::{MAX_RANK, Shape};

/// The distance between neighbours along each dimension, in elements.
pub type Strides = [isize; MAX_RANK];

/// The element at coordinates `c` is number `offset + sum(c[d] * strides[d])` of its buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub shape: Shape,
    pub strides: Strides,
    pub offset: usize,
}

impl Layout {
    /// Column-major, with no gaps, from the start of the buffer.
    #[inline]
    pub fn packed(shape: Shape) -> Self {
        let mut strides = [1; MAX_RANK];
        for dim in 1..MAX_RANK {
            strides[dim] = strides[dim - 1] * shape[dim - 1] as isize;
        }
        Self { shape, strides, offset: 0 }
    }

    /// Whether the elements follow each other in column-major order, at whatever offset.
    #[inline]
    pub fn is_contiguous(&self) -> bool {
        let packed = Self::packed(self.shape).strides;
        (0..MAX_RANK).all(|dim| self.shape[dim] == 1 || self.strides[dim] == packed[dim])
    }

    /// Whether every element lies within a buffer of `len` elements.
    #[inline]
    pub fn fits(&self, len: usize) -> bool {
        let (mut back, mut on) = (0usize, 0usize);
        for (&extent, &stride) in self.shape.iter().zip(&self.strides).filter(|&(&extent, _)| extent != 1) {
            let Some(steps) = extent.checked_sub(1) else { return true };
            let reach = if stride < 0 { &mut back } else { &mut on };
            *reach = reach.saturating_add(steps.saturating_mul(stride.unsigned_abs()));
        }
        back <= self.offset && self.offset.saturating_add(on) < len
    }

    /// The elements of the least buffer that it fits, if they can be counted.
    pub fn reach(&self) -> Option<usize> {
        let mut steps =
            self.shape.iter().zip(self.strides).map(|(&extent, stride)| (extent - 1, stride.max(0) as usize));
        steps.try_fold(self.offset.checked_add(1)?, |reach, (count, stride)| {
            reach.checked_add(count.checked_mul(stride)?)
        })
    }

    /// The part that has `shape`, begins at coordinates `starts` and moves by `steps`, which may be negative.
    #[inline]
    pub fn sliced(&self, shape: Shape, starts: &[usize], steps: &[isize]) -> Self {
        let mut part = Self { shape, ..*self };
        for (dim, (&start, &step)) in starts.iter().zip(steps).enumerate() {
            part.offset = part.offset.wrapping_add_signed(start as isize * self.strides[dim]);
            part.strides[dim] *= step;
        }
        part
    }

    /// The part whose coordinates along `dim` are in `range`.
    pub fn slab(&self, dim: usize, range: Range<usize>) -> Self {
        let offset = self.offset.wrapping_add_signed(range.start as isize * self.strides[dim]);
        Self { shape: self.shape.shortened(dim, range.len()), offset, ..*self }
    }

    /// The same elements with `dim` as two dimensions, of which the first is so long, if there is one to spare.
    pub fn split(&self, dim: usize, first: usize) -> Option<Self> {
        let (mut extents, mut strides) = (*self.shape, self.strides);
        extents.copy_within(dim..MAX_RANK - 1, dim + 1);
        strides.copy_within(dim..MAX_RANK - 1, dim + 1);
        (self.shape[MAX_RANK - 1] == 1).then(|| {
            (extents[dim], extents[dim + 1]) = (first, extents[dim] / first);
            strides[dim + 1] *= first as isize;
            Some(Self { shape: Shape::new(&extents).ok()?, strides, offset: self.offset })
        })?
    }

    /// See [`Shape::permuted`].
    pub fn permuted(&self, order: &[usize]) -> Self {
        Self { shape: self.shape.permuted(order), strides: permute(self.strides, order), offset: self.offset }
    }

    /// The same elements in the same order under another shape, if they are contiguous.
    #[inline]
    pub fn reshaped(&self, shape: Shape) -> Option<Self> {
        self.is_contiguous().then(|| Self { offset: self.offset, ..Self::packed(shape) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reversed_slice_stays_inside_its_buffer() {
        let matrix = Layout::packed(Shape::new(&[4, 3]).unwrap());
        let part = matrix.sliced(Shape::new(&[2, 3]).unwrap(), &[3, 2], &[-2, -1]);
        assert_eq!((part.offset, &part.strides[..2]), (11, &[-2, -4][..]));
        assert!(part.fits(12) && !part.fits(11) && !part.is_contiguous());
        assert!(!Layout { offset: 9, ..part }.fits(12));
    }
}
