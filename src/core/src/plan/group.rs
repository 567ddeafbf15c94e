//! Puts the values that get memory into as few passes as their order allows.

use std::ops::Range;

use super::keep::Kept;
use super::{Limits, Outline};
use crate::graph::Kind;
use crate::{ReduceOp, Shape};

/// The most times that a pass goes over a line to fold it. Each stage makes a kernel longer.
const MAX_STAGES: usize = 4;
/// The most steps that go on from an origin. Its kernel repeats them for each of a thread's elements.
const MAX_SEQUEL: usize = 48;
/// How many passes back a value looks for one to join.
const LOOK_BACK: usize = 16;

/// The values that one pass computes.
pub struct Group {
    pub space: Shape,
    /// What its reductions fold.
    pub dims: Option<Range<usize>>,
    /// The entry whose primitive runs it.
    pub origin: Option<usize>,
    /// The entries that it ends with, in order.
    pub sinks: Vec<usize>,
    /// Those, and all that it computes for them, in order.
    pub members: Vec<usize>,
    /// The entries whose memory it reads.
    pub reads: Vec<usize>,
    /// Whether it takes no other value.
    is_closed: bool,
    /// Whether it has a join or a crossing, which only a plain map goes over well.
    is_uneven: bool,
    /// The size of the floats that it adds or multiplies, on which their order depends.
    summed: Option<usize>,
    /// Whether something in it goes on from a reduction.
    is_staged: bool,
}

/// What one sink needs from others.
struct Needs {
    /// The entries with memory that it reads only at its own places, and those that it reads elsewhere.
    aligned: Vec<usize>,
    moved: Vec<usize>,
}

/// In an order in which each comes after those that it reads.
pub fn group(outline: &Outline, kept: &Kept, limits: Limits) -> Vec<Group> {
    let mut groups = Vec::<Group>::new();
    // For each sink, its group, and how many reductions of that group lie on the longest way down from it.
    let mut homes: Vec<Option<(usize, usize)>> = vec![None; outline.len()];
    let mut seen = vec![[usize::MAX; 2]; outline.len()];
    for sink in (0..outline.len()).filter(|&n| kept.reason(n).is_some()) {
        let (own, needs) = Group::of(outline, kept, sink, &mut seen);
        let is_fold = usize::from(own.dims.is_some());
        let earliest = own.reads.iter().filter_map(|&read| homes[read]).map(|(home, _)| home).max().unwrap_or(0);
        let joined = (earliest.max(groups.len().saturating_sub(LOOK_BACK))..groups.len()).find_map(|number| {
            let inside = |n: &usize| homes[*n].filter(|&(home, _)| home == number).map(|(_, stage)| stage);
            let (group, stage) = (&groups[number], needs.aligned.iter().filter_map(inside).max());
            let is_related = stage.is_some() || own.reads.iter().any(|read| group.reads.contains(read));
            let stage = stage.unwrap_or(0);
            let fits = kept.segments[group.sinks[0]] == kept.segments[sink]
                && needs.moved.iter().all(|n| inside(n).is_none())
                && group.takes(outline, &own, is_related, stage, limits);
            fits.then_some((number, stage))
        });
        homes[sink] = Some(joined.map_or((groups.len(), is_fold), |(number, stage)| (number, stage + is_fold)));
        match joined {
            Some((number, stage)) => groups[number].absorb(own, stage),
            None => groups.push(own),
        }
    }
    groups
}

impl Group {
    /// `seen` notes the last sink that reached each entry, at its own places and at others.
    fn of(outline: &Outline, kept: &Kept, sink: usize, seen: &mut [[usize; 2]]) -> (Self, Needs) {
        let (entry, mut members) = (&outline[sink], Vec::new());
        let mut needs = Needs { aligned: Vec::new(), moved: Vec::new() };
        let mut waiting = vec![(sink, false)];
        while let Some((n, is_moved)) = waiting.pop() {
            if std::mem::replace(&mut seen[n][usize::from(is_moved)], sink) == sink {
                continue;
            }
            if n != sink && kept.has_memory(outline, n) {
                if is_moved { &mut needs.moved } else { &mut needs.aligned }.push(n);
                continue;
            }
            members.push(n);
            let operands = outline[n].inputs().iter().enumerate();
            waiting.extend(operands.map(|(place, &operand)| (operand, is_moved || outline[n].moves(place))));
        }
        members.sort_unstable();
        members.dedup();
        let base = entry.kind.is_write().then(|| entry.operands[0]);
        let (dims, op) = match &entry.kind {
            Kind::Fold(op, dims, _) => (Some(dims.clone()), Some(*op)),
            _ => (None, None),
        };
        let is_arithmetic = matches!(op, Some(ReduceOp::Sum | ReduceOp::Product));
        // Devices fold complex extremes in an order of their own, since the first of equals wins.
        let is_ordered = op.is_some() && !is_arithmetic && entry.dtype.is_complex();
        let group = Self {
            space: entry.space(),
            dims,
            origin: matches!(entry.kind, Kind::Origin(_)).then_some(sink),
            sinks: vec![sink],
            reads: needs.aligned.iter().chain(&needs.moved).copied().chain(base).collect(),
            is_closed: is_ordered || base.is_some() || matches!(entry.kind, Kind::Consume),
            is_uneven: members.iter().any(|&n| matches!(outline[n].kind, Kind::Join(..)) || outline[n].crosses()),
            summed: (is_arithmetic && entry.dtype.is_float()).then(|| entry.dtype.size()),
            is_staged: false,
            members,
        };
        (group, needs)
    }

    /// Whether it can compute `other` too, which goes on from `stage` of its reductions.
    fn takes(&self, outline: &Outline, other: &Self, is_related: bool, stage: usize, limits: Limits) -> bool {
        if self.is_closed || other.is_closed || other.origin.is_some() {
            return false;
        }
        if self.origin.is_some() {
            let is_plain = other.dims.is_none() && !other.is_uneven && self.space == other.space;
            return is_plain && is_related && self.members.len() + other.members.len() <= MAX_SEQUEL;
        }
        let Some(dims) = self.dims.as_ref().or(other.dims.as_ref()) else { return self.space == other.space };
        let is_line = other.dims.is_none() && stage > 0 && other.space == self.space.collapsed(dims.clone());
        let is_alike = (self.space == other.space || is_line)
            && other.dims.iter().all(|own| own == dims)
            && self.summed.zip(other.summed).is_none_or(|(own, others)| own == others)
            && [self, other].iter().all(|group| group.dims.is_some() || !group.is_uneven);
        let sinks = self.sinks.iter().chain(&other.sinks).map(|&sink| outline[sink].dtype.size());
        let goes_on = || {
            let size = self.summed.or(other.summed).or(sinks.max()).unwrap_or(1);
            stage + usize::from(other.dims.is_some()) <= MAX_STAGES
                && (limits.holds_lines)(&self.space, dims.clone(), size)
        };
        is_alike && is_related && (stage == 0 && !self.is_staged || goes_on())
    }

    fn absorb(&mut self, other: Self, stage: usize) {
        self.dims = self.dims.take().or(other.dims);
        self.members.extend(other.members);
        self.members.sort_unstable();
        self.members.dedup();
        self.reads.extend(other.reads.into_iter().filter(|read| !self.sinks.contains(read)));
        self.sinks.extend(other.sinks);
        self.is_uneven |= other.is_uneven;
        self.summed = self.summed.or(other.summed);
        self.is_staged |= stage > 0;
    }

    /// Whether it writes one element for each that it computes, in any order.
    pub fn is_map(&self, outline: &Outline) -> bool {
        self.dims.is_none() && !matches!(outline[self.sinks[0]].kind, Kind::Consume | Kind::Scatter(_))
    }

    /// The dimension whose planes it takes side by side, to compute only once what they have in common.
    pub fn planes(&self, outline: &Outline) -> Option<usize> {
        let computed =
            self.members.iter().filter(|&&n| !outline[n].is_leaf() && !matches!(outline[n].kind, Kind::Move(_)));
        let is_plain = self.sinks.iter().all(|&sink| outline[sink].is_plain());
        computed.filter(|_| is_plain).find_map(|&n| self.space.planes_beyond(&outline[n].shape))
    }

    /// Whether it computes values of this shape once for each line.
    pub fn has_line(&self, shape: &Shape) -> bool {
        self.is_staged && self.dims.clone().is_some_and(|dims| self.space.collapsed(dims) == *shape)
    }
}
