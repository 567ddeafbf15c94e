//! What computing one element of a value takes, down to the values that have memory.

use super::keep::Kept;
use super::{Entry, Limits, Outline};
use crate::graph::Kind;
use crate::{BinaryOp, UnaryOp};

#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// In additions. A shared operand counts once for each use.
    pub work: usize,
    pub height: usize,
    /// A bit for each long stretch of memory that it reads; and the elements of the longest.
    pub streams: u64,
    pub longest: usize,
    /// Whether earlier passes have computed a part of it that nothing else holds.
    pub is_stale: bool,
}

impl Cost {
    /// Of an entry that has memory.
    pub fn reading(entry: &Entry, n: usize) -> Self {
        Self { work: 1, streams: 1 << (n % 64), longest: entry.shape.len(), ..Self::default() }
    }

    /// Of computing entry `n`, given what each earlier one costs its users.
    pub fn of(outline: &Outline, kept: &Kept, n: usize, costs: &[Self]) -> Self {
        let (entry, mut cost) = (&outline[n], Self::default());
        for (place, &operand) in entry.operands.iter().enumerate() {
            let (below, times) = (&costs[operand], outline[operand].times);
            cost.work = match entry.kind {
                _ if entry.operands[..place].contains(&operand) => cost.work,
                Kind::Join(..) => cost.work.max(below.work),
                Kind::PlaneSum(_, count) => below.work.saturating_mul(count),
                _ => cost.work.saturating_add(below.work),
            };
            cost.height = cost.height.max(below.height + 1);
            cost.streams |= if 16 * below.longest < entry.shape.len() { 0 } else { below.streams };
            cost.longest = cost.longest.max(below.longest);
            let is_computed = !kept.has_memory(outline, operand) && !outline[operand].is_leaf();
            cost.is_stale |= is_computed && if times > 0 { !outline[operand].is_held } else { below.is_stale };
        }
        cost.work = cost.work.saturating_add(work(entry));
        // The small parts of one array are as far apart as several arrays.
        if outline.load(n).is_some() && 2 * entry.shape.len() <= cost.longest {
            return Self { work: cost.work, ..Self::reading(entry, outline.twin(n)) };
        }
        cost
    }

    /// What computing it costs more than reading it would.
    pub fn excess(&self, limits: Limits) -> usize {
        self.work.saturating_add(limits.store_cost * (self.streams.count_ones() as usize).saturating_sub(1))
    }
}

/// Of the entry's own step.
pub fn work(entry: &Entry) -> usize {
    use BinaryOp::{Atan2, Div, Hypot, Mod, Pow, Remainder};
    use UnaryOp::{Abs, Ceil, Floor, Imag, Neg, Real, Round, SignBit, Trunc};
    match entry.kind {
        Kind::Move(_) if entry.crosses() => 8,
        Kind::Scalar(_) | Kind::Move(_) | Kind::Join(..) => 0,
        Kind::PlaneSum(_, count) => 2 * (count - 1),
        Kind::Unary(Real | Imag | SignBit | Neg | Abs | Floor | Ceil | Trunc | Round) => 1,
        Kind::Gather | Kind::Binary(Div) => 4,
        Kind::Unary(_) | Kind::Binary(Hypot | Mod | Remainder | Pow | Atan2) => 8,
        _ => 1,
    }
}
