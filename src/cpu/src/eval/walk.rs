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

/// A run that repeats `rows` times, `row_stride` further in memory and `pitch` elements later each time. It lets short
/// dimensions share their set-up.
#[derive(Clone, Copy)]
pub struct Patch {
    pub run: Run,
    pub rows: usize,
    pub row_stride: isize,
    pub pitch: usize,
}

/// One or more neighbouring dimensions that step as one.
#[derive(Clone, Copy)]
struct Axis<'a> {
    extent: usize,
    stride: isize,
    /// Of its last dimension, and the elements of those before that.
    edge: Option<&'a Edge>,
    unit: usize,
}

impl Axis<'_> {
    /// The longest run that begins at `coordinate`.
    #[inline]
    fn run(&self, coordinate: usize) -> Run {
        let (stride, left) = (self.stride, self.extent - coordinate);
        let Some(edge) = self.edge else { return Run { first: Some(coordinate as isize * stride), stride, len: left } };
        let edge = Edge { start: edge.start * self.unit as isize, extent: edge.extent * self.unit, ..*edge };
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
            let axis = Axis { extent: shape[dim], stride: strides[dim], edge: edge(dim), unit: 1 };
            // Such an edge keeps whole columns in their order, so it holds for their elements too.
            let is_straight = |edge: &Edge| edge.step == 1 && matches!(edge.rule, EdgeRule::Wrap | EdgeRule::Zero);
            match axes.last_mut() {
                Some(last)
                    if last.edge.is_none()
                        && axis.stride == last.stride * last.extent as isize
                        && axis.edge.is_none_or(is_straight) =>
                {
                    *last = Axis { extent: last.extent * axis.extent, stride: last.stride, unit: last.extent, ..axis };
                }
                _ => axes.push(axis),
            }
        }
        if axes.is_empty() {
            axes.push(Axis { extent: 1, stride: 1, edge: None, unit: 1 });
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

    /// Whether an edge breaks its columns, so that they do not lie in one piece each.
    pub fn is_broken(&self) -> bool {
        self.axes[0].edge.is_some() && self.axes[0].extent > 1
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

    /// Where several short axes lead: a walk over those, and one over the rest.
    pub fn split_short(&self, most: usize) -> Option<(usize, [Self; 2])> {
        let (count, len) =
            self.seams().enumerate().take_while(|&(_, len)| len <= most).last().filter(|&(last, _)| last > 0)?;
        let (short, rest) = self.axes.split_at(count + 1);
        Some((len, [Self { offset: 0, axes: short.into() }, Self { offset: self.offset, axes: rest.into() }]))
    }

    /// The first run from an element on.
    #[inline]
    pub fn run_from(&self, element: usize) -> Run {
        let coordinates = self.coordinates(element);
        let run = self.axes[0].run(coordinates[0]);
        Run { first: run.first.zip(self.columns(&coordinates).0).map(|(a, b)| a + b), ..run }
    }

    /// The position of the block's first element, if the others follow it directly.
    #[inline]
    pub fn contiguous(&self, block: &Range<usize>) -> Option<isize> {
        match self.axes[..] {
            [Axis { stride: 1, edge: None, .. }] => Some(self.offset + block.start as isize),
            [Axis { stride: 1, edge: None, extent, .. }, Axis { stride, edge: None, .. }] => {
                let (column, row) = (block.start / extent, block.start % extent);
                (row + block.len() <= extent).then(|| self.offset + column as isize * stride + row as isize)
            }
            _ => {
                let Run { first, stride, len } = self.run_from(block.start);
                first.filter(|_| stride == 1 && len >= block.len())
            }
        }
    }

    /// Covers the block. `visit` also gets the number of elements before the patch.
    #[inline(always)]
    pub fn patches(&self, block: &Range<usize>, mut visit: impl FnMut(usize, Patch)) {
        let (mut coordinates, mut done, pitch) = (self.coordinates(block.start), 0, self.axes[0].extent);
        while done < block.len() {
            // The rest of a column, or else as many whole columns as lie evenly.
            let (left, (base, most, row_stride)) = (block.len() - done, self.columns(&coordinates));
            let rows = if coordinates[0] == 0 && left >= 2 * pitch { most.min(left / pitch) } else { 1 };
            let end = pitch.min(coordinates[0] + left);
            while coordinates[0] < end {
                let Run { first, stride, len } = self.axes[0].run(coordinates[0]);
                let run =
                    Run { first: first.zip(base).map(|(a, b)| a + b), stride, len: len.min(end - coordinates[0]) };
                visit(done, Patch { run, rows, row_stride, pitch });
                (done, coordinates[0]) = (done + run.len, coordinates[0] + run.len);
            }
            done += (rows - 1) * pitch;
            coordinates[1] += rows - 1;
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

    /// Where the column at `coordinates` begins, how many lie evenly from it on, and how far apart.
    #[inline]
    fn columns(&self, coordinates: &[usize; MAX_RANK]) -> (Option<isize>, usize, isize) {
        let (mut base, mut count, mut stride) = (Some(self.offset), 1, 0);
        for (n, axis) in self.axes.iter().enumerate().skip(1) {
            let across = axis.run(coordinates[n]);
            base = base.zip(across.first).map(|(a, b)| a + b);
            if n == 1 {
                (count, stride) = (across.len, across.stride);
            }
        }
        (base, count, stride)
    }
}
