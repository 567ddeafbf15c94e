//! How a load turns the coordinates of an element into a position in its buffer.

use crate::{Layout, MAX_RANK, Shape, Strides};

/// Shorter sides would leave a tile mostly empty.
pub const MIN_SIDE: usize = 8;

/// What a load reads beyond the ends of a dimension `a b c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EdgeRule {
    /// `b c | a b c | a b`
    Wrap,
    /// `a a | a b c | c c`
    Clamp,
    /// `b a | a b c | c b`
    Mirror,
    /// `0 0 | a b c | 0 0`
    Zero,
}

/// Along `dim`, coordinate `c` stands for `start + step * c` of a source that is `extent` long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub dim: usize,
    pub rule: EdgeRule,
    pub start: isize,
    pub step: isize,
    pub extent: usize,
}

impl Edge {
    /// The source coordinate that `coordinate` reads, or `None` for a zero.
    #[inline]
    pub fn source(&self, coordinate: usize) -> Option<usize> {
        let (at, extent) = (self.start + self.step * coordinate as isize, self.extent as isize);
        let inside = match self.rule {
            _ if (0..extent).contains(&at) => at,
            EdgeRule::Wrap => at.rem_euclid(extent),
            EdgeRule::Clamp => at.clamp(0, extent - 1),
            EdgeRule::Mirror => {
                let phase = at.rem_euclid(2 * extent);
                phase.min(2 * extent - 1 - phase)
            }
            EdgeRule::Zero => return None,
        };
        Some(inside as usize)
    }
}

/// Position `offset + sum(c[d] * strides[d])`, after each edge has mapped its coordinate.
///
/// A dimension of extent 1 has stride 0 and no edge, so an access holds for every shape that its own broadcasts to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Access {
    pub offset: usize,
    pub strides: Strides,
    /// At most one for each dimension, in their order; only where some coordinate leaves the source.
    pub edges: Vec<Edge>,
}

impl From<&Layout> for Access {
    #[inline]
    fn from(layout: &Layout) -> Self {
        let strides = std::array::from_fn(|dim| if layout.shape[dim] == 1 { 0 } else { layout.strides[dim] });
        Self { offset: layout.offset, strides, edges: Vec::new() }
    }
}

impl Access {
    #[inline]
    pub fn packed(shape: Shape) -> Self {
        Self::from(&Layout::packed(shape))
    }

    /// Reads a packed part that lies from `start` on along `dim` of a join, by the join's coordinates.
    pub fn of_part(shape: Shape, dim: usize, start: usize) -> Self {
        let access = Self::packed(shape);
        Self { offset: (start * access.strides[dim] as usize).wrapping_neg(), ..access }
    }

    /// The first long dimension, if it strides across memory, and a later one along which the elements are neighbours.
    pub fn crossing(&self, shape: &Shape) -> Option<[usize; 2]> {
        let mut long = (0..MAX_RANK).filter(|&dim| shape[dim] > 1);
        let down = long.next().filter(|&dim| self.strides[dim].unsigned_abs() >= MIN_SIDE && shape[dim] >= MIN_SIDE)?;
        let across = long.find(|&dim| self.strides[dim] == 1 && shape[dim] >= MIN_SIDE)?;
        self.edges.is_empty().then_some([down, across])
    }

    /// Reads a box of `shape` whose corner lies at `starts` in `source`, or `None` if it holds nothing but zeros.
    pub fn window(source: &Layout, shape: &Shape, starts: &[isize], rule: EdgeRule) -> Option<Self> {
        let mut access = Self::from(source);
        for dim in 0..MAX_RANK {
            let edge =
                Edge { dim, rule, start: starts.get(dim).copied().unwrap_or(0), step: 1, extent: source.shape[dim] };
            let inside = edge.start >= 0 && edge.start as usize + shape[dim] <= edge.extent;
            if inside || shape[dim] == 1 || edge.extent == 1 && rule != EdgeRule::Zero {
                access.offset = access.offset.wrapping_add_signed(edge.source(0)? as isize * access.strides[dim]);
                if shape[dim] == 1 {
                    access.strides[dim] = 0;
                }
            } else {
                access.edges.push(edge);
            }
        }
        Some(access)
    }

    pub fn edge(&self, dim: usize) -> Option<&Edge> {
        self.edges.iter().find(|edge| edge.dim == dim)
    }

    /// Whether stepping along `outer` continues where the `extent` steps along `inner` end, so that they can merge.
    pub fn continues(&self, inner: usize, extent: usize, outer: usize) -> bool {
        self.strides[outer] == self.strides[inner] * extent as isize
            && self.edge(inner).is_none()
            && self.edge(outer).is_none()
    }
}
