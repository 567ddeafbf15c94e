//! Orders the groups so that writes can be made in place, and turns each into a pass.

use super::group::Group;
use super::keep::Kept;
use super::lower::lower;
use super::{Limits, Outline, Pass, Plan, Reason, Target};
use crate::graph::Kind;

/// Fails with an entry that needs memory after all.
pub fn passes(outline: &Outline, kept: &Kept, groups: &[Group], limits: Limits) -> Result<Plan, usize> {
    let (groups, outlives) = (in_order(outline, groups), survivors(outline, kept));
    let mut last_uses = vec![0; outline.len()];
    for (number, group) in groups.iter().enumerate() {
        group.members.iter().chain(&group.reads).for_each(|&n| last_uses[n] = number);
    }
    let mut passes = Vec::with_capacity(groups.len());
    for (number, group) in groups.iter().enumerate() {
        let is_needed_later = |n: usize| outlives[n] || last_uses[n] > number;
        // What only its own pass goes on from is never written.
        let is_means =
            |sink: usize| matches!(kept.reason(sink), Some(Reason::Reduced | Reason::Originated | Reason::Repeated));
        let is_written = |&sink: &usize| !is_means(sink) || is_needed_later(sink);
        let written: Vec<usize> = group.sinks.iter().copied().filter(is_written).collect();
        let pieces = lower(outline, kept, group, &written, limits)?;
        let (entry, reason) = (written[0], written.iter().filter_map(|&sink| kept.reason(sink)).min());
        let target = match outline[entry].kind {
            Kind::Consume => Target::Caller,
            Kind::Assign(_) | Kind::Scatter(_) => {
                let base = outline[entry].operands[0];
                Target::Write { entry, base, is_spare: !is_needed_later(base) }
            }
            _ => Target::Fresh(written),
        };
        passes.push(Pass { target, reason: reason.expect("a sink has a reason"), pieces, done: Vec::new() });
    }
    if !passes.is_empty() {
        last_uses.iter().enumerate().for_each(|(n, &number)| passes[number].done.push(n));
    }
    let is_repeatable = |&n: &usize| outlives[n] && !kept.has_memory(outline, n) && !outline[n].is_leaf();
    Ok(Plan { passes, repeatable: (0..outline.len()).filter(is_repeatable).collect() })
}

/// Whether each entry can still be reached once the plan has run.
fn survivors(outline: &Outline, kept: &Kept) -> Vec<bool> {
    let mut outlives: Vec<bool> = outline.iter().map(|entry| entry.is_held).collect();
    for (n, entry) in outline.iter().enumerate().rev() {
        if outlives[n] && !kept.has_memory(outline, n) {
            entry.operands.iter().for_each(|&operand| outlives[operand] = true);
        }
    }
    outlives
}

/// A write waits for as long as others could read what it overwrites. The caller's pass comes last.
fn in_order<'a>(outline: &Outline, groups: &'a [Group]) -> Vec<&'a Group> {
    let (mut waiting, mut ordered): (Vec<&Group>, _) = (groups.iter().collect(), Vec::with_capacity(groups.len()));
    let mut is_due = vec![false; outline.len()];
    groups.iter().flat_map(|group| &group.sinks).for_each(|&sink| is_due[sink] = true);
    while !waiting.is_empty() {
        let should_wait = |group: &Group| match &outline[group.sinks[0]] {
            entry if entry.kind.is_write() => {
                waiting.iter().filter(|other| other.reads.contains(&entry.operands[0])).count() > 1
            }
            entry => matches!(entry.kind, Kind::Consume),
        };
        let is_ready = |group: &Group| !group.reads.iter().any(|&read| is_due[read]);
        let next = waiting.iter().position(|group| is_ready(group) && !should_wait(group));
        let next = next.or_else(|| waiting.iter().position(|group| is_ready(group))).expect("groups form no circle");
        let group = waiting.remove(next);
        group.sinks.iter().for_each(|&sink| is_due[sink] = false);
        ordered.push(group);
    }
    ordered
}
