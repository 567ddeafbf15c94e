//! One access through another, so that movement reaches the loads beneath a lazy array.

use smallvec::SmallVec;

use super::{Access, Edge, EdgeRule};
use crate::{MAX_RANK, Shape};

/// How the elements of `space` find those of `frame`, counted in column-major order.
#[derive(Clone)]
pub struct Path {
    pub space: Shape,
    pub access: Access,
    pub frame: Shape,
}

/// Why no single access follows a path and then another access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misfit {
    /// One would, if this dimension of the space were two, of which the first were so long.
    Split(usize, usize),
    Hopeless,
}

/// Neighbouring dimensions of the frame that the second access walks as one.
struct Digit<'a> {
    /// The distance in the frame of one step along it.
    unit: usize,
    extent: usize,
    stride: isize,
    edge: Option<&'a Edge>,
}

impl Digit<'_> {
    /// Its share of a distance in the frame.
    fn of(&self, distance: isize) -> isize {
        (distance.unsigned_abs() / self.unit % self.extent) as isize * distance.signum()
    }
}

impl Path {
    /// The access over the space that reads what `inner` reads over the frame; `None` if that is nothing but zeros.
    pub fn then(&self, inner: &Access) -> Result<Option<Access>, Misfit> {
        let mut result = Access { offset: inner.offset, strides: [0; MAX_RANK], edges: self.access.edges.clone() };
        for digit in self.digits(inner) {
            let (start, movers) = (digit.of(self.access.offset as isize), self.movers(&digit)?);
            let mut advance = |count: isize| result.offset = result.offset.wrapping_add_signed(count * digit.stride);
            match (digit.edge, &movers[..]) {
                (None, _) => {
                    advance(start);
                    movers.iter().for_each(|&(dim, step)| result.strides[dim] += step * digit.stride);
                }
                (Some(edge), []) => match edge.source(start as usize) {
                    Some(source) => advance(source as isize),
                    None => return Ok(None),
                },
                (Some(edge), &[(dim, step)]) if step * digit.unit as isize == self.access.strides[dim] => {
                    let edge = Edge { dim, start: edge.start + edge.step * start, step: edge.step * step, ..*edge };
                    result.strides[dim] = digit.stride;
                    match result.edges.iter_mut().find(|outer| outer.dim == dim) {
                        Some(outer) => *outer = outer.then(&edge).ok_or(Misfit::Hopeless)?,
                        None => result.edges.push(edge),
                    }
                }
                _ => return Err(Misfit::Hopeless),
            }
        }
        Ok(Some(result.simplified(&self.space)))
    }

    /// The first and the last coordinate that it visits along each dimension of the frame, if it carries into none.
    pub fn bounds(&self) -> Option<[[isize; 2]; MAX_RANK]> {
        let (mut bounds, mut unit) = ([[0; 2]; MAX_RANK], 1);
        for (dim, &extent) in self.frame.iter().enumerate() {
            let digit = Digit { unit, extent, stride: 0, edge: None };
            bounds[dim] = self.reach(&digit, &self.movers(&digit).ok()?);
            unit *= extent;
        }
        Some(bounds)
    }

    fn digits<'a>(&self, inner: &'a Access) -> SmallVec<[Digit<'a>; 4]> {
        let (mut digits, mut unit, mut first) = (SmallVec::<[Digit; 4]>::new(), 1, 0);
        for (dim, &extent) in self.frame.iter().enumerate().filter(|&(_, &extent)| extent > 1) {
            match digits.last_mut() {
                Some(last) if inner.continues(first, last.extent, dim) => last.extent *= extent,
                _ => {
                    digits.push(Digit { unit, extent, stride: inner.strides[dim], edge: inner.edge(dim) });
                    first = dim;
                }
            }
            unit *= extent;
        }
        digits
    }

    /// How many places the path takes along a dimension of the space.
    fn count(&self, dim: usize) -> usize {
        self.access.edge(dim).map_or(self.space[dim], |edge| edge.extent)
    }

    /// The dimensions of the space that move along a digit, and their steps, provided that none leaves it.
    fn movers(&self, digit: &Digit) -> Result<SmallVec<[(usize, isize); 2]>, Misfit> {
        let steps = (0..MAX_RANK).map(|dim| (dim, digit.of(self.access.strides[dim])));
        let movers: SmallVec<[_; 2]> = steps.filter(|&(_, step)| step != 0).collect();
        let [first, last] = self.reach(digit, &movers);
        if first >= 0 && last < digit.extent as isize {
            return Ok(movers);
        }
        let split = movers.iter().find_map(|&(dim, step)| {
            let (lap, count) = (digit.extent / step.unsigned_abs(), self.space[dim]);
            let is_even = lap * step.unsigned_abs() == digit.extent && count > lap && count.is_multiple_of(lap);
            (is_even && self.access.edge(dim).is_none()).then_some(Misfit::Split(dim, lap))
        });
        Err(split.unwrap_or(Misfit::Hopeless))
    }

    fn reach(&self, digit: &Digit, movers: &[(usize, isize)]) -> [isize; 2] {
        let mut ends = [digit.of(self.access.offset as isize); 2];
        movers.iter().for_each(|&(dim, step)| ends[usize::from(step > 0)] += step * (self.count(dim) as isize - 1));
        ends
    }
}

impl Edge {
    /// The one rule that does both. A shift of a shift is the only pair that has one.
    fn then(&self, inner: &Self) -> Option<Self> {
        let both_wrap = self.rule == EdgeRule::Wrap && inner.rule == EdgeRule::Wrap;
        let (start, step) = (inner.start + inner.step * self.start, inner.step * self.step);
        (both_wrap && self.extent.is_multiple_of(inner.extent)).then_some(Self { start, step, ..*inner })
    }
}

impl Access {
    /// Without the edges that change nothing.
    fn simplified(mut self, space: &Shape) -> Self {
        let Self { offset, strides, edges } = &mut self;
        edges.retain(|edge| {
            let stride = &mut strides[edge.dim];
            let ends = [0, space[edge.dim] as isize - 1].map(|at| edge.start + edge.step * at);
            if ends.iter().all(|end| (0..edge.extent as isize).contains(end)) {
                (*offset, *stride) = (offset.wrapping_add_signed(edge.start * *stride), edge.step * *stride);
                return false;
            }
            *stride != 0 || edge.rule == EdgeRule::Zero
        });
        edges.sort_by_key(|edge| edge.dim);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Layout;

    /// The position that an access gives each element of a shape.
    fn positions(access: &Access, shape: &Shape) -> Vec<Option<usize>> {
        let position = |mut number: usize| {
            (0..MAX_RANK).try_fold(access.offset, |position, dim| {
                let at = number % shape[dim];
                number /= shape[dim];
                let at = access.edge(dim).map_or(Some(at), |edge| edge.source(at))?;
                Some(position.wrapping_add_signed(at as isize * access.strides[dim]))
            })
        };
        (0..shape.len()).map(position).collect()
    }

    /// A slice, a permutation, a reshape or a window of a packed array.
    fn movement(source: Shape, draw: &mut impl FnMut(usize) -> usize) -> (Shape, Access) {
        let packed = Layout::packed(source);
        let layout = match draw(4) {
            0 => packed.permuted(&[[1, 0, 2], [2, 0, 1], [0, 2, 1]][draw(3)]),
            1 => packed.reshaped(Shape::new(&[source[1], source[0] * source[2]]).unwrap()).unwrap(),
            2 => {
                let steps = [0, 1, 2].map(|_| [1, 2, -1][draw(3)]);
                let counts = [0, 1, 2].map(|dim| 1 + draw(source[dim].div_ceil(isize::unsigned_abs(steps[dim]))));
                let starts = [0, 1, 2].map(|dim| if steps[dim] < 0 { source[dim] - 1 } else { 0 });
                packed.sliced(Shape::new(&counts).unwrap(), &starts, &steps)
            }
            _ => {
                let shape = Shape::new(&[0, 1, 2].map(|dim| source[dim] * (1 + draw(2)))).unwrap();
                let rule = [EdgeRule::Wrap, EdgeRule::Clamp, EdgeRule::Mirror, EdgeRule::Zero][draw(4)];
                let access = Access::window(&packed, &shape, &[0, 1].map(|_| draw(3) as isize - 1), rule);
                return access.map_or((source, Access::packed(source)), |access| (shape, access));
            }
        };
        (layout.shape, Access::from(&layout))
    }

    #[test]
    fn two_movements_read_what_their_composition_reads() {
        let mut state = 1u64;
        let mut draw = |count: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) as usize % count
        };
        let mut composed = 0;
        for _ in 0..20_000 {
            let (frame, inner) = movement(Shape::new(&[0; 3].map(|_| 1 + draw(4))).unwrap(), &mut draw);
            let (space, access) = movement(frame, &mut draw);
            let beneath = positions(&inner, &frame);
            let wanted: Vec<_> = positions(&access, &space).into_iter().map(|at| beneath[at?]).collect();
            if let Ok(both) = (Path { space, access, frame }).then(&inner) {
                assert_eq!(both.map_or(vec![None; space.len()], |both| positions(&both, &space)), wanted);
                composed += 1;
            }
        }
        assert!(composed > 15_000, "only {composed} composed");
    }
}
