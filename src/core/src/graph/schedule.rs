//! Decides which nodes get memory, so that nobody needs to call `eval`.

use std::borrow::Cow;
use std::ops::Add;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;

use super::flatten::Listing;
use super::node::{Kind, Node, Operands, Recipe, Weight};
use super::{Op, Program};
use crate::memory::Claim;
use crate::sync::Counted;
use crate::{Buffer, DType, DeviceRef, Layout, Result, Shape, View, ensure};

/// Longer graphs compile slowly and run out of registers.
const MAX_NODES: usize = 256;
const MAX_SOURCES: usize = 32;
/// A graph may keep this fraction of the device's memory alive by itself.
const PINNED_SHARE: usize = 16;
/// Work that a pass of this many elements would repeat this often by broadcasting gets a pass of its own.
const HOIST_ELEMENTS: usize = 1 << 18;
const HOIST_REPEATS: usize = 16;

/// A new node over `operands`, which are stored, heaviest first, until the graph is within its limits.
#[inline]
pub fn extend(device: DeviceRef, dtype: DType, kind: Kind, mut operands: Operands) -> Result<Counted<Node>> {
    let mut shape = Shape::SCALAR;
    for operand in &operands {
        shape.stretch(&operand.shape)?;
    }
    // A cut that frees less than it allocates is no help.
    let max_pinned = (device.info().memory / PINNED_SHARE).max(shape.len() * dtype.size());
    let fits = |weight: Weight| is_short(weight) && weight.pinned <= max_pinned;
    let total = |operands: &mut Operands| operands.iter_mut().map(weigh).fold(Weight::of(&kind), Weight::add);
    let mut weight = total(&mut operands);
    if let Some(manager) = device.pool().manager.get() {
        let mut lazy = operands.iter().filter(|operand| !operand.is_leaf()).peekable();
        if lazy.peek().is_some() && manager.is_pressed_by(device, weight.pinned)? {
            lazy.try_for_each(|operand| store(device, operand.shape, std::slice::from_ref(operand)).map(drop))?;
            weight = total(&mut operands);
        }
    }
    while !fits(weight) {
        let listing = Listing::of(&operands);
        weight = exact_weight(&listing) + Weight::of(&kind);
        if fits(Weight { pinned: pinned_by_graph_alone(&listing), ..weight }) {
            break;
        }
        drop(listing);
        let lazy = operands.iter().filter(|operand| !operand.is_leaf());
        let Some(heaviest) = lazy.max_by_key(|operand| operand.recipe.lock().weight.nodes) else { break };
        store(device, heaviest.shape, std::slice::from_ref(heaviest))?;
    }
    Ok(Node::new(dtype, shape, Recipe { kind, operands, weight }))
}

/// The load of a stored array is new, so it needs no latch.
fn weigh(node: &mut Counted<Node>) -> Weight {
    match Counted::get_mut(node) {
        Some(unshared) => unshared.recipe.get_mut().weight,
        None => node.recipe.lock().weight,
    }
}

fn is_short(weight: Weight) -> bool {
    weight.nodes <= MAX_NODES && weight.sources <= MAX_SOURCES
}

fn exact_weight(listing: &Listing) -> Weight {
    let program = listing.program(Shape::SCALAR);
    let gathers = program.steps.iter().filter(|step| matches!(step.op, Op::Gather { .. })).count();
    let pinned = program.buffers.iter().map(|buffer| buffer.bytes()).sum();
    Weight { nodes: listing.visits.len(), sources: program.accesses.len() + gathers, pinned }
}

/// The bytes that storing the graph would free.
fn pinned_by_graph_alone(listing: &Listing) -> usize {
    let mut claims: Vec<&Claim> = listing.visits.iter().filter_map(|visit| visit.kind.claim()).collect();
    claims.sort_by_key(|claim| Arc::as_ptr(claim));
    // The listing holds a second claim for each of the graph's.
    let alone = claims.chunk_by(|a, b| Arc::ptr_eq(a, b)).filter(|same| same[0].count() <= 2 * same.len());
    alone.map(|same| same[0].bytes()).sum()
}

/// Computes `roots` over `shape` into fresh packed buffers, in one pass if they are few enough.
pub fn store(device: DeviceRef, shape: Shape, roots: &[Counted<Node>]) -> Result<SmallVec<[Claim; 2]>> {
    if roots.len() > MAX_SOURCES || roots.len() > 1 && !is_short(exact_weight(&Listing::of(roots))) {
        let (first, second) = roots.split_at(roots.len() / 2);
        let mut claims = store(device, shape, first)?;
        claims.extend(store(device, shape, second)?);
        return Ok(claims);
    }
    let mut listing = Listing::of(roots);
    let (along, before): (Vec<_>, Vec<_>) =
        due(&listing, shape, true).into_iter().partition(|node| node.shape == shape);
    let wanted = roots.len();
    let roots: Cow<[_]> = if along.is_empty() { roots.into() } else { [roots, &along].concat().into() };
    if !before.is_empty() || roots.len() > wanted {
        store_each(device, before)?;
        listing = Listing::of(&roots);
    }
    let mut outputs = SmallVec::<[View; 2]>::new();
    for root in roots.iter() {
        let buffer = Arc::new(Buffer::for_elements(device, shape.len(), root.dtype)?);
        outputs.push(View { buffer, layout: Layout::packed(shape) });
    }
    if !shape.is_empty() {
        let written = roots.iter().map(|root| shape.len() * root.dtype.size()).sum();
        begin_pass(device, &listing, shape)?.run("map", written, |program| device.map(program, &outputs))?;
    }
    let mut claims: SmallVec<[Claim; 2]> = outputs.into_iter().map(|output| Claim::new(output.buffer)).collect();
    for (root, claim) in roots.iter().zip(&claims) {
        // Only other users gain from this. A leaf costs them no more than a load would.
        if root.shape == shape && !root.is_leaf() {
            root.become_stored(claim.clone());
        }
    }
    claims.truncate(wanted);
    Ok(claims)
}

/// The program for a pass that uses `roots` without storing them.
pub fn consume(device: DeviceRef, shape: Shape, roots: &[Counted<Node>]) -> Result<Program> {
    let mut listing = Listing::of(roots);
    let first = due(&listing, shape, false);
    if !first.is_empty() {
        drop(listing);
        store_each(device, first)?;
        listing = Listing::of(roots);
    }
    begin_pass(device, &listing, shape)
}

fn store_each(device: DeviceRef, mut nodes: Vec<Counted<Node>>) -> Result<()> {
    // Smallest first: a node is never smaller than its operands.
    nodes.sort_by_key(|node| (node.shape.len(), *node.shape));
    for alike in nodes.chunk_by(|a, b| a.shape == b.shape) {
        store(device, alike[0].shape, alike)?;
    }
    Ok(())
}

fn begin_pass(device: DeviceRef, listing: &Listing, shape: Shape) -> Result<Program> {
    for visit in &listing.visits {
        let (dtype, info) = (visit.node.dtype, device.info());
        ensure!(info.has_f64 || !dtype.is_double(), NoDouble, "{} cannot compute in {dtype}", info.name);
        visit.node.computed.store(true, Relaxed);
    }
    Ok(listing.program(shape))
}

/// The nodes that a pass over `shape` should store besides its own results.
///
/// Those are the work that broadcasting would repeat, and arrays that an earlier pass has computed already. If no
/// array names such work, the nearest one above it is stored instead: otherwise a loop that reduces its state on each
/// step would recompute, and compile, an ever longer chain.
fn due(listing: &Listing, shape: Shape, stores_roots: bool) -> Vec<Counted<Node>> {
    #[derive(Clone, Copy, PartialEq)]
    enum Reach {
        Not,
        Under(Option<usize>),
        Due,
    }
    let mut reach = SmallVec::<[Reach; 16]>::from_elem(Reach::Not, listing.visits.len());
    listing.roots.iter().for_each(|&root| reach[root] = Reach::Under(None));
    for (position, visit) in listing.visits.iter().enumerate().rev() {
        let (node, Reach::Under(mut above)) = (&visit.node, reach[position]) else { continue };
        if visit.operands.is_empty() || node.reads == 0 {
            continue;
        }
        let repeated = shape.len() >= HOIST_ELEMENTS && node.shape.len() <= shape.len() / HOIST_REPEATS;
        let is_result = stores_roots && node.shape == shape && listing.roots.contains(&position);
        // What is larger than all that it reads costs less to compute again than to keep.
        let worth_keeping = node.shape.len() <= node.reads;
        if is_result {
            above = None;
        } else if repeated || node.is_named() && worth_keeping {
            above = Some(position);
        }
        if let Some(array) = above.filter(|_| repeated || node.computed.load(Relaxed)) {
            reach[array] = Reach::Due;
            continue;
        }
        for &operand in &visit.operands {
            if matches!(reach[operand], Reach::Not | Reach::Under(None)) {
                reach[operand] = Reach::Under(above);
            }
        }
    }
    let chosen = listing.visits.iter().zip(reach).filter(|(_, reach)| *reach == Reach::Due);
    chosen.map(|(visit, _)| visit.node.clone()).collect()
}
