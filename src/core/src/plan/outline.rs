//! A graph as the planner sees it: a list, with no memory and no device.

use smallvec::SmallVec;

use crate::graph::Kind;
use crate::{Access, DType, MAX_RANK, Shape};

pub struct Entry {
    pub dtype: DType,
    pub shape: Shape,
    pub kind: Kind,
    /// Earlier entries.
    pub operands: SmallVec<[usize; 3]>,
    /// Whether it must be stored.
    pub is_wanted: bool,
    /// Whether anything outside the list refers to it.
    pub is_held: bool,
    /// Whether a client has it, and it may keep more memory alive than it would take.
    pub is_watched: bool,
    /// Whether it is stored and large, and only expressions keep it alive.
    pub is_orphan: bool,
    /// How often passes have computed it before.
    pub times: u8,
}

/// Every node that some roots need, once, and after its operands.
#[derive(Default)]
pub struct Outline(pub Vec<Entry>);

impl std::ops::Deref for Outline {
    type Target = [Entry];

    fn deref(&self) -> &[Entry] {
        &self.0
    }
}

impl Outline {
    /// How far back a load looks for its equal.
    const LOOK_BACK: usize = 64;

    /// The access of a move that reads memory whatever the plan. Its offset, like a scalar's value, is no part of a
    /// plan, so a loop over the columns of a matrix makes the same one each time round.
    pub fn load(&self, n: usize) -> Option<&Access> {
        let Kind::Move(access) = &self[n].kind else { return None };
        let source = &self[self[n].operands[0]].kind;
        (matches!(source, Kind::Stored) || source.is_write()).then_some(access)
    }

    /// The first load that reads the same as load `n`.
    pub fn twin(&self, n: usize) -> usize {
        let is_twin = |&other: &usize| self[other].operands == self[n].operands && self.load(other) == self.load(n);
        (n.saturating_sub(Self::LOOK_BACK)..n).find(is_twin).unwrap_or(n)
    }

    /// The offset that a plan leaves out of a load or an assignment.
    pub fn offset(&self, n: usize) -> usize {
        match &self[n].kind {
            Kind::Move(access) => access.offset,
            Kind::Assign(part) => part.offset,
            _ => 0,
        }
    }

    /// Appends all that a plan depends on.
    pub fn describe(&self, key: &mut Vec<u64>) {
        for (n, entry) in self.iter().enumerate() {
            let (tag, detail) = match &entry.kind {
                Kind::Stored => (0, 0),
                Kind::Scalar(_) => (1, 0),
                Kind::Position(_) => (2, 0),
                Kind::Cast => (3, 0),
                Kind::Unary(op) => (4, *op as usize),
                Kind::Binary(op) => (5, *op as usize),
                Kind::Select => (6, 0),
                Kind::Move(_) => (7, 0),
                Kind::Gather => (8, 0),
                Kind::Join(dim, _) => (9, *dim),
                Kind::Fold(op, ..) => (10, *op as usize),
                Kind::Assign(_) => (11, 0),
                Kind::Scatter(_) => (12, 0),
                Kind::Consume => (13, 0),
                Kind::PlaneSum(dim, count) => (14, dim + MAX_RANK * count),
                Kind::Origin(_) => (15, 0),
            };
            let facts = [entry.is_wanted, entry.is_held, entry.is_watched, entry.is_orphan];
            let facts = facts.into_iter().fold(0, |bits, fact| 2 * bits + u8::from(fact));
            let count = entry.operands.len() as u8;
            key.push(u64::from_le_bytes([tag, detail as u8, entry.dtype as u8, facts, entry.times, count, 0, 0]));
            key.extend(entry.operands.iter().map(|&operand| operand as u64));
            match &entry.kind {
                // Their shapes follow from their operands'.
                Kind::Scalar(_) | Kind::Cast | Kind::Unary(_) | Kind::Binary(_) | Kind::Select | Kind::Gather => {}
                Kind::Stored | Kind::Consume | Kind::PlaneSum(..) | Kind::Origin(_) => {
                    describe_shape(&entry.shape, key)
                }
                Kind::Position(access) | Kind::Move(access) => {
                    describe_shape(&entry.shape, key);
                    key.push(if self.load(n).is_some() { self.twin(n) } else { access.offset } as u64);
                    key.extend(access.strides[..entry.shape.rank()].iter().map(|&stride| stride as u64));
                    key.push(access.edges.len() as u64);
                    for edge in &access.edges {
                        key.extend([edge.dim as u64, edge.rule as u64, edge.start as u64, edge.step as u64]);
                        key.push(edge.extent as u64);
                    }
                }
                Kind::Join(_, ends) => {
                    describe_shape(&entry.shape, key);
                    key.extend(ends.iter().map(|&end| end as u64));
                }
                Kind::Fold(_, dims, space) => {
                    describe_shape(space, key);
                    key.extend([dims.start as u64, dims.end as u64]);
                }
                Kind::Assign(part) => {
                    describe_shape(&part.shape, key);
                    key.extend(part.strides[..part.shape.rank()].iter().map(|&stride| stride as u64));
                }
                Kind::Scatter(space) => describe_shape(space, key),
            }
        }
    }
}

/// No extent is zero, so one ends the list.
#[inline]
fn describe_shape(shape: &Shape, key: &mut Vec<u64>) {
    key.extend(shape[..shape.rank()].iter().map(|&extent| extent as u64));
    key.push(0);
}

impl Entry {
    /// Whether it costs its users no more than a load would.
    pub fn is_leaf(&self) -> bool {
        matches!(self.kind, Kind::Stored | Kind::Scalar(_) | Kind::Position(_))
    }

    /// Whether it reads its operands at other places than its own; operand `n`, at least.
    pub fn moves(&self, n: usize) -> bool {
        matches!(self.kind, Kind::Move(_) | Kind::Join(..) | Kind::PlaneSum(..) | Kind::Origin(_))
            || matches!(self.kind, Kind::Gather) && n == 0
    }

    /// The elements that the pass which stores it goes over.
    pub fn space(&self) -> Shape {
        match &self.kind {
            Kind::Fold(.., space) | Kind::Scatter(space) => *space,
            Kind::Assign(part) => part.shape,
            _ => self.shape,
        }
    }

    /// Whether the pass that stores it is a map to new memory.
    pub fn is_plain(&self) -> bool {
        !self.kind.needs_own_pass() && !matches!(self.kind, Kind::Consume)
    }

    /// The operands that its program computes: all but the array that it writes to.
    pub fn inputs(&self) -> &[usize] {
        &self.operands[usize::from(self.kind.is_write())..]
    }

    /// Whether neighbouring elements lie in different cache lines, while those along another dimension are neighbours.
    pub fn crosses(&self) -> bool {
        matches!(&self.kind, Kind::Move(access) if access.crossing(&self.shape).is_some())
    }
}
