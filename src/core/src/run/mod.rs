//! Running: when the graph is planned, and how its passes reach a device.
//!
//! Values never change, so any thread may compute whatever it needs. Only a write in place must be alone.

mod execute;
mod listing;
mod watch;

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;

pub use execute::copied;
use listing::Listing;
pub use watch::{Claim, Turn, Watch};

use crate::graph::{Kind, Mark, Node, Shared};
use crate::plan::{self, Limits, Plan};
use crate::{DeviceRef, ErrorKind, Mixing, Program, Result, Shape, device};

/// A graph deeper than this is cut, which bounds its memory and the recursion that frees it.
pub const MAX_DEPTH: u32 = 96;
/// From this depth it is cut if a good place shows, which is sought again at every so many levels.
const DEEP: u32 = 84;
const DEEPER: u32 = 4;
const MAX_PENDING: usize = 32;
const MAX_PROMISED: usize = 64;
const MAX_PLANS: usize = 1024;
/// A lazy array may keep alive so many times its own size that nothing else needs.
const MAX_PINNING: usize = 4;

/// What each thread has of its own, so that its plans do not depend on what other threads do.
#[derive(Default)]
struct Desk {
    /// Work that ArrayFire would have started already, oldest first.
    pending: Vec<Shared>,
    plans: HashMap<Box<[u64]>, Rc<Plan>, Mixing>,
    key: Vec<u64>,
    listing: Listing,
    /// The depth up to which a cut has been put off.
    respite: u32,
}

thread_local! {
    static DESK: Cell<Option<Box<Desk>>> = const { Cell::new(None) };
}

/// A client's callback that calls back, or a thread that is exiting, gets a desk for the moment.
fn at_desk<T>(work: impl FnOnce(&mut Desk) -> T) -> T {
    let mut desk = DESK.try_with(Cell::take).ok().flatten().unwrap_or_default();
    let outcome = work(&mut desk);
    _ = DESK.try_with(|slot| slot.set(Some(desk)));
    outcome
}

impl Drop for Desk {
    fn drop(&mut self) {
        for node in self.pending.drain(..) {
            node.unmark(Mark::Pending);
            // The process may be exiting, and a client's manager gone.
            if node.device.pool().manager.get().is_some() {
                std::mem::forget(node);
            }
        }
    }
}

/// Stores `roots`, and runs the thread's pending list for the device with them.
pub fn store(device: DeviceRef, roots: &[Shared]) -> Result<()> {
    with_room(device, || at_desk(|desk| desk.run(device, roots, None))).map(drop)
}

/// The program for a primitive that takes `roots` over `shape` without storing them.
pub fn consume(device: DeviceRef, shape: Shape, roots: &[Shared]) -> Result<Program> {
    with_room(device, || at_desk(|desk| desk.run(device, roots, Some(shape))))
        .map(|program| program.expect("a program"))
}

/// Starts all that ArrayFire would have started by now, for a client that is about to look.
pub fn catch_up(device: DeviceRef) -> Result<()> {
    let watch = &device.pool().watch;
    store(device, &watch.claimed(Claim::Promised))?;
    if watch.has_orphans() { unpin(device, MAX_PINNING) } else { Ok(()) }
}

/// Puts a node on the thread's pending list.
pub fn defer(node: &Shared) -> Result<()> {
    node.unmark(Mark::Owed);
    if !node.mark(Mark::Pending) {
        return Ok(());
    }
    at_desk(|desk| {
        desk.pending.push(node.clone());
        match desk.pending.len() {
            ..MAX_PENDING => Ok(()),
            _ => desk.run(desk.pending[0].device, &[], None).map(drop),
        }
    })
}

/// The same for an origin. Only the newest waits, since a plan would hold all their results at once.
pub fn defer_origin(node: &Shared) -> Result<()> {
    let is_origin = |node: &Shared| node.with_recipe(|own| own.is_some_and(|own| matches!(own.kind, Kind::Origin(_))));
    if at_desk(|desk| desk.pending.iter().any(is_origin)) {
        store(node.device, &[])?;
    }
    defer(node)
}

/// Notes that clients take a node to be stored. It will be if they look, or if many such gather.
pub fn promise(node: &Shared) -> Result<()> {
    if node.device.pool().watch.claim(node, Claim::Promised) < MAX_PROMISED { Ok(()) } else { catch_up(node.device) }
}

/// Stores what reads `node`, and would be stored by now in ArrayFire.
pub fn catch_up_on(node: &Shared) -> Result<()> {
    let mut readers = node.device.pool().watch.claimed(Claim::Promised);
    at_desk(|desk| {
        readers.extend(desk.pending.iter().filter(|pending| pending.is_named()).cloned());
        desk.listing.keep_readers(&mut readers, node);
        desk.listing.clear();
    });
    if readers.is_empty() { Ok(()) } else { store(node.device, &readers) }
}

/// If `attempt` runs out of memory, frees what laziness holds, and tries again.
#[inline]
pub fn with_room<T>(device: DeviceRef, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    match attempt() {
        Err(error) if error.kind() == ErrorKind::NoMemory => {
            _ = at_desk(|desk| desk.run(device, &[], None));
            _ = unpin(device, 1);
            attempt()
        }
        outcome => outcome,
    }
}

/// Lets go of released inputs, if enough have gathered.
#[inline]
pub fn tidy(device: DeviceRef) -> Result<()> {
    if device.pool().watch.is_untidy(device) { unpin(device, MAX_PINNING) } else { Ok(()) }
}

/// Stores the lazy arrays that keep alive, for nobody else, more than `ratio` times their own size.
#[cold]
fn unpin(device: DeviceRef, ratio: usize) -> Result<()> {
    let watch = &device.pool().watch;
    watch.clear_orphans();
    at_desk(|desk| {
        let orphans = desk.listing.orphans(&desk.pending);
        if orphans.iter().sum::<usize>() > ratio * orphans.iter().max().unwrap_or(&0) {
            desk.run(device, &[], None)?;
        }
        // One at a time, so that each frees its inputs before the next needs room.
        for node in watch.claimed(Claim::Pinning).chunks(1) {
            let allowed = ratio * node[0].bytes();
            if node[0].pinned() > allowed && desk.listing.orphans(node).iter().sum::<usize>() > allowed {
                desk.run(device, node, None)?;
            }
        }
        Ok(())
    })
}

/// Stores the small lazy arrays that read `node`, so that a write need not copy it.
pub fn release_readers(node: &Shared) -> Result<()> {
    if !Watch::is_large(node.bytes()) {
        return Ok(());
    }
    let readers = at_desk(|desk| desk.listing.small_readers([node]));
    if readers.is_empty() { Ok(()) } else { store(node.device, &readers) }
}

/// Stores enough beneath `operands` for a node of `kind` to go on top.
#[inline]
pub fn make_headroom(device: DeviceRef, kind: &Kind, operands: &[Shared]) -> Result<()> {
    let depth = || operands.iter().map(|operand| operand.depth.load(Relaxed) + Node::height(kind)).max().unwrap_or(0);
    if depth() <= DEEP { Ok(()) } else { shorten(device, operands, &depth) }
}

#[cold]
fn shorten(device: DeviceRef, operands: &[Shared], depth: &dyn Fn() -> u32) -> Result<()> {
    if depth() <= at_desk(|desk| desk.respite) {
        return Ok(());
    }
    loop {
        let waist = at_desk(|desk| desk.listing.waist(operands, MAX_DEPTH / 2));
        // What no array names is held by some other part of a loop's state, which the next calls may well take in.
        let waits = (DEEP..MAX_DEPTH).contains(&depth()) && !waist.iter().all(|node| node.is_named());
        at_desk(|desk| desk.respite = if waits { MAX_DEPTH.min(depth() + DEEPER) } else { 0 });
        if waits || depth() < MAX_DEPTH * 3 / 4 {
            return Ok(());
        }
        store(device, &waist)?;
    }
}

impl Desk {
    /// Stores the roots, or with a shape, gives their program.
    fn run(&mut self, device: DeviceRef, roots: &[Shared], consumer: Option<Shape>) -> Result<Option<Program>> {
        let mut pending = self.take_pending(device);
        let is_due = |node: &Shared| node.buffer().is_none();
        if consumer.is_none() && pending.is_empty() && !roots.iter().any(is_due) {
            return Ok(None);
        }
        let may_write = roots.iter().chain(&pending).any(|node| node.is(Mark::Writes));
        let turn = device.pool().watch.turn(may_write);
        self.listing.add_pending(&mut pending);
        match consumer {
            Some(shape) => self.listing.add_consumer(shape, roots),
            None => self.listing.add_wanted(roots),
        }
        self.listing.note_holders();
        if may_write {
            self.listing.add_readers_of_written();
        }
        let plan = self.plan(device);
        let outcome = execute::execute(device, &plan, &mut self.listing, turn.is_alone());
        drop(turn);
        self.listing.clear();
        outcome
    }

    /// Without what has been stored meanwhile, and what only fed arrays that are gone.
    fn take_pending(&mut self, device: DeviceRef) -> Vec<Shared> {
        let mut taken = Vec::new();
        for n in (0..self.pending.len()).rev() {
            if device::same(self.pending[n].device, device) {
                let node = self.pending.remove(n);
                node.unmark(Mark::Pending);
                if node.buffer().is_none() && !(node.is_unique() && node.is(Mark::Used)) {
                    taken.push(node);
                }
            }
        }
        taken.reverse();
        taken
    }

    /// A loop makes the same graph each time round, so planning is a lookup.
    fn plan(&mut self, device: DeviceRef) -> Rc<Plan> {
        self.key.clear();
        self.key.push(std::ptr::from_ref(device).addr() as u64);
        self.listing.outline.describe(&mut self.key);
        if let Some(known) = self.plans.get(&self.key[..]) {
            return Rc::clone(known);
        }
        let (pass_cost, store_cost, thin_rows) =
            if device.info().is_accelerator { (1 << 24, 40, 4) } else { (1 << 14, 16, 0) };
        let holds_lines = &|shape: &Shape, dims, size| device.holds_lines(shape, dims, size);
        let plan = Rc::new(plan::plan(&self.listing.outline, Limits { pass_cost, store_cost, thin_rows, holds_lines }));
        if self.plans.len() == MAX_PLANS {
            self.plans.clear();
        }
        self.plans.insert(self.key[..].into(), Rc::clone(&plan));
        plan
    }
}
