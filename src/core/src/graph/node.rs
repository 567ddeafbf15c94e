//! One value of the lazy graph.

use std::ops::{Add, Deref};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use smallvec::SmallVec;

use super::{Access, BinaryOp, UnaryOp};
use crate::memory::Claim;
use crate::sync::Counted;
use crate::{DType, Latch, Scalar, Shape};

#[derive(Clone)]
pub enum Kind {
    Scalar(Scalar),
    Load(Claim, Access),
    /// The node's own values, packed: what it becomes once a pass has stored it.
    Stored(Claim),
    Position(Access),
    Gather(Claim),
    Cast,
    Unary(UnaryOp),
    Binary(BinaryOp),
    Select,
}

impl Kind {
    pub fn claim(&self) -> Option<&Claim> {
        match self {
            Self::Load(claim, _) | Self::Stored(claim) | Self::Gather(claim) => Some(claim),
            _ => None,
        }
    }
}

pub type Operands = SmallVec<[Counted<Node>; 3]>;

/// The size of a graph. Sums count a shared node once for each use, so they are upper bounds.
#[derive(Clone, Copy, Default)]
pub struct Weight {
    pub nodes: usize,
    /// Buffers and accesses, which take many bytes as kernel arguments.
    pub sources: usize,
    /// Bytes that the graph keeps alive.
    pub pinned: usize,
}

impl Weight {
    pub fn of(kind: &Kind) -> Self {
        let pinned = kind.claim().map(|claim| claim.bytes());
        let sources = usize::from(pinned.is_some() || matches!(kind, Kind::Position(_)));
        Self { nodes: 1, sources, pinned: pinned.unwrap_or(0) }
    }
}

impl Add for Weight {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let pinned = self.pinned.saturating_add(other.pinned);
        Self { nodes: self.nodes + other.nodes, sources: self.sources + other.sources, pinned }
    }
}

/// How a node is computed. Storing the node replaces this, which frees its operands for everything that uses it.
pub struct Recipe {
    pub kind: Kind,
    pub operands: Operands,
    pub weight: Weight,
}

pub struct Node {
    pub dtype: DType,
    /// The least shape that holds its values; users broadcast it.
    pub shape: Shape,
    /// The elements of the largest stored array that it reads.
    pub reads: usize,
    pub reads_exposed: bool,
    pub recipe: Latch<Recipe>,
    /// Whether some pass has computed it.
    pub computed: AtomicBool,
    names: AtomicUsize,
}

impl Node {
    #[inline(always)]
    pub fn leaf(dtype: DType, shape: Shape, kind: Kind) -> Counted<Self> {
        Self::new(dtype, shape, Recipe { weight: Weight::of(&kind), kind, operands: Operands::new() })
    }

    #[inline(always)]
    pub fn new(dtype: DType, shape: Shape, recipe: Recipe) -> Counted<Self> {
        let claim = recipe.kind.claim();
        let own_reads = claim.map_or(0, |claim| match recipe.kind {
            Kind::Gather(_) => shape.len(),
            _ => shape.len().min(claim.bytes() / dtype.size()),
        });
        Counted::new(Self {
            dtype,
            shape,
            reads: recipe.operands.iter().map(|operand| operand.reads).fold(own_reads, usize::max),
            reads_exposed: claim.is_some_and(|claim| claim.is_exposed())
                || recipe.operands.iter().any(|operand| operand.reads_exposed),
            recipe: Latch::new(recipe),
            computed: AtomicBool::new(false),
            names: AtomicUsize::new(0),
        })
    }

    /// Whether an array stands for it, and so may ask for it again.
    pub fn is_named(&self) -> bool {
        self.names.load(Relaxed) > 0
    }

    pub fn is_leaf(&self) -> bool {
        self.recipe.lock().operands.is_empty()
    }

    /// The memory that holds its values, if a pass has stored them.
    pub fn stored(&self) -> Option<Claim> {
        match &self.recipe.lock().kind {
            Kind::Stored(claim) => Some(claim.clone()),
            _ => None,
        }
    }

    pub fn become_stored(&self, claim: Claim) {
        let kind = Kind::Stored(claim);
        self.recipe.replace(Recipe { weight: Weight::of(&kind), kind, operands: Operands::new() });
    }
}

/// Frees a chain in a loop, since clients' threads may have small stacks.
impl Drop for Node {
    fn drop(&mut self) {
        let orphans = &mut self.recipe.get_mut().operands;
        while let Some(mut operand) = orphans.pop() {
            if let Some(node) = Counted::get_mut(&mut operand) {
                orphans.append(&mut node.recipe.get_mut().operands);
            }
        }
    }
}

/// An array's reference to its node.
pub struct Named(Counted<Node>);

impl Named {
    pub fn new(mut node: Counted<Node>) -> Self {
        match Counted::get_mut(&mut node) {
            Some(fresh) => *fresh.names.get_mut() += 1,
            None => _ = node.names.fetch_add(1, Relaxed),
        }
        Self(node)
    }
}

impl Clone for Named {
    fn clone(&self) -> Self {
        Self::new(self.0.clone())
    }
}

impl Drop for Named {
    fn drop(&mut self) {
        // Nobody will ask about a node that is about to be freed.
        if !self.0.is_unique() {
            self.0.names.fetch_sub(1, Relaxed);
        }
    }
}

impl Deref for Named {
    type Target = Counted<Node>;

    fn deref(&self) -> &Counted<Node> {
        &self.0
    }
}
