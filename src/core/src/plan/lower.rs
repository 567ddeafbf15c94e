//! Writes a pass's program, pushing each movement down to the loads beneath it.

use std::collections::HashMap;
use std::ops::Range;

use super::group::Group;
use super::keep::Kept;
use super::{Limits, Outline};
use crate::graph::{Kind, Misfit, Path};
use crate::program::Code;
use crate::sync::Counted;
use crate::{Access, BinaryOp, DType, EdgeRule, Layout, MAX_RANK, Op, Shape, Step, Value};

/// The most boxes that joins may cut a pass into.
const MAX_BOXES: usize = 16;
/// Boxes of one shape share a program while it has fewer steps and loads than this.
const MAX_SHARED_STEPS: usize = 320;
const MAX_SHARED_ACCESSES: usize = 64;

/// A program, with the entries that give it its memory and its numbers.
pub struct Piece {
    pub space: Shape,
    /// What it folds.
    pub dims: Option<Range<usize>>,
    /// The entry whose primitive runs it.
    pub origin: Option<usize>,
    pub code: Counted<Code>,
    pub scalars: Vec<Source>,
    pub buffers: Vec<usize>,
    /// Each with the load whose offset is still to be added.
    pub accesses: Vec<(Access, Option<usize>)>,
    /// For each result, the entry that it belongs to, and where in that it goes.
    pub outputs: Vec<(usize, Layout)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Entry(usize),
    Zero(DType),
}

/// What would let the lowering go on.
enum Obstacle {
    /// Dividing a dimension of the space into two; or else memory for the entry.
    Split {
        dim: usize,
        first: usize,
        entry: usize,
    },
    /// Cutting the space into two boxes, before a coordinate; or else memory for the entry.
    Cut {
        dim: usize,
        at: usize,
        entry: usize,
    },
    Memory(usize),
}

/// Which elements of an entry are wanted for the elements of the space.
enum Places {
    Mapped(Path),
    /// Those that a value numbers, in an array of this shape.
    Numbered(Value, Shape),
}

/// The entries beneath one movement, which are all computed at the same places.
struct Frame {
    places: Places,
    /// The entry that makes this frame needless by getting memory.
    owner: usize,
    values: HashMap<usize, Value>,
}

/// A part of the pass's elements, and the entry that had it refined.
#[derive(Clone)]
struct Region {
    layout: Layout,
    dims: Option<Range<usize>>,
    cause: usize,
}

#[derive(Clone)]
struct Builder<'a> {
    outline: &'a Outline,
    kept: &'a Kept,
    group: &'a Group,
    space: Shape,
    dims: Option<Range<usize>>,
    steps: Vec<Step>,
    results: Vec<Value>,
    scalars: Vec<Source>,
    buffers: Vec<usize>,
    accesses: Vec<(Access, Option<usize>)>,
    outputs: Vec<(usize, Layout)>,
}

/// The programs that write the entries `written`. Fails with an entry that needs memory first.
pub fn lower(
    outline: &Outline,
    kept: &Kept,
    group: &Group,
    written: &[usize],
    limits: Limits,
) -> Result<Vec<Piece>, usize> {
    let kind = &outline[written[0]].kind;
    let may_cut = group.is_map(outline) && !kind.is_write();
    let whole = Region { layout: Layout::packed(group.space), dims: group.dims.clone(), cause: written[0] };
    let mut regions = match group.planes(outline) {
        Some(dim) => (0..group.space[dim]).rev().map(|plane| whole.slab(dim, plane..plane + 1)).collect(),
        None => vec![whole],
    };
    let (mut builders, mut boxes) = (Vec::<Builder>::new(), 1);
    while let Some(region) = regions.pop() {
        let has_room = |builder: &Builder| {
            builder.space == region.layout.shape
                && builder.steps.len() < MAX_SHARED_STEPS
                && builder.accesses.len() < MAX_SHARED_ACCESSES
        };
        let shared = builders.iter().position(has_room);
        let mut builder = shared.map_or_else(|| Builder::new(outline, kept, group, &region), |n| builders[n].clone());
        match (builder.write(&region, written), shared) {
            (Ok(()), Some(n)) => builders[n] = builder,
            (Ok(()), None) => builders.push(builder),
            (Err(Obstacle::Split { dim, first, entry }), _) => {
                regions.push(region.split(dim, first, entry).filter(|_| !matches!(kind, Kind::Consume)).ok_or(entry)?);
            }
            (Err(Obstacle::Cut { dim, at, entry }), _)
                if may_cut && (boxes < MAX_BOXES || kept.reason(entry).is_some()) =>
            {
                // Single rows have one shape, and so share a program.
                let [before, extent, _] = region.layout.shape.split(dim..dim + 1);
                let is_thin = before == 1 && extent <= limits.thin_rows && extent != 2 * at;
                let cuts = if is_thin { (0..=extent).collect() } else { vec![0, at, extent] };
                regions.extend(cuts.windows(2).rev().map(|ends| region.slab(dim, ends[0]..ends[1])));
                boxes += cuts.len() - 2;
            }
            (Err(Obstacle::Cut { entry, .. } | Obstacle::Memory(entry)), _) => return Err(entry),
        }
    }
    Ok(builders.into_iter().map(Builder::finish).collect())
}

impl Region {
    fn slab(&self, dim: usize, range: Range<usize>) -> Self {
        Self { layout: self.layout.slab(dim, range), ..self.clone() }
    }

    fn split(&self, dim: usize, first: usize, cause: usize) -> Option<Self> {
        let moved = |bound: usize| bound + usize::from(bound > dim);
        let dims = self.dims.clone().map(|dims| moved(dims.start)..moved(dims.end));
        Some(Self { layout: self.layout.split(dim, first)?, dims, cause })
    }
}

impl<'a> Builder<'a> {
    fn new(outline: &'a Outline, kept: &'a Kept, group: &'a Group, region: &Region) -> Self {
        let (steps, results, scalars, buffers, accesses, outputs) = Default::default();
        let (space, dims) = (region.layout.shape, region.dims.clone());
        Self { outline, kept, group, space, dims, steps, results, scalars, buffers, accesses, outputs }
    }

    fn finish(self) -> Piece {
        let Self { group, space, dims, steps, results, scalars, buffers, accesses, outputs, .. } = self;
        Piece {
            space,
            dims,
            origin: group.origin,
            code: Code::new(steps, results),
            scalars,
            buffers,
            accesses,
            outputs,
        }
    }

    fn write(&mut self, region: &Region, written: &[usize]) -> Result<(), Obstacle> {
        let path = Path { space: self.space, access: Access::from(&region.layout), frame: self.group.space };
        let mut frame = Frame { places: Places::Mapped(path), owner: region.cause, values: HashMap::new() };
        for &sink in written {
            let entry = &self.outline[sink];
            let results =
                if entry.kind.is_write() || matches!(entry.kind, Kind::Consume) { entry.inputs() } else { &[sink] };
            for &result in results {
                let value = self.value(&mut frame, result)?;
                self.results.push(value);
            }
            let whole = match &entry.kind {
                Kind::Consume | Kind::Scatter(_) => continue,
                Kind::Assign(part) => Access { offset: 0, ..Access::from(&**part) },
                _ => Access::packed(entry.shape),
            };
            // A region was refined for a load, which the part of an assignment need not agree with.
            let Access { offset, strides, .. } = frame.through(&whole)?.expect("an output has no edge");
            let shape = match &self.dims {
                Some(dims) if entry.shape != self.group.space => self.space.collapsed(dims.clone()),
                _ => self.space,
            };
            self.outputs.push((sink, Layout { shape, strides, offset }));
        }
        Ok(())
    }

    fn value(&mut self, frame: &mut Frame, n: usize) -> Result<Value, Obstacle> {
        if let Some(&known) = frame.values.get(&n) {
            return Ok(known);
        }
        let entry = &self.outline[n];
        let value = match entry.kind {
            _ if self.is_in_memory(n) => self.load(frame, n, &Access::packed(entry.shape), None)?,
            Kind::Scalar(_) => self.scalar(Source::Entry(n), entry.dtype),
            Kind::Origin(_) => self.step(entry.dtype, Op::Given),
            Kind::Position(_) | Kind::Move(_) | Kind::Gather | Kind::Join(..) | Kind::PlaneSum(..) => {
                self.movement(frame, n)?
            }
            _ => {
                let mut operands = [0; 3];
                for (value, &operand) in operands.iter_mut().zip(&entry.operands) {
                    *value = self.value(frame, operand)?;
                }
                let [a, b, c] = operands;
                let op = match entry.kind {
                    Kind::Cast => Op::Cast(a),
                    Kind::Unary(op) => Op::Unary(op, a),
                    Kind::Binary(op) => Op::Binary(op, a, b),
                    Kind::Fold(op, ..) => Op::Fold(op, a, operands[entry.operands.len() - 1]),
                    _ => Op::Select(a, b, c),
                };
                self.step(entry.dtype, op)
            }
        };
        frame.values.insert(n, value);
        Ok(value)
    }

    fn is_in_memory(&self, n: usize) -> bool {
        self.kept.has_memory(self.outline, n) && !self.group.sinks.contains(&n)
    }

    #[inline(never)]
    fn movement(&mut self, frame: &mut Frame, n: usize) -> Result<Value, Obstacle> {
        let (outline, dtype) = (self.outline, self.outline[n].dtype);
        let source = outline[n].operands.first().copied().unwrap_or(n);
        match &outline[n].kind {
            Kind::Position(access) => self.position(frame, dtype, access),
            Kind::Move(access) if outline.load(n).is_some() => {
                self.load(frame, source, &Access { offset: 0, ..access.clone() }, Some(outline.twin(n)))
            }
            Kind::Move(access) if self.is_in_memory(source) => self.load(frame, source, access, None),
            Kind::Move(access) => {
                let value = self.beneath(frame, source, access)?;
                let mut edges = access.edges.clone();
                edges.retain(|edge| edge.rule == EdgeRule::Zero);
                if edges.is_empty() {
                    return Ok(value);
                }
                // The loads give zeros beyond such an edge, but a function of them need not.
                let is_inside =
                    self.position(frame, DType::S32, &Access { offset: 1, strides: [0; MAX_RANK], edges })?;
                let [none, zero] = [DType::S32, dtype].map(|dtype| self.scalar(Source::Zero(dtype), dtype));
                let is_inside = self.step(DType::B8, Op::Binary(BinaryOp::Ne, is_inside, none));
                Ok(self.step(dtype, Op::Select(is_inside, value, zero)))
            }
            Kind::Join(dim, ends) => self.joined(frame, n, *dim, ends),
            &Kind::PlaneSum(dim, count) => {
                let mut plane = Access::packed(outline[source].shape);
                let stride = std::mem::take(&mut plane.strides[dim]) as usize;
                let first = self.beneath(frame, source, &plane)?;
                (1..count).try_fold(first, |sum, number| {
                    let term = self.beneath(frame, source, &Access { offset: number * stride, ..plane.clone() })?;
                    Ok(self.step(dtype, Op::Binary(BinaryOp::Add, sum, term)))
                })
            }
            _ => {
                let places = Places::Numbered(self.value(frame, outline[n].operands[1])?, outline[source].shape);
                self.value(&mut Frame { places, owner: source, values: HashMap::new() }, source)
            }
        }
    }

    /// The value of `source` at the places that `access` gives.
    fn beneath(&mut self, frame: &Frame, source: usize, access: &Access) -> Result<Value, Obstacle> {
        let (dtype, shape) = (self.outline[source].dtype, self.outline[source].shape);
        let Some(access) = frame.through(access)? else { return Ok(self.scalar(Source::Zero(dtype), dtype)) };
        let places = Places::Mapped(Path { space: self.space, access, frame: shape });
        self.value(&mut Frame { places, owner: source, values: HashMap::new() }, source)
    }

    /// The value of the one part of a join that the places lie in.
    fn joined(&mut self, frame: &Frame, n: usize, dim: usize, ends: &[usize]) -> Result<Value, Obstacle> {
        let mut along = Access { offset: 0, strides: [0; MAX_RANK], edges: Vec::new() };
        along.strides[dim] = 1;
        let along = frame.through(&along)?.filter(|along| along.edges.is_empty()).ok_or(Obstacle::Memory(n))?;
        let part = ends.partition_point(|&end| end <= along.offset);
        let (start, end) = (part.checked_sub(1).map_or(0, |before| ends[before]), ends[part]);
        let mut movers = (0..MAX_RANK).filter(|&dim| along.strides[dim] != 0);
        if let Some(dim) = movers.next() {
            let (step, at) = (along.strides[dim], along.offset);
            let inside = if step > 0 { end - at } else { at + 1 - start }.div_ceil(step.unsigned_abs());
            if movers.next().is_some() {
                return Err(Obstacle::Memory(if self.kept.reason(n).is_some() { frame.owner } else { n }));
            }
            if inside < self.space[dim] {
                return Err(Obstacle::Cut { dim, at: inside, entry: n });
            }
        }
        let source = self.outline[n].operands[part];
        self.beneath(frame, source, &Access::of_part(self.outline[source].shape, dim, start))
    }

    #[inline(never)]
    fn load(
        &mut self,
        frame: &Frame,
        source: usize,
        access: &Access,
        origin: Option<usize>,
    ) -> Result<Value, Obstacle> {
        let (dtype, buffer) = (self.outline[source].dtype, number(&mut self.buffers, source));
        if let Places::Numbered(index, shape) = frame.places
            && origin.is_none()
            && *access == Access::packed(shape)
        {
            return Ok(self.step(dtype, Op::Gather { buffer, index }));
        }
        Ok(match frame.through(access)? {
            Some(access) => self.accessing(dtype, (access, origin), |access| Op::Load { buffer, access }),
            None => self.scalar(Source::Zero(dtype), dtype),
        })
    }

    fn position(&mut self, frame: &Frame, dtype: DType, access: &Access) -> Result<Value, Obstacle> {
        Ok(match frame.through(access)? {
            Some(access) => self.accessing(dtype, (access, None), |access| Op::Position { access }),
            None => self.scalar(Source::Zero(dtype), dtype),
        })
    }

    /// Each step that has an access has its own.
    fn accessing(&mut self, dtype: DType, access: (Access, Option<usize>), op: impl Fn(u16) -> Op) -> Value {
        let equals = (0..).zip(&self.accesses).filter(|(_, known)| **known == access);
        let known = equals.map(|(n, _)| op(n)).find(|&op| self.steps.contains(&Step { dtype, op }));
        let op = known.unwrap_or_else(|| {
            self.accesses.push(access);
            op(self.accesses.len() as u16 - 1)
        });
        self.step(dtype, op)
    }

    /// Equal numbers stay apart, so that a kernel's text never depends on their values.
    fn scalar(&mut self, source: Source, dtype: DType) -> Value {
        let op = Op::Scalar(number(&mut self.scalars, source));
        self.step(dtype, op)
    }

    fn step(&mut self, dtype: DType, op: Op) -> Value {
        number(&mut self.steps, Step { dtype, op })
    }
}

impl Frame {
    fn through(&self, access: &Access) -> Result<Option<Access>, Obstacle> {
        match &self.places {
            Places::Mapped(path) => path.then(access).map_err(|misfit| match misfit {
                Misfit::Split(dim, first) => Obstacle::Split { dim, first, entry: self.owner },
                Misfit::Hopeless => Obstacle::Memory(self.owner),
            }),
            // One element serves all places alike.
            Places::Numbered(..) if access.strides == [0; MAX_RANK] && access.edges.is_empty() => {
                Ok(Some(access.clone()))
            }
            Places::Numbered(..) => Err(Obstacle::Memory(self.owner)),
        }
    }
}

/// The number of an item, which is appended if it is new.
fn number<T: PartialEq>(items: &mut Vec<T>, item: T) -> u16 {
    let position = items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    });
    position as u16
}
