//! Chooses the values that get memory. Everything else is computed where it is used.

use super::cost::Cost;
use super::group::Group;
use super::{Entry, Limits, Outline, Reason};
use crate::graph::Kind;

/// A held value on top of so long a chain is stored at once: the write is a small part of the work.
const TALL: usize = 32;
/// Longer programs compile slowly, and run out of registers or arguments.
const MAX_STEPS: usize = 256;
const MAX_SOURCES: usize = 32;

pub struct Kept {
    reasons: Vec<Option<Reason>>,
    /// Entries of different segments share no pass.
    pub segments: Vec<usize>,
}

impl Kept {
    /// The values that need memory.
    pub fn new(outline: &Outline) -> Self {
        let mut kept = Self { reasons: vec![None; outline.len()], segments: vec![0; outline.len()] };
        for (n, entry) in outline.iter().enumerate() {
            match entry.kind {
                Kind::Consume => kept.keep(n, Reason::Consumed),
                Kind::Assign(_) | Kind::Scatter(_) => kept.keep(n, Reason::Written),
                Kind::Stored => {}
                _ if entry.is_wanted => kept.keep(n, Reason::Wanted),
                Kind::Fold(..) => kept.keep(n, Reason::Reduced),
                Kind::Origin(_) => kept.keep(n, Reason::Originated),
                _ => {}
            }
            if entry.kind.is_write() && !kept.has_memory(outline, entry.operands[0]) {
                kept.keep(entry.operands[0], Reason::Overwritten);
            }
        }
        kept
    }

    /// Keeps, or decides anew about, the values that something outside the graph is better off with.
    pub fn keep_held(&mut self, outline: &Outline, limits: Limits) {
        let mut costs = Vec::with_capacity(outline.len());
        for (n, entry) in outline.iter().enumerate() {
            let cost = Cost::of(outline, self, n, &costs);
            if matches!(self.reasons[n], None | Some(Reason::Reused | Reason::Pinning)) {
                self.reasons[n] = worth_holding(outline, entry, &cost, limits);
            }
            costs.push(if self.has_memory(outline, n) { Cost::reading(entry, n) } else { cost });
        }
    }

    pub fn keep(&mut self, n: usize, reason: Reason) {
        self.reasons[n] = Some(reason);
    }

    pub fn release(&mut self, n: usize) {
        self.reasons[n] = None;
    }

    /// `None` unless a pass of this plan ends with it.
    pub fn reason(&self, n: usize) -> Option<Reason> {
        self.reasons[n]
    }

    pub fn has_memory(&self, outline: &Outline, n: usize) -> bool {
        self.reasons[n].is_some() || matches!(outline[n].kind, Kind::Stored)
    }

    /// Cuts each group that is too long into segments, where few values cross. Returns whether there was one.
    pub fn cut_long(&mut self, outline: &Outline, groups: &[Group]) -> bool {
        let mut has_cut = false;
        for group in groups {
            let steps: Vec<usize> = group.members.iter().copied().filter(|&n| !self.is_source(outline, n)).collect();
            let mut last_uses = vec![0; outline.len()];
            for (place, &step) in steps.iter().enumerate() {
                outline[step].operands.iter().for_each(|&operand| last_uses[operand] = place);
            }
            let mut start = 0;
            while let Some(most) = self.longest_segment(outline, &steps[start..]).map(|len| start + len) {
                let crossing = |end: usize| steps[start..end].iter().filter(|&&step| last_uses[step] >= end).count();
                let end = ((start + most).div_ceil(2)..=most).rev().min_by_key(|&end| crossing(end)).unwrap_or(most);
                let segment = self.segments.iter().max().map_or(0, |last| last + 1);
                for &step in &steps[start..end] {
                    self.segments[step] = segment;
                    if last_uses[step] >= end {
                        self.reasons[step].get_or_insert(Reason::TooLong);
                    }
                }
                (start, has_cut) = (end, true);
            }
        }
        has_cut
    }

    /// Whether a program that uses it only reads or names it.
    fn is_source(&self, outline: &Outline, n: usize) -> bool {
        self.reasons[n].is_none() && (outline[n].is_leaf() || outline.load(n).is_some())
    }

    /// How many of the steps one program can take, unless that is all.
    fn longest_segment(&self, outline: &Outline, steps: &[usize]) -> Option<usize> {
        let mut sources = Vec::new();
        let overflow = steps.iter().enumerate().position(|(count, &step)| {
            let outside = outline[step].inputs().iter().copied().filter(|n| steps[..count].binary_search(n).is_err());
            let loads = outside.filter(|&n| !matches!(outline[n].kind, Kind::Scalar(_)));
            for source in loads.map(|n| outline.load(n).map_or(n, |_| outline.twin(n))) {
                if !sources.contains(&source) {
                    sources.push(source);
                }
            }
            if self.reasons[step].is_some() || matches!(outline[step].kind, Kind::Move(_) | Kind::Gather) {
                sources.push(step);
            }
            count >= MAX_STEPS || sources.len() > MAX_SOURCES
        });
        overflow.map(|count| count.max(1)).filter(|&count| count < steps.len())
    }
}

/// Why a value that outlives the plan should be stored now, rather than computed again if it is asked for.
fn worth_holding(outline: &Outline, entry: &Entry, cost: &Cost, limits: Limits) -> Option<Reason> {
    // What is larger than all that it reads costs less to compute again than to keep.
    if !entry.is_held || entry.is_leaf() || entry.shape.len() > cost.longest && cost.height < TALL {
        return None;
    }
    let bytes = |entry: &Entry| entry.shape.len() * entry.dtype.size();
    let orphans =
        outline.iter().enumerate().filter(|&(n, source)| source.is_orphan && cost.streams >> (n % 64) & 1 == 1);
    // A loop that reduces its state on each step would compute, and compile, an ever longer chain.
    let is_growing = entry.times == 0 && cost.is_stale;
    if is_growing || cost.height >= TALL || cost.excess(limits).saturating_mul(entry.times.into()) >= limits.store_cost
    {
        return Some(Reason::Reused);
    }
    (entry.is_watched && orphans.map(|(_, source)| bytes(source)).sum::<usize>() > 2 * bytes(entry))
        .then_some(Reason::Pinning)
}
