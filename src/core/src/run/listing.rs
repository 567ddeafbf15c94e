//! Lists a graph's nodes in order, as the planner's outline.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;

use super::Claim;
use crate::graph::{Kind, Mark, Node, Shared};
use crate::plan::{Entry, Outline};
use crate::sync::Counted;
use crate::{Buffer, DType, Mixing, Shape};

/// Up to so many nodes, a search is quicker than hashing.
const FEW: usize = 24;
/// A plan does not tell more computations than this apart.
const MAX_TIMES: u8 = 4;

/// The nodes are a snapshot: another thread may store any of them meanwhile.
#[derive(Default)]
pub struct Listing {
    pub outline: Outline,
    /// For each entry, its node until no pass needs it; and how many references to that the graph itself has.
    nodes: Vec<(Option<Shared>, usize)>,
    numbers: HashMap<usize, usize, Mixing>,
}

impl Listing {
    pub fn clear(&mut self) {
        self.outline.0.clear();
        self.nodes.clear();
        self.numbers.clear();
    }

    pub fn node(&self, n: usize) -> &Shared {
        self.nodes[n].0.as_ref().expect("a node that is still needed")
    }

    pub fn buffer(&self, n: usize) -> &Arc<Buffer> {
        self.node(n).buffer().expect("an earlier pass stored it")
    }

    /// Lets a node and its memory go.
    pub fn release(&mut self, n: usize) {
        self.nodes[n].0 = None;
    }

    pub fn note_computed(&self, n: usize) {
        self.node(n).times.store(MAX_TIMES.min(self.outline[n].times + 1), Relaxed);
    }

    pub fn add_wanted(&mut self, roots: &[Shared]) {
        for root in roots.iter().filter(|root| root.buffer().is_none()) {
            let n = self.add(root);
            self.outline.0[n].is_wanted = true;
        }
    }

    /// Such a node is wanted, unless it is only a step towards others in the list.
    pub fn add_pending(&mut self, pending: &mut Vec<Shared>) {
        for node in pending.drain(..) {
            let (is_wanted, n) = (node.is_named() || !node.is(Mark::Used), self.add(&node));
            self.outline.0[n].is_wanted |= is_wanted;
        }
    }

    pub fn add_consumer(&mut self, shape: Shape, roots: &[Shared]) {
        let operands = roots.iter().map(|root| self.add(root)).collect();
        // The caller's own references are no sign that anybody will ask again.
        self.push(None, DType::B8, shape, Kind::Consume, operands);
    }

    /// Notes which nodes something outside the list refers to.
    pub fn note_holders(&mut self) {
        for (entry, (node, uses)) in self.outline.0.iter_mut().zip(&self.nodes) {
            let Some(node) = node else { continue };
            entry.is_held = Counted::strong_count(node) > uses + 1;
            if matches!(entry.kind, Kind::Stored) {
                entry.is_orphan = !node.is_named() && super::Watch::is_large(node.bytes());
            } else {
                entry.is_wanted |= *uses == 0;
                entry.is_watched = node.is(Mark::Watched);
            }
        }
    }

    /// Wants the small lazy arrays that read what the graph overwrites, so that it need not be copied.
    pub fn add_readers_of_written(&mut self) {
        let writes = self.outline.iter().filter(|entry| entry.kind.is_write());
        let held =
            writes.map(|write| write.operands[0]).filter(|&base| super::Watch::is_large(self.node(base).bytes()));
        let readers = Self::default().small_readers(held.map(|base| self.node(base)));
        if !readers.is_empty() {
            self.add_wanted(&readers);
            drop(readers);
            self.note_holders();
        }
    }

    /// The lazy arrays that read each of `nodes`, where together they are smaller than it.
    pub fn small_readers<'a>(&mut self, nodes: impl IntoIterator<Item = &'a Shared>) -> Vec<Shared> {
        let mut found = Vec::new();
        for node in nodes {
            let mut readers = node.device.pool().watch.claimed(Claim::Pinning);
            readers.retain(|reader| 2 * reader.bytes() <= node.bytes());
            self.keep_readers(&mut readers, node);
            if readers.iter().map(|reader| reader.bytes()).sum::<usize>() < node.bytes() {
                found.append(&mut readers);
            }
        }
        self.clear();
        found
    }

    /// Keeps those that are not stored, and read `node`. All that they need stays listed.
    pub fn keep_readers(&mut self, candidates: &mut Vec<Shared>, node: &Shared) {
        if candidates.is_empty() {
            return;
        }
        let (read, mut reads) = (self.add(node), Vec::new());
        candidates.retain(|candidate| {
            let own = self.add(candidate);
            for entry in &self.outline[reads.len()..] {
                reads.push(reads.len() == read || entry.operands.iter().any(|&operand| reads[operand]));
            }
            reads[own] && candidate.buffer().is_none()
        });
    }

    /// The sizes of the buffers beneath `roots` that no array names.
    pub fn orphans(&mut self, roots: &[Shared]) -> Vec<usize> {
        self.survey(roots, |listing| {
            let orphans = listing.outline.iter().filter(|entry| entry.is_orphan);
            orphans.map(|entry| entry.shape.len() * entry.dtype.size()).collect()
        })
    }

    /// The lowest nodes beneath `roots` that are held, and at least `least` deep. It makes their depths exact.
    ///
    /// In a loop, those are its state at the start of a step, so that each cut gives the same plan.
    pub fn waist(&mut self, roots: &[Shared], least: u32) -> Vec<Shared> {
        self.survey(roots, |listing| {
            let (mut waist, mut facts) = (Vec::new(), Vec::<(u32, bool)>::new());
            for (n, entry) in listing.outline.iter().enumerate() {
                let below = || entry.operands.iter().map(|&operand| facts[operand]);
                let depth = below().map(|(depth, _)| depth + Node::height(&entry.kind)).max().unwrap_or(0);
                let is_state = entry.is_held && (listing.node(n).is_named() || !listing.node(n).is(Mark::Pending));
                let (is_above, is_fit) = (below().any(|(_, is_fit)| is_fit), is_state && depth >= least);
                listing.node(n).depth.store(depth, Relaxed);
                waist.extend((is_fit && !is_above).then(|| listing.node(n).clone()));
                facts.push((depth, is_fit || is_above));
            }
            waist
        })
    }

    fn survey<T>(&mut self, roots: &[Shared], look: impl FnOnce(&Self) -> T) -> T {
        roots.iter().for_each(|root| _ = self.add(root));
        self.note_holders();
        let seen = look(self);
        self.clear();
        seen
    }

    #[inline]
    fn number(&self, node: &Shared) -> Option<usize> {
        if self.nodes.len() > FEW {
            return self.numbers.get(&node.as_ptr().addr()).copied();
        }
        self.nodes.iter().position(|(known, _)| known.as_ref().is_some_and(|known| Counted::ptr_eq(known, node)))
    }

    /// The recursion is as deep as the graph, which [`super::MAX_DEPTH`] bounds.
    fn add(&mut self, node: &Shared) -> usize {
        if let Some(known) = self.number(node) {
            return known;
        }
        node.with_recipe(|recipe| {
            let mut numbers = SmallVec::new();
            for operand in recipe.map_or(&[][..], |recipe| &recipe.operands) {
                numbers.push(self.add(operand));
            }
            let kind = recipe.map_or(Kind::Stored, |recipe| recipe.kind.clone());
            self.push(Some(node.clone()), node.dtype, node.shape, kind, numbers)
        })
    }

    #[inline(always)]
    fn push(
        &mut self,
        node: Option<Shared>,
        dtype: DType,
        shape: Shape,
        kind: Kind,
        operands: SmallVec<[usize; 3]>,
    ) -> usize {
        operands.iter().for_each(|&operand| self.nodes[operand].1 += 1);
        let is_stored = matches!(kind, Kind::Stored);
        let times = node.as_ref().filter(|_| !is_stored).map_or(0, |node| node.times.load(Relaxed));
        let (is_wanted, is_held, is_watched, is_orphan) = Default::default();
        self.outline.0.push(Entry { dtype, shape, kind, operands, is_wanted, is_held, is_watched, is_orphan, times });
        self.nodes.push((node, 0));
        let count = self.nodes.len();
        if count > FEW {
            let fresh = if count == FEW + 1 { 0 } else { count - 1 }..count;
            self.numbers.extend(fresh.filter_map(|n| Some((self.nodes[n].0.as_ref()?.as_ptr().addr(), n))));
        }
        count - 1
    }
}
