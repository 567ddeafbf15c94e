//! Keeps what would be computed so often, by broadcasting, movement or several passes, that storing it is cheaper.

use smallvec::{SmallVec, smallvec};

use super::cost::{Cost, work};
use super::group::Group;
use super::keep::Kept;
use super::{Entry, Limits, Outline, Reason};
use crate::graph::Kind;

/// The most work that is repeated, however few the elements. Programs would otherwise grow exponentially.
const MAX_REPEATED: usize = 192;
/// Beyond so many elements, what is read across its memory falls out of the cache before its neighbours are wanted.
const MAX_CROSSED: usize = 1 << 20;

/// Some of the times that a value is computed: in one pass, at the places that one movement gives.
#[derive(Clone, Copy)]
struct Demand {
    /// The first entry that the pass ends with.
    pass: usize,
    /// The entry that moves, and which of its ways this is.
    mover: Option<[usize; 2]>,
    elements: usize,
}

/// It goes from the users of each value down, and decides anew about what an earlier round kept.
pub fn keep_repeated(outline: &Outline, kept: &mut Kept, groups: &[Group], limits: Limits) {
    let (mut own_costs, mut costs, mut covered) = (Vec::new(), Vec::new(), vec![0usize; outline.len()]);
    for (n, entry) in outline.iter().enumerate() {
        own_costs.push(Cost::of(outline, kept, n, &costs));
        costs.push(if kept.has_memory(outline, n) { Cost::reading(entry, n) } else { own_costs[n] });
        if let Kind::Move(_) = entry.kind {
            covered[entry.operands[0]] = covered[entry.operands[0]].saturating_add(entry.shape.len());
        }
    }
    let mut homes: Vec<Option<&Group>> = vec![None; outline.len()];
    groups.iter().for_each(|group| group.sinks.iter().for_each(|&sink| homes[sink] = Some(group)));
    let mut demands = vec![SmallVec::<[Demand; 2]>::new(); outline.len()];
    for (n, entry) in outline.iter().enumerate().rev().filter(|(_, entry)| !entry.is_leaf()) {
        let mut own = std::mem::take(&mut demands[n]);
        if matches!(kept.reason(n), None | Some(Reason::Repeated | Reason::Crossing)) {
            kept.release(n);
            // What only moves whole arrays leaves it to those to be stored, which spares a pass.
            let is_movement = match entry.kind {
                Kind::Move(_) if !entry.crosses() => {
                    covered[entry.operands[0]] >= outline[entry.operands[0]].shape.len()
                }
                ref kind => matches!(kind, Kind::Join(..)),
            };
            let is_mapped = |demand: &Demand| homes[demand.pass].is_none_or(|group| group.is_map(outline));
            // A pass that computes it in its own places can write it on the way.
            let can_write = |demand: &Demand| {
                let sink = &outline[demand.pass];
                sink.space() == entry.shape
                    && (sink.is_plain() || matches!(sink.kind, Kind::Fold(..) | Kind::Origin(_)))
            };
            let rides_along = own.iter().all(|demand| demand.mover.is_none()) && own.iter().any(can_write);
            let pass_cost = if rides_along { 0 } else { limits.pass_cost };
            if entry.crosses() && entry.shape.len() > MAX_CROSSED && !own.iter().all(is_mapped) {
                kept.keep(n, Reason::Crossing);
            } else if let [Demand { pass, mover: None, elements }] = &mut own[..]
                && is_computed_once(entry, &outline[*pass], homes[*pass])
            {
                *elements = entry.shape.len();
            } else if !is_movement && is_dear(entry, &own_costs[n], &own, Limits { pass_cost, ..limits }) {
                kept.keep(n, Reason::Repeated);
            }
        }
        if kept.reason(n).is_some() {
            let pass = homes[n].map_or(n, |group| group.sinks[0]);
            own = smallvec![Demand { pass, mover: None, elements: entry.space().len() }];
        }
        for (place, &operand) in entry.inputs().iter().enumerate() {
            for demand in passed_on(entry, n, place, &own) {
                match demands[operand].iter_mut().find(|known| (known.pass, known.mover) == (demand.pass, demand.mover))
                {
                    Some(known) => known.elements = known.elements.max(demand.elements),
                    None => demands[operand].push(demand),
                }
            }
        }
    }
}

/// What entry `n` demands of one of its operands.
fn passed_on<'a>(entry: &'a Entry, n: usize, place: usize, own: &'a [Demand]) -> impl Iterator<Item = Demand> + 'a {
    let ways = if let Kind::PlaneSum(_, count) = entry.kind { count } else { 1 };
    (0..own.len() * ways).map(move |way| {
        let demand = own[way / ways];
        let elements = match &entry.kind {
            _ if !entry.moves(place) => return demand,
            Kind::Join(_, ends) => demand.elements / ends.len(),
            Kind::Gather => demand.elements.saturating_mul(work(entry)),
            _ => demand.elements,
        };
        Demand { pass: demand.pass, mover: Some([n, way]), elements }
    })
}

/// Whether the pass that ends with `sink` broadcasts the entry without repeating it: to a line, or to planes.
fn is_computed_once(entry: &Entry, sink: &Entry, group: Option<&Group>) -> bool {
    match group.filter(|group| group.dims.is_some()) {
        Some(group) => group.has_line(&entry.shape),
        None => sink.is_plain() && sink.shape.planes_beyond(&entry.shape).is_some(),
    }
}

fn is_dear(entry: &Entry, cost: &Cost, demands: &[Demand], limits: Limits) -> bool {
    if matches!(entry.kind, Kind::Move(_)) && cost.work <= 1 {
        return false;
    }
    let elements = demands.iter().fold(0usize, |sum, demand| sum.saturating_add(demand.elements));
    let is_in_one_pass = demands.iter().all(|demand| demand.pass == demands[0].pass);
    let (each, len) = (if is_in_one_pass { cost.work } else { cost.excess(limits) }, entry.shape.len());
    elements.saturating_sub(len).saturating_mul(each)
        > limits.store_cost.saturating_mul(len).saturating_add(limits.pass_cost)
        || demands.len().saturating_sub(1).saturating_mul(cost.work) > MAX_REPEATED
}
