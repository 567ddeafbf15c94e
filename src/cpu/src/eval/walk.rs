//! Finds the positions that an access gives to a range of elements, a patch of them at a time.

use std::ops::Range;

use ferrofire_core::{Edge, EdgeRule, MAX_RANK, Shape, Strides};
use smallvec::SmallVec;

/// Evenly spaced positions.
#[derive(Clone, Copy)]
pub struct Run {
    /// `None` where a load gives zeros.
    pub first: Option<isize>,
    pub stride: isize,
    pub len: usize,
}

/// A run that repeats `rows` times, `row_stride` further each time. It lets short dimensions share their set-up.
#[derive(Clone, Copy)]
pub struct Patch {
    pub run: Run,
    pub rows: usize,
    pub row_stride: isize,
}

/// One or more neighbouring dimensions that step as one.
#[derive(Clone, Copy)]
struct Axis<'a> {
    extent: usize,
    stride: isize,
    edge: Option<&'a Edge>,
}

impl Axis<'_> {
    /// The longest run that begins at `coordinate`.
    #[inline]
    fn run(&self, coordinate: usize) -> Run {
        let (stride, left) = (self.stride, self.extent - coordinate);
        let Some(edge) = self.edge else { return Run { first: Some(coordinate as isize * stride), stride, len: left } };
        let (at, extent) = (edge.start + edge.step * coordinate as isize, edge.extent as isize);
        let lap = if (0..extent).contains(&at) { 0 } else { at.div_euclid(extent) };
        // Within a lap the rule is a straight line. A level one goes on through all the laps on its side.
        let slope = match edge.rule {
            EdgeRule::Clamp | EdgeRule::Zero if lap != 0 => 0,
            EdgeRule::Mirror if lap % 2 != 0 => -1,
            _ => 1,
        };
        let room = match (slope == 0, edge.step > 0) {
            (false, true) => (lap + 1) * extent - at,
            (false, false) => at + 1 - lap * extent,
            (true, true) if lap < 0 => -at,
            (true, false) if lap > 0 => at + 1 - extent,
            (true, _) => isize::MAX,
        } as usize;
        let len = if edge.step == 1 { room } else { room.div_ceil(edge.step.unsigned_abs()) };
        let first = edge.source(coordinate).map(|source| source as isize * stride);
        Run { first, stride: slope * edge.step * stride, len: left.min(len) }
    }
}

/// An access with its dimensions merged as far as it allows. There is always an axis.
pub struct Walk<'a> {
    offset: isize,
    axes: SmallVec<[Axis<'a>; 2]>,
}

impl<'a> Walk<'a> {
    #[inline]
    pub fn new(shape: &Shape, offset: usize, strides: &Strides, edges: &'a [Edge]) -> Self {
        let mut axes = SmallVec::<[Axis; 2]>::new();
        let edge = |dim: usize| edges.iter().find(|edge| edge.dim == dim);
        for dim in (0..MAX_RANK).filter(|&dim| shape[dim] != 1 || edge(dim).is_some()) {
            let axis = Axis { extent: shape[dim], stride: strides[dim], edge: edge(dim) };
            match axes.last_mut() {
                Some(last)
                    if last.edge.or(axis.edge).is_none() && axis.stride == last.stride * last.extent as isize =>
                {
                    last.extent *= axis.extent;
                }
                _ => axes.push(axis),
            }
        }
        if axes.is_empty() {
            axes.push(Axis { extent: 1, stride: 1, edge: None });
        }
        Self { offset: offset as isize, axes }
    }

    /// The element counts at whose multiples an axis begins again.
    pub fn seams(&self) -> impl Iterator<Item = usize> {
        self.axes[..self.axes.len() - 1].iter().scan(1, |count, axis| {
            *count *= axis.extent;
            Some(*count)
        })
    }

    /// For each axis that broadcasts: after how many elements the positions repeat, and for how many they go on so.
    pub fn repeats(&self) -> impl Iterator<Item = (usize, usize)> {
        let spans = self.axes.iter().scan(1, |count, axis| {
            let period = *count;
            *count *= axis.extent;
            Some((axis.stride == 0 && axis.edge.is_none()).then_some((period, *count)))
        });
        spans.flatten()
    }

    /// The position of the block's first element, if the others follow it directly.
    #[inline]
    pub fn contiguous(&self, block: &Range<usize>) -> Option<isize> {
        match self.axes[..] {
            [Axis { stride: 1, edge: None, .. }] => Some(self.offset + block.start as isize),
            [Axis { stride: 1, edge: None, extent }, Axis { stride, edge: None, .. }] => {
                let (column, row) = (block.start / extent, block.start % extent);
                (row + block.len() <= extent).then(|| self.offset + column as isize * stride + row as isize)
            }
            _ => {
                let Run { first, stride, len } = self.patch(&self.coordinates(block.start)).run;
                first.filter(|_| stride == 1 && len >= block.len())
            }
        }
    }

    /// Covers the block in order. `visit` also gets the number of elements before the patch.
    #[inline(always)]
    pub fn patches(&self, block: &Range<usize>, mut visit: impl FnMut(usize, Patch)) {
        let (mut coordinates, mut done) = (self.coordinates(block.start), 0);
        while done < block.len() {
            let (mut patch, left) = (self.patch(&coordinates), block.len() - done);
            patch.run.len = patch.run.len.min(left);
            if patch.rows * patch.run.len > left {
                patch.rows = left / patch.run.len;
            }
            visit(done, patch);
            done += patch.rows * patch.run.len;
            coordinates[0] += patch.run.len;
            coordinates[1] += patch.rows - 1;
            for (n, axis) in self.axes[..self.axes.len() - 1].iter().enumerate() {
                if coordinates[n] == axis.extent {
                    coordinates[n] = 0;
                    coordinates[n + 1] += 1;
                }
            }
        }
    }

    #[inline]
    fn coordinates(&self, mut element: usize) -> [usize; MAX_RANK] {
        let (mut coordinates, last) = ([0; MAX_RANK], self.axes.len() - 1);
        for (coordinate, axis) in coordinates.iter_mut().zip(&self.axes[..last]) {
            (*coordinate, element) = (element % axis.extent, element / axis.extent);
        }
        coordinates[last] = element;
        coordinates
    }

    /// The largest patch that begins at `coordinates`.
    #[inline]
    fn patch(&self, coordinates: &[usize; MAX_RANK]) -> Patch {
        let mut patch = Patch { run: self.axes[0].run(coordinates[0]), rows: 1, row_stride: 0 };
        patch.run.first = patch.run.first.map(|first| first + self.offset);
        for (n, axis) in self.axes.iter().enumerate().skip(1) {
            let across = axis.run(coordinates[n]);
            patch.run.first = patch.run.first.zip(across.first).map(|(a, b)| a + b);
            if n == 1 && patch.run.len == self.axes[0].extent {
                (patch.rows, patch.row_stride) = (across.len, across.stride);
            }
        }
        patch
    }
}
