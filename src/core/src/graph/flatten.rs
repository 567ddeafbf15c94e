//! Lists a graph's nodes in order, and turns the list into a [`Program`].

use std::sync::Arc;

use smallvec::SmallVec;

use super::node::{Kind, Node};
use super::{Access, Op, Program, Step, Value};
use crate::sync::Counted;
use crate::{Buffer, Layout, Shape};

/// A node as the walk found it; another thread may store the node at any time.
pub struct Visit {
    pub node: Counted<Node>,
    pub kind: Kind,
    /// Positions in the same listing.
    pub operands: SmallVec<[usize; 3]>,
}

/// Every node that some roots need, once, and after its operands.
pub struct Listing {
    pub visits: Vec<Visit>,
    pub roots: SmallVec<[usize; 3]>,
}

impl Listing {
    pub fn of(roots: &[Counted<Node>]) -> Self {
        // Cuts keep graphs so small that a search is quicker than hashing.
        let mut listed = SmallVec::<[*const Node; 32]>::new();
        let position = |listed: &[*const Node], node: &Counted<Node>| listed.iter().position(|&n| n == node.as_ptr());
        let mut visits = Vec::with_capacity(6);
        let mut pending: SmallVec<[Counted<Node>; 16]> = roots.iter().rev().cloned().collect();
        while let Some(node) = pending.pop() {
            if position(&listed, &node).is_some() {
                continue;
            }
            let recipe = node.recipe.lock();
            let (place, mut operands) = (pending.len(), SmallVec::new());
            for operand in &recipe.operands {
                match position(&listed, operand) {
                    Some(known) => operands.push(known),
                    None => pending.insert(place, operand.clone()),
                }
            }
            if pending.len() == place {
                let kind = recipe.kind.clone();
                drop(recipe);
                listed.push(node.as_ptr());
                visits.push(Visit { node, kind, operands });
            } else {
                drop(recipe);
                pending.insert(place, node);
            }
        }
        Self { visits, roots: roots.iter().filter_map(|root| position(&listed, root)).collect() }
    }

    /// Merges equal steps. Equal scalars stay apart, so that a kernel's text never depends on their values.
    pub fn program(&self, shape: Shape) -> Program {
        let mut program = Program {
            shape,
            steps: Vec::with_capacity(self.visits.len()),
            results: Vec::new(),
            scalars: Vec::new(),
            buffers: Vec::new(),
            accesses: Vec::new(),
        };
        let mut values = SmallVec::<[Value; 32]>::new();
        for Visit { node, kind, operands } in &self.visits {
            let operand = |n: usize| values[operands[n]];
            let buffer = kind.claim().map_or(0, |claim| {
                number(&mut program.buffers, |known| Arc::ptr_eq(known, claim), || Arc::clone(claim))
            });
            let mut reading = |access: &Access, op: &dyn Fn(u16) -> Op| {
                let mut equal = (0..).zip(&program.accesses).filter(|(_, known)| *known == access);
                let repeats = |&(n, _): &(u16, _)| program.steps.contains(&Step { dtype: node.dtype, op: op(n) });
                let known = equal.find(repeats).map(|(n, _)| n);
                op(known.unwrap_or_else(|| number(&mut program.accesses, |_| false, || access.clone())))
            };
            let op = match kind {
                Kind::Scalar(scalar) => Op::Scalar(number(&mut program.scalars, |_| false, || *scalar)),
                Kind::Load(_, access) => reading(access, &|access| Op::Load { buffer, access }),
                Kind::Stored(_) => {
                    reading(&(&Layout::packed(node.shape)).into(), &|access| Op::Load { buffer, access })
                }
                Kind::Position(access) => reading(access, &|access| Op::Position { access }),
                Kind::Gather(_) => Op::Gather { buffer, index: operand(0) },
                Kind::Cast => Op::Cast(operand(0)),
                Kind::Unary(op) => Op::Unary(*op, operand(0)),
                Kind::Binary(op) => Op::Binary(*op, operand(0), operand(1)),
                Kind::Select => Op::Select(operand(0), operand(1), operand(2)),
            };
            let step = Step { dtype: node.dtype, op };
            values.push(number(&mut program.steps, |known| *known == step, || step));
        }
        program.results = self.roots.iter().map(|&root| values[root]).collect();
        program
    }
}

/// Whether computing `node` reads `buffer`.
pub fn reads(node: &Counted<Node>, buffer: &Arc<Buffer>) -> bool {
    let listing = Listing::of(std::slice::from_ref(node));
    listing.visits.iter().filter_map(|visit| visit.kind.claim()).any(|claim| Arc::ptr_eq(claim, buffer))
}

/// The number of the first item that matches, after appending a new one if none does.
fn number<T>(items: &mut Vec<T>, matches: impl Fn(&T) -> bool, new: impl FnOnce() -> T) -> u16 {
    let position = items.iter().position(matches).unwrap_or_else(|| {
        items.push(new());
        items.len() - 1
    });
    position as u16
}
