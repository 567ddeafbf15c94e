//! The array: a shape and a type over stored memory or over a lazy expression.

mod expression;
mod stored;
mod write;

pub use write::Sharing;

use crate::graph::Named;
use crate::memory::Storage;
use crate::sync::Counted;
use crate::{DType, DeviceRef, Latch, Layout, Shape};

/// A clone is the same array, as a second copy of a handle is; [`Array::retain`] makes another.
#[derive(Clone)]
pub struct Array(Counted<Inner>);

struct Inner {
    device: DeviceRef,
    dtype: DType,
    shape: Shape,
    contents: Latch<Contents>,
}

#[derive(Clone)]
enum Contents {
    /// The node's shape broadcasts to the array's.
    Lazy(Named),
    Stored(Stored),
}

#[derive(Clone)]
struct Stored {
    storage: Storage,
    layout: Layout,
    is_view: bool,
}

impl Array {
    #[inline(always)]
    fn new(device: DeviceRef, dtype: DType, shape: Shape, contents: Contents) -> Self {
        Self(Counted::new(Inner { device, dtype, shape, contents: Latch::new(contents) }))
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

    /// Another array on the same memory or expression.
    pub fn retain(&self) -> Self {
        let contents = self.0.contents.lock().clone();
        Self::new(self.device(), self.dtype(), self.shape(), contents)
    }

    /// This array if nothing else refers to it, else a retained one: what a new handle may own.
    #[inline]
    pub fn into_distinct(self) -> Self {
        if self.0.is_unique() { self } else { self.retain() }
    }

    /// The arrays and expressions that hold its buffer; 0 while it is lazy.
    pub fn holders(&self) -> usize {
        match &*self.0.contents.lock() {
            Contents::Lazy(_) => 0,
            Contents::Stored(stored) => stored.storage.holders(),
        }
    }

    /// Whether it is a part of another array's memory.
    pub fn is_view(&self) -> bool {
        matches!(&*self.0.contents.lock(), Contents::Stored(stored) if stored.is_view)
    }

    /// Where its elements lie, or will lie once it is stored.
    pub fn layout(&self) -> Layout {
        match &*self.0.contents.lock() {
            Contents::Lazy(_) => Layout::packed(self.shape()),
            Contents::Stored(stored) => stored.layout,
        }
    }
}
