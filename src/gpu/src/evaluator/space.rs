//! The elements that a kernel visits, in as few dimensions as its accesses allow.

use std::ops::Range;

use ferrofire_core::{Access, MAX_RANK, Shape};
use smallvec::SmallVec;

/// The names of the three axes: the dimensions before, within and after those that a kernel works along.
pub const AXES: [&str; 3] = ["before", "within", "after"];

/// Neighbouring dimensions of the shape that every access walks as one.
#[derive(Clone, Copy)]
pub struct Dimension {
    /// The first of them, which has their stride and edge.
    pub first: usize,
    pub extent: usize,
    pub axis: usize,
}

pub struct Space {
    /// Each longer than 1.
    pub dimensions: SmallVec<[Dimension; MAX_RANK]>,
    /// The elements along each axis.
    pub lengths: [usize; 3],
}

impl Space {
    pub fn new<'a>(shape: &Shape, within: Range<usize>, accesses: impl Iterator<Item = &'a Access> + Clone) -> Self {
        let mut dimensions = SmallVec::<[Dimension; MAX_RANK]>::new();
        for (dim, &extent) in shape.iter().enumerate().filter(|&(_, &extent)| extent > 1) {
            let axis = usize::from(dim >= within.start) + usize::from(dim >= within.end);
            let merges =
                |last: &Dimension| accesses.clone().all(|access| access.continues(last.first, last.extent, dim));
            match dimensions.last_mut() {
                Some(last) if last.axis == axis && merges(last) => last.extent *= extent,
                _ => dimensions.push(Dimension { first: dim, extent, axis }),
            }
        }
        Self { dimensions, lengths: shape.split(within) }
    }

    /// Whether dimension `n` is the last of its axis, so that no division finds its coordinate.
    pub fn ends_axis(&self, n: usize) -> bool {
        self.dimensions.get(n + 1).is_none_or(|next| next.axis != self.dimensions[n].axis)
    }

    /// Whether `width` elements from any multiple of `width` differ only in their first coordinate, and are not
    /// spread along the last axis.
    pub fn has_runs_of(&self, width: usize) -> bool {
        let whole = |first: &Dimension| self.ends_axis(0) || first.extent.is_multiple_of(width);
        self.dimensions.first().is_some_and(|first| first.axis < 2 && whole(first))
    }

    /// A bound on every number that comes up while finding the positions of `access`.
    pub fn reach(&self, access: &Access) -> usize {
        self.dimensions.iter().fold(access.offset, |reach, dimension| {
            let stride = access.strides[dimension.first].unsigned_abs();
            let span = match access.edge(dimension.first) {
                Some(edge) => stride
                    .saturating_add(2)
                    .saturating_mul(edge.extent)
                    .saturating_add(dimension.extent.saturating_mul(edge.step.unsigned_abs()))
                    .saturating_add(edge.start.unsigned_abs()),
                None => stride.saturating_mul(dimension.extent - 1),
            };
            reach.saturating_add(span)
        })
    }
}
