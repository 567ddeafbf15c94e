//! The array: a shape and a type over a node of the graph, which is stored or lazy.

mod expression;
mod joins;
mod movement;
mod origin;
mod stored;
mod write;

pub use write::Writable;

use crate::graph::{Kind, Mark, Named, Node, Operands, Shared};
use crate::run::{self, Claim, Watch};
use crate::sync::Counted;
use crate::{Access, DType, DeviceRef, Latch, Layout, Result, Shape};

/// A clone is the same array, as a second copy of a handle is; [`Array::retain`] makes another.
#[derive(Clone)]
pub struct Array(Counted<Inner>);

struct Inner {
    device: DeviceRef,
    dtype: DType,
    shape: Shape,
    /// Whether it was made over a stored node, and so needs no settling.
    is_born_stored: bool,
    contents: Latch<Contents>,
}

/// To clients, all but a lazy array have memory. Whether their node is stored yet is the planner's affair.
enum Contents {
    /// The node's shape broadcasts to the array's.
    Lazy(Named),
    /// The node has the array's shape.
    Own(Named),
    Shared(Place),
}

/// A part of what several arrays share. A write gives the cell a new node, which they all see and no expression does.
#[derive(Clone)]
struct Place {
    cell: Counted<Latch<Named>>,
    layout: Layout,
    is_view: bool,
}

impl Contents {
    /// What `look` makes of the node.
    #[inline(always)]
    fn with_node<T>(&self, look: impl FnOnce(&Named) -> T) -> T {
        match self {
            Self::Lazy(node) | Self::Own(node) => look(node),
            Self::Shared(place) => look(&place.cell.lock()),
        }
    }

    /// Where the elements of an array of `shape` lie among the node's.
    #[inline(always)]
    fn layout(&self, shape: Shape) -> Layout {
        match self {
            Self::Lazy(node) if node.shape != shape => {
                Layout { shape, strides: Access::packed(node.shape).strides, offset: 0 }
            }
            Self::Lazy(_) | Self::Own(_) => Layout::packed(shape),
            Self::Shared(place) => place.layout,
        }
    }

    /// Ends a lazy array's laziness as clients see it. Nothing runs.
    #[inline]
    fn own(&mut self, shape: Shape) {
        if let Self::Lazy(node) = self {
            *self = Self::Own(Named::new(spread(node, shape)));
        }
    }

    #[inline]
    fn share(&mut self, shape: Shape) -> &Place {
        self.own(shape);
        if let Self::Own(node) = self {
            let cell = Counted::new(Latch::new(node.clone()));
            *self = Self::Shared(Place { cell, layout: Layout::packed(shape), is_view: false });
        }
        let Self::Shared(place) = self else { unreachable!("it was just shared") };
        place
    }
}

/// The node, broadcast.
#[inline]
fn spread(node: &Shared, shape: Shape) -> Shared {
    if node.shape == shape { node.clone() } else { moved(node.clone(), shape, Access::packed(node.shape)) }
}

#[inline]
fn moved(node: Shared, shape: Shape, access: Access) -> Shared {
    Node::new(node.device, node.dtype, shape, Kind::Move(access), Operands::from_iter([node]))
}

impl Array {
    #[inline(always)]
    fn new(device: DeviceRef, dtype: DType, shape: Shape, contents: Contents) -> Self {
        Self::born(device, dtype, shape, false, contents)
    }

    #[inline(always)]
    fn born(device: DeviceRef, dtype: DType, shape: Shape, is_born_stored: bool, contents: Contents) -> Self {
        Self(Counted::new(Inner { device, dtype, shape, is_born_stored, contents: Latch::new(contents) }))
    }

    pub fn device(&self) -> DeviceRef {
        self.0.device
    }

    pub fn dtype(&self) -> DType {
        self.0.dtype
    }

    pub fn shape(&self) -> Shape {
        self.0.shape
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.shape.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.shape.is_empty()
    }

    /// The size of the elements when packed.
    pub fn bytes(&self) -> usize {
        self.len() * self.dtype().size()
    }

    /// Its node as it is now, and where its elements lie among the node's.
    #[inline(always)]
    fn snapshot(&self) -> (Shared, Layout) {
        let contents = self.0.contents.lock();
        (contents.with_node(|node| Shared::clone(node)), contents.layout(self.shape()))
    }

    /// The node for its values as they are now.
    #[inline]
    fn node(&self) -> Shared {
        let (node, layout) = match &*self.0.contents.lock() {
            Contents::Lazy(node) | Contents::Own(node) => return Shared::clone(node),
            Contents::Shared(place) => (Shared::clone(&place.cell.lock()), place.layout),
        };
        let is_whole = layout.shape == node.shape && layout.offset == 0 && layout.is_contiguous();
        if is_whole {
            return node;
        }
        let (node, access) = joins::shortcut(node, layout.shape, Access::from(&layout));
        moved(node, layout.shape, access)
    }

    /// Another array on the same memory or expression.
    pub fn retain(&self) -> Self {
        let contents = match &mut *self.0.contents.lock() {
            Contents::Lazy(node) => Contents::Lazy(node.clone()),
            placed => Contents::Shared(placed.share(self.shape()).clone()),
        };
        Self::new(self.device(), self.dtype(), self.shape(), contents)
    }

    /// This array if nothing else refers to it, else a retained one: what a new handle may own.
    #[inline]
    pub fn into_distinct(self) -> Self {
        if self.0.is_unique() { self } else { self.retain() }
    }

    /// The same array, which clients now take to have memory of its own. It is stored if they look.
    pub fn promised(self) -> Self {
        let array = self.into_distinct();
        array.0.contents.lock().own(array.shape());
        array
    }

    /// Readies a result for a client, who must not be able to tell how little has run.
    #[inline]
    pub fn settle(&self) -> Result<()> {
        if self.0.is_born_stored {
            return run::tidy(self.device());
        }
        let (node, is_lazy) = {
            let mut contents = self.0.contents.lock();
            if contents.with_node(|node| node.is(Mark::Owed)) {
                contents.own(self.shape());
            }
            let is_lazy = matches!(*contents, Contents::Lazy(_));
            let is_unsettled = |node: &Named| node.buffer().is_none() && (!is_lazy || node.is(Mark::Exposed));
            (contents.with_node(|node| is_unsettled(node).then(|| node.clone())), is_lazy)
        };
        if let Some(node) = node.filter(|_| !self.is_empty()) {
            if node.is(Mark::Exposed) {
                drop(node);
                return self.eval();
            }
            if !is_lazy {
                crate::memory::check_capacity(self.device(), node.bytes())?;
            }
            if node.is(Mark::Owed) {
                run::defer(&node)?;
            } else if !is_lazy && !node.is(Mark::Pending) {
                run::promise(&node)?;
            }
        }
        self.watch()
    }

    /// The part of [`Array::settle`] that a result needs even if clients take it to be lazy: a bound on what it keeps alive.
    #[inline]
    pub fn watch(&self) -> Result<()> {
        let is_costly = |node: &Named| Watch::is_large(node.pinned()) && node.pinned() > node.bytes();
        let costly = |node: &Named| (node.buffer().is_none() && is_costly(node)).then(|| node.clone());
        let node = self.0.contents.lock().with_node(costly);
        if let Some(node) = node.filter(|_| !self.is_empty()) {
            self.device().pool().watch.claim(&node, Claim::Pinning);
        }
        run::tidy(self.device())
    }

    /// The arrays and expressions that hold its buffer; 0 while it is lazy.
    pub fn holders(&self) -> usize {
        match &*self.0.contents.lock() {
            Contents::Lazy(_) => 0,
            Contents::Own(node) => node.holders(),
            Contents::Shared(place) => Counted::strong_count(&place.cell) + place.cell.lock().holders() - 1,
        }
    }

    /// Whether it is a part of another array's memory.
    pub fn is_view(&self) -> bool {
        matches!(&*self.0.contents.lock(), Contents::Shared(place) if place.is_view)
    }

    /// Where its elements lie, or will lie once it is stored.
    pub fn layout(&self) -> Layout {
        match &*self.0.contents.lock() {
            Contents::Shared(place) => place.layout,
            _ => Layout::packed(self.shape()),
        }
    }
}
