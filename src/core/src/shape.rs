//! The extents of an array.

use std::fmt;
use std::ops::{Deref, Range};

use crate::{Result, error};

/// Clients see four dimensions. The others let a window around each element be part of one expression.
pub const MAX_RANK: usize = 8;

/// Extents, fastest dimension first, padded with ones. Their product times any element size fits an `isize`.
#[derive(Clone, Copy, Eq, Hash)]
#[expect(clippy::derived_hash_with_manual_eq, reason = "equality is the derived one, inlined")]
pub struct Shape([usize; MAX_RANK]);

impl Shape {
    pub const SCALAR: Self = Self([1; MAX_RANK]);
    pub const EMPTY: Self = Self([0, 1, 1, 1, 1, 1, 1, 1]);
    const MAX_ELEMENTS: usize = isize::MAX as usize / 16;

    /// Fails when the elements could not be counted.
    #[inline]
    pub fn new(extents: &[usize]) -> Result<Self> {
        // Zeros are skipped so that the strides of an empty array cannot overflow either.
        match extents.iter().try_fold(1usize, |count, &extent| count.checked_mul(extent.max(1))) {
            Some(..=Self::MAX_ELEMENTS) => {
                let mut shape = Self::SCALAR;
                shape.0[..extents.len()].copy_from_slice(extents);
                Ok(shape)
            }
            _ => Err(error!(NoMemory, "dimensions {extents:?} have more elements than any memory can hold")),
        }
    }

    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.iter().product()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.contains(&0)
    }

    /// The dimensions up to the last that is not 1: one for a single element, none for an empty array.
    #[inline]
    pub fn rank(&self) -> usize {
        if self.is_empty() { 0 } else { self.0.iter().rposition(|&extent| extent != 1).map_or(1, |last| last + 1) }
    }

    /// Whether exactly one dimension is longer than 1, and none is empty.
    #[inline]
    pub fn is_vector(&self) -> bool {
        !self.is_empty() && self.0.iter().filter(|&&extent| extent > 1).count() == 1
    }

    /// Whether `dim` counts a few large planes, such as colours or coordinates, which one program can take side by side.
    #[inline]
    pub fn has_planes(&self, dim: usize) -> bool {
        (2..=9).contains(&self.0[dim]) && self.0[..dim].iter().product::<usize>() >= 64
    }

    /// The dimension of planes whose loss leaves `other`.
    pub fn planes_beyond(&self, other: &Self) -> Option<usize> {
        (0..MAX_RANK).find(|&dim| self.has_planes(dim) && self.collapsed(dim..dim + 1) == *other)
    }

    /// The same number of elements in one column.
    #[inline]
    pub fn flat(&self) -> Self {
        let mut flat = Self::SCALAR;
        flat.0[0] = self.len();
        flat
    }

    pub fn with(&self, dim: usize, extent: usize) -> Result<Self> {
        let mut extents = self.0;
        extents[dim] = extent;
        Self::new(&extents)
    }

    /// With an `extent` that is no larger than the present one, so that nothing can overflow.
    pub fn shortened(&self, dim: usize, extent: usize) -> Self {
        assert!(extent <= self.0[dim].max(1), "lengthening a dimension");
        let mut shape = *self;
        shape.0[dim] = extent;
        shape
    }

    /// What is left after reducing over `dims`.
    #[inline]
    pub fn collapsed(&self, dims: Range<usize>) -> Self {
        Self(std::array::from_fn(|dim| if dims.contains(&dim) { 1 } else { self.0[dim] }))
    }

    /// The element counts before, within and after `dims`.
    #[inline]
    pub fn split(&self, dims: Range<usize>) -> [usize; 3] {
        [0..dims.start, dims.clone(), dims.end..MAX_RANK].map(|part| self.0[part].iter().product())
    }

    /// Dimension `d` of the result is dimension `order[d]` of this; those past `order` stay.
    pub fn permuted(&self, order: &[usize]) -> Self {
        Self(permute(self.0, order))
    }

    /// The largest box of at most `most` elements, or one, whose elements follow each other.
    pub fn leading(&self, most: usize) -> Self {
        Self(std::array::from_fn(|dim| (most / self.0[..dim].iter().product::<usize>()).clamp(1, self.0[dim])))
    }

    /// How many boxes with these sides cover it.
    pub fn boxes(&self, sides: &Self) -> usize {
        self.0.iter().zip(sides.0).map(|(extent, side)| extent.div_ceil(side)).product()
    }

    /// The corner and the shape of one of them.
    pub fn nth_box(&self, sides: &Self, mut number: usize) -> ([usize; MAX_RANK], Self) {
        let (mut corner, mut shape) = ([0; MAX_RANK], *sides);
        for dim in 0..MAX_RANK {
            let count = self.0[dim].div_ceil(sides[dim]);
            (corner[dim], number) = (number % count * sides[dim], number / count);
            shape.0[dim] = sides[dim].min(self.0[dim] - corner[dim]);
        }
        (corner, shape)
    }

    /// The shape that both stretch to, where each extent is equal or 1.
    #[inline]
    pub fn broadcast(&self, other: &Self) -> Result<Self> {
        let mut shape = *self;
        shape.stretch(other).map(|()| shape)
    }

    /// [`Shape::broadcast`] in place.
    #[inline(always)]
    pub(crate) fn stretch(&mut self, other: &Self) -> Result<()> {
        if self != other && *other != Self::SCALAR {
            *self = if *self == Self::SCALAR { *other } else { self.stretched_to_unlike(other)? };
        }
        Ok(())
    }

    fn stretched_to_unlike(&self, other: &Self) -> Result<Self> {
        let mut extents = self.0;
        for (extent, &other_extent) in extents.iter_mut().zip(&other.0) {
            if *extent == 1 {
                *extent = other_extent;
            } else if other_extent != 1 && other_extent != *extent {
                return Err(error!(Size, "dimensions {self} and {other} do not match"));
            }
        }
        Self::new(&extents)
    }
}

pub(crate) fn permute<T: Copy>(values: [T; MAX_RANK], order: &[usize]) -> [T; MAX_RANK] {
    std::array::from_fn(|dim| values[order.get(dim).copied().unwrap_or(dim)])
}

impl PartialEq for Shape {
    /// The derived comparison calls `memcmp`, several times in each operation.
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).fold(0, |difference, (a, b)| difference | a ^ b) == 0
    }
}

impl Deref for Shape {
    type Target = [usize; MAX_RANK];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// As ArrayFire prints dimensions: `[3 2 1 1]`.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let extents: Vec<_> = self.0[..self.rank().max(4)].iter().map(usize::to_string).collect();
        write!(f, "[{}]", extents.join(" "))
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
