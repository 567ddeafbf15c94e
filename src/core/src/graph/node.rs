//! One value of the graph. It never changes, except to become stored.

use std::ops::{Deref, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, Ordering::Relaxed};

use smallvec::SmallVec;

use super::Access;
use crate::device::Outlet;
use crate::sync::{Counted, Once};
use crate::{BinaryOp, Buffer, DType, DeviceRef, Latch, Layout, ReduceOp, Result, Scalar, Shape, UnaryOp};

pub type Shared = Counted<Node>;
pub type Operands = SmallVec<[Shared; 3]>;

/// Positions count the elements of an operand in column-major order, whether or not it is ever stored.
#[derive(Clone)]
pub enum Kind {
    /// Packed, from the start of the node's buffer.
    Stored,
    Scalar(Scalar),
    Position(Access),
    Cast,
    Unary(UnaryOp),
    Binary(BinaryOp),
    Select,
    /// The operand's elements in other places.
    Move(Access),
    /// The elements of the first operand that the second numbers.
    Gather,
    /// The operands one after another along a dimension, and where each ends.
    Join(usize, Box<[usize]>),
    /// Over some dimensions of a shape that the operands broadcast to.
    Fold(ReduceOp, Range<usize>, Shape),
    /// So many planes of the operand along a dimension, added in order. Unlike a fold, it can be part of any pass.
    PlaneSum(usize, usize),
    /// The first operand, with the second in a part of it.
    Assign(Box<Layout>),
    /// The first operand, with the second's elements where the third numbers them. Those two broadcast to the shape.
    Scatter(Shape),
    /// What a primitive makes of its stored operands.
    Origin(Arc<Origin>),
    /// No node: a primitive that takes the operands' program.
    Consume,
}

pub struct Origin {
    /// For a trace, as is how much it reads of each operand.
    pub name: &'static str,
    pub bytes_read: SmallVec<[usize; 2]>,
    pub run: Box<Primitive>,
}

/// It is given the operands' buffers.
type Primitive = dyn Fn(&[Arc<Buffer>], Outlet) -> Result<()> + Send + Sync;

impl Kind {
    /// Whether the pass that stores it has a form of its own, so that no plain map can take it in.
    pub fn needs_own_pass(&self) -> bool {
        matches!(self, Self::Fold(..) | Self::Origin(_)) || self.is_write()
    }

    pub fn is_write(&self) -> bool {
        matches!(self, Self::Assign(_) | Self::Scatter(_))
    }
}

/// How a node is computed. Storing the node drops this, which frees its operands for everything that uses it.
#[derive(Clone)]
pub struct Recipe {
    pub kind: Kind,
    pub operands: Operands,
}

#[derive(Clone, Copy)]
pub enum Mark {
    /// It holds a reduction that no list has yet.
    Owed = 1,
    /// It reads memory that a client can change behind our back.
    Exposed = 2,
    /// Computing it may write to memory.
    Writes = 4,
    /// It is on a thread's pending list.
    Pending = 8,
    /// Another node has taken it since it went on that list.
    Used = 16,
    /// It is in its device's [`crate::run::Watch`].
    Watched = 32,
    Constant = 64,
    Joined = 128,
    /// Only the host will ever read it.
    ForHost = 256,
}

pub struct Node {
    pub device: DeviceRef,
    pub dtype: DType,
    /// The least shape that holds its values; users broadcast it.
    pub shape: Shape,
    buffer: Once<Arc<Buffer>>,
    recipe: Latch<Option<Recipe>>,
    /// At least the bytes that it keeps alive, while it is not stored.
    pinned: usize,
    /// At least the longest way down to a stored node.
    pub depth: AtomicU32,
    /// How often passes have computed it without storing it.
    pub times: AtomicU8,
    marks: AtomicU16,
    names: AtomicU32,
}

impl Node {
    /// Planning recurses through movement, in larger frames than through arithmetic.
    pub fn height(kind: &Kind) -> u32 {
        if matches!(kind, Kind::Move(_) | Kind::Gather | Kind::Join(..) | Kind::PlaneSum(..)) { 3 } else { 1 }
    }

    #[inline(always)]
    pub fn new(device: DeviceRef, dtype: DType, shape: Shape, kind: Kind, operands: Operands) -> Shared {
        let mut marks = match kind {
            Kind::Scalar(_) => Mark::Constant as u16,
            Kind::Join(..) => Mark::Joined as u16,
            Kind::Fold(..) | Kind::PlaneSum(..) => Mark::Owed as u16,
            Kind::Assign(_) | Kind::Scatter(_) => Mark::Writes as u16,
            _ => 0,
        };
        // An origin is stored before anything that uses it.
        let (mut depth, mut pinned) = (0, if matches!(kind, Kind::Origin(_)) { shape.len() * dtype.size() } else { 0 });
        for operand in &operands {
            if operand.is(Mark::Pending) {
                operand.mark(Mark::Used);
            }
            marks |= operand.marks.load(Relaxed) & (Mark::Owed as u16 | Mark::Exposed as u16 | Mark::Writes as u16);
            depth = depth.max(operand.depth.load(Relaxed) + Self::height(&kind));
            pinned = pinned.saturating_add(operand.pinned());
        }
        Counted::new(Self {
            device,
            dtype,
            shape,
            buffer: Once::new(),
            recipe: Latch::new(Some(Recipe { kind, operands })),
            pinned,
            depth: AtomicU32::new(depth),
            times: AtomicU8::new(0),
            marks: AtomicU16::new(marks),
            names: AtomicU32::new(0),
        })
    }

    #[inline(always)]
    pub fn stored(buffer: Arc<Buffer>, dtype: DType, shape: Shape) -> Shared {
        Counted::new(Self {
            device: buffer.device(),
            dtype,
            shape,
            recipe: Latch::new(None),
            pinned: 0,
            depth: AtomicU32::new(0),
            times: AtomicU8::new(0),
            marks: AtomicU16::new(if buffer.is_exposed() { Mark::Exposed as u16 } else { 0 }),
            names: AtomicU32::new(0),
            buffer: Once::initialized(buffer),
        })
    }

    #[inline]
    pub fn buffer(&self) -> Option<&Arc<Buffer>> {
        self.buffer.get()
    }

    /// `None` once it is stored. No latch may be held, since this waits for any plan that writes: such a plan has
    /// counted who holds each operand, and may overwrite one that the copy would keep.
    #[inline]
    pub fn recipe(&self) -> Option<Recipe> {
        let _turn = self.buffer().is_none().then(|| self.device.pool().watch.turn(false))?;
        self.with_recipe(|recipe| recipe.cloned())
    }

    /// Only a look. Other threads wait meanwhile, so `look` may go on to its operands, but to no other node.
    #[inline]
    pub fn with_recipe<T>(&self, look: impl FnOnce(Option<&Recipe>) -> T) -> T {
        let recipe = self.buffer().is_none().then(|| self.recipe.lock());
        look(recipe.as_ref().and_then(|recipe| recipe.as_ref()))
    }

    /// Takes the buffer as its values, unless another thread has stored them meanwhile.
    #[inline]
    pub fn become_stored(&self, buffer: Arc<Buffer>) {
        let (is_exposed, mut offered) = (buffer.is_exposed(), Some(buffer));
        self.buffer.call_once(|| offered.take().expect("one call"));
        if offered.is_none() {
            let kept = Mark::Pending as u16 | Mark::Watched as u16;
            if self.marks.load(Relaxed) & !kept != 0 && !is_exposed {
                self.marks.fetch_and(kept, Relaxed);
            }
            self.depth.store(0, Relaxed);
            // Its operands are freed once the latch is open.
            let _recipe = self.recipe.lock().take();
            self.device.pool().watch.forget(self);
        }
    }

    pub fn bytes(&self) -> usize {
        self.shape.len() * self.dtype.size()
    }

    #[inline]
    pub fn pinned(&self) -> usize {
        self.buffer().map_or(self.pinned, |buffer| buffer.bytes())
    }

    #[inline]
    pub fn is(&self, mark: Mark) -> bool {
        self.marks.load(Relaxed) & mark as u16 != 0
    }

    /// Returns whether the mark is new.
    pub fn mark(&self, mark: Mark) -> bool {
        self.marks.fetch_or(mark as u16, Relaxed) & mark as u16 == 0
    }

    pub fn unmark(&self, mark: Mark) {
        self.marks.fetch_and(!(mark as u16), Relaxed);
    }

    /// Whether an array stands for it, and so may ask for it again.
    pub fn is_named(&self) -> bool {
        self.names.load(Relaxed) > 0
    }
}

/// An array's reference to its node.
pub struct Named(Shared);

impl Named {
    #[inline]
    pub fn new(mut node: Shared) -> Self {
        match Counted::get_mut(&mut node) {
            Some(fresh) => *fresh.names.get_mut() += 1,
            None => _ = node.names.fetch_add(1, Relaxed),
        }
        Self(node)
    }

    /// The arrays and expressions that hold the node, this one included.
    pub fn holders(&self) -> usize {
        let lists = usize::from(self.is(Mark::Pending)) + usize::from(self.is(Mark::Watched));
        Counted::strong_count(&self.0).saturating_sub(lists).max(1)
    }

    /// Whether nothing else can reach the node, whatever other threads do.
    #[inline]
    pub fn is_alone(&self) -> bool {
        self.0.is_unique()
    }
}

impl Clone for Named {
    fn clone(&self) -> Self {
        Self::new(self.0.clone())
    }
}

impl Drop for Named {
    #[inline]
    fn drop(&mut self) {
        // Nobody will ask about a node that is about to be freed.
        if !self.0.is_unique() && self.names.fetch_sub(1, Relaxed) == 1 {
            self.device.pool().watch.lose_name(self);
        }
    }
}

impl Deref for Named {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}
