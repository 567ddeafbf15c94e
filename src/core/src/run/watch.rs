//! What a device's threads share: turns at writing, and the lazy arrays that may have to be stored unasked.

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::graph::{Mark, Node, Shared};
use crate::{DeviceRef, Latch, Mixing};

/// Smaller buffers are not worth the bookkeeping.
const LARGE: usize = 128 << 10;
/// Lazy arrays are looked over once this share of the device's memory has lost its arrays, and so much for each of them.
const UNTIDY_SHARE: usize = 2048;
const UNTIDY_EACH: usize = 16 << 10;

/// Why a node that an array names is watched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    /// ArrayFire would have stored it, which a client can tell from counters and clocks.
    Promised = 0,
    /// It keeps more memory alive than it would take.
    Pinning = 1,
}

/// The order in which a node came, the node, and which claims it has.
type Watched = (usize, Shared, [bool; 2]);

#[derive(Default)]
pub struct Watch {
    turns: RwLock<()>,
    /// By address.
    nodes: Latch<HashMap<usize, Watched, Mixing>>,
    arrivals: AtomicUsize,
    /// How many nodes have each claim.
    counts: [AtomicUsize; 2],
    /// The bytes that have lost their last array, and stayed alive, since the lazy arrays were last looked over.
    orphaned: AtomicUsize,
}

thread_local! {
    static HAS_TURN: Cell<bool> = const { Cell::new(false) };
}

/// While it lasts, no other thread overwrites an array, or copies one that is being overwritten.
pub enum Turn<'a> {
    Shared(#[expect(dead_code)] RwLockReadGuard<'a, ()>),
    Alone(#[expect(dead_code)] RwLockWriteGuard<'a, ()>),
    /// Within another turn of the same thread, such as in a client's callback.
    Nested,
}

impl Turn<'_> {
    pub fn is_alone(&self) -> bool {
        matches!(self, Self::Alone(_))
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        HAS_TURN.set(matches!(self, Self::Nested));
    }
}

impl Watch {
    pub fn is_large(bytes: usize) -> bool {
        bytes >= LARGE
    }

    #[inline]
    pub fn turn(&self, alone: bool) -> Turn<'_> {
        match (HAS_TURN.replace(true), alone) {
            (true, _) => Turn::Nested,
            (_, true) => Turn::Alone(self.turns.write().unwrap_or_else(PoisonError::into_inner)),
            (_, false) => Turn::Shared(self.turns.read().unwrap_or_else(PoisonError::into_inner)),
        }
    }

    /// Watches a node until it is stored, or no array names it. Returns how many have the claim.
    pub fn claim(&self, node: &Shared, claim: Claim) -> usize {
        let mut nodes = self.nodes.lock();
        node.mark(Mark::Watched);
        let arrive = || (self.arrivals.fetch_add(1, Relaxed), node.clone(), [false; 2]);
        let (_, _, claims) = nodes.entry(node.as_ptr().addr()).or_insert_with(arrive);
        if !std::mem::replace(&mut claims[claim as usize], true) {
            self.counts[claim as usize].fetch_add(1, Relaxed);
        }
        self.counts[claim as usize].load(Relaxed)
    }

    /// Oldest first.
    pub fn claimed(&self, claim: Claim) -> Vec<Shared> {
        if self.counts[claim as usize].load(Relaxed) == 0 {
            return Vec::new();
        }
        let mut found: Vec<_> =
            self.nodes.lock().values().filter(|(.., claims)| claims[claim as usize]).cloned().collect();
        found.sort_by_key(|&(arrival, ..)| arrival);
        found.into_iter().map(|(_, node, _)| node).collect()
    }

    #[inline]
    pub fn forget(&self, node: &Node) {
        if node.is(Mark::Watched) {
            let mut nodes = self.nodes.lock();
            node.unmark(Mark::Watched);
            let claims = nodes.remove(&std::ptr::from_ref(node).addr()).map_or([false; 2], |(.., claims)| claims);
            self.counts.iter().zip(claims).for_each(|(count, had)| _ = count.fetch_sub(had.into(), Relaxed));
        }
    }

    /// The last array has let go of a node that lives on.
    #[inline]
    pub fn lose_name(&self, node: &Node) {
        self.forget(node);
        if let Some(buffer) = node.buffer().filter(|buffer| Self::is_large(buffer.bytes())) {
            self.orphaned.fetch_add(buffer.bytes(), Relaxed);
        }
    }

    pub fn has_orphans(&self) -> bool {
        self.orphaned.load(Relaxed) > 0
    }

    pub fn clear_orphans(&self) {
        self.orphaned.store(0, Relaxed);
    }

    #[inline]
    pub fn is_untidy(&self, device: DeviceRef) -> bool {
        let watched = || self.counts[Claim::Pinning as usize].load(Relaxed);
        self.has_orphans()
            && self.orphaned.load(Relaxed) > device.info().memory / UNTIDY_SHARE + watched() * UNTIDY_EACH
    }
}
