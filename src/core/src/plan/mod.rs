//! Planning: a pure function from the outline of a graph to the passes that compute it.
//!
//! [`keep`] and [`repeats`] choose the values that get memory, [`group`] puts them into as few passes as their order allows, and
//! [`lower`] writes each pass's program. Whatever a pass cannot take in gets memory too, and the planner tries again.

mod cost;
mod group;
mod keep;
mod lower;
mod order;
mod outline;
mod repeats;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use lower::{Piece, Source};
pub use outline::{Entry, Outline};

use crate::Shape;

/// What a plan needs to know about a device.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    /// What starting a pass costs, in additions.
    pub pass_cost: usize,
    /// What writing an element and reading it back costs; and reading one from a further buffer.
    pub store_cost: usize,
    /// Up to so many rows, one program is the quickest way to write unequal parts of a join.
    pub thin_rows: usize,
    /// See [`crate::device::Fused::holds_lines`].
    pub holds_lines: &'a dyn Fn(&Shape, Range<usize>, usize) -> bool,
}

/// Why a value gets memory, and so why a pass ends with it. Of several, a trace shows the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Wanted,
    Consumed,
    Written,
    Overwritten,
    Reused,
    Pinning,
    Reduced,
    Originated,
    Repeated,
    Crossing,
    Unmappable,
    TooLong,
    Copied,
    Overlapping,
}

impl Reason {
    /// As a trace shows it.
    pub fn text(self) -> &'static str {
        match self {
            Self::Wanted => "its values are needed",
            Self::Consumed => "this primitive ends a pass",
            Self::Reduced => "a reduction is used outside its pass, or its lines are too long to go on",
            Self::Originated => "only a short, plain map goes on from a convolution or from random numbers",
            Self::Written => "it writes to an array",
            Self::Overwritten => "an assignment changes a part of it",
            Self::Reused => "an array names it, and it would be computed again",
            Self::Pinning => "it keeps larger inputs alive",
            Self::Repeated => "it is costly, and read at several places",
            Self::Crossing => "a reduction or a scan would read it across its memory",
            Self::Unmappable => "the movements around it do not make one map of indices",
            Self::TooLong => "the program would be too long",
            Self::Copied => "something still needs the values that an assignment changes",
            Self::Overlapping => "an assignment reads other parts of what it writes",
        }
    }
}

/// Where a pass puts its results. Numbers are those of the outline's entries.
#[derive(Debug, PartialEq, Eq)]
pub enum Target {
    /// A new buffer for each.
    Fresh(Vec<usize>),
    /// A part of the memory of `base`, or of a copy if that is still needed.
    Write { entry: usize, base: usize, is_spare: bool },
    /// The caller runs the program.
    Caller,
}

pub struct Pass {
    pub target: Target,
    pub reason: Reason,
    /// One, unless a join divides the elements.
    pub pieces: Vec<Piece>,
    /// The entries that no later pass needs.
    pub done: Vec<usize>,
}

pub struct Plan {
    pub passes: Vec<Pass>,
    /// The entries that outlive the plan, and that it computes without storing them.
    pub repeatable: Vec<usize>,
}

pub fn plan(outline: &Outline, limits: Limits) -> Plan {
    let mut kept = keep::Kept::new(outline);
    // The first round overrates whatever lies on top of a value that it goes on to keep.
    for _ in 0..2 {
        kept.keep_held(outline, limits);
        let groups = group::group(outline, &kept, limits);
        repeats::keep_repeated(outline, &mut kept, &groups, limits);
    }
    loop {
        let groups = group::group(outline, &kept, limits);
        if kept.cut_long(outline, &groups) {
            continue;
        }
        match order::passes(outline, &kept, &groups, limits) {
            Ok(plan) => return plan,
            Err(obstacle) => kept.keep(obstacle, Reason::Unmappable),
        }
    }
}
