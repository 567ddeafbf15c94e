//! Arrays with memory: making them, storing lazy ones, and transfers.

use std::sync::Arc;

use super::{Array, Contents, Place, spread};
use crate::graph::{Kind, Mark, Named, Node, Operands, Recipe, Shared};
use crate::plan::Reason;
use crate::sync::Counted;
use crate::{Buffer, DType, DeviceRef, Latch, Layout, Result, Scalar, Shape, View, device, ensure, host, run};

impl Array {
    /// An array over all of `buffer` or a part of it.
    pub fn from_buffer(buffer: impl Into<Arc<Buffer>>, dtype: DType, layout: Layout) -> Result<Self> {
        let (buffer, shape) = (buffer.into(), layout.shape);
        let (device, info, len) = (buffer.device(), buffer.device().info(), buffer.bytes() / dtype.size());
        ensure!(info.has_f64 || !dtype.is_double(), NoDouble, "{} cannot compute in {dtype}", info.name);
        ensure!(layout.fits(len), Size, "{layout:?} reaches outside its buffer");
        let contents = if layout == Layout::packed(shape) {
            Contents::Own(Named::new(Node::stored(buffer, dtype, shape)))
        } else {
            let cell = Counted::new(Latch::new(Named::new(Node::stored(buffer, dtype, Shape::new(&[len])?))));
            Contents::Shared(Place { cell, layout, is_view: false })
        };
        Ok(Self::born(device, dtype, shape, true, contents))
    }

    /// A packed array whose elements `fill` writes. It is not called when there are none.
    pub fn generate(
        device: DeviceRef,
        dtype: DType,
        shape: Shape,
        fill: impl FnOnce(&Buffer) -> Result<()>,
    ) -> Result<Self> {
        if shape.is_empty() {
            return Ok(Self::zeros(device, dtype, shape));
        }
        let buffer = run::with_room(device, || Buffer::for_elements(device, shape.len(), dtype))?;
        fill(&buffer)?;
        Self::from_buffer(buffer, dtype, Layout::packed(shape))
    }

    /// A packed array whose elements the caller is about to write.
    pub fn uninitialized(device: DeviceRef, dtype: DType, shape: Shape) -> Result<Self> {
        Self::generate(device, dtype, shape, |_| Ok(()))
    }

    /// Copies packed elements from the host.
    pub fn from_bytes(device: DeviceRef, dtype: DType, shape: Shape, bytes: &[u8]) -> Result<Self> {
        Self::generate(device, dtype, shape, |buffer| device.upload(buffer, 0, &bytes[..shape.len() * dtype.size()]))
    }

    /// Stores it, if it is lazy.
    pub fn eval(&self) -> Result<()> {
        Self::eval_all(std::slice::from_ref(self))
    }

    /// Stores arrays of one device, in as few passes as can be, along with all that is pending there.
    pub fn eval_all(arrays: &[Self]) -> Result<()> {
        let Some(first) = arrays.first() else { return Ok(()) };
        let roots: Operands = arrays.iter().filter(|array| !array.is_empty()).map(Self::root).collect();
        run::store(first.device(), &roots)?;
        for (array, root) in arrays.iter().filter(|array| !array.is_empty()).zip(roots) {
            array.adopt(root);
        }
        Ok(())
    }

    /// The node that must be stored for it to have memory. A view that is all that is left of an array needs no more.
    #[inline]
    fn root(&self) -> Shared {
        match &*self.0.contents.lock() {
            Contents::Lazy(node) => return spread(node, self.shape()),
            Contents::Shared(Place { cell, .. }) if cell.is_unique() && self.is_better_alone(&cell.lock()) => {}
            placed => return placed.with_node(|node| Counted::clone(node)),
        }
        let part = self.node();
        let _whole = std::mem::replace(&mut *self.0.contents.lock(), Contents::Own(Named::new(part.clone())));
        part
    }

    fn is_better_alone(&self, whole: &Named) -> bool {
        self.len() < whole.shape.len() && whole.with_recipe(|own| own.is_some_and(|own| !own.kind.needs_own_pass()))
    }

    /// Takes its stored root as its memory, unless another thread has stored or changed the array meanwhile.
    #[inline]
    fn adopt(&self, root: Shared) {
        let mut contents = self.0.contents.lock();
        if matches!(*contents, Contents::Lazy(_)) {
            let old = std::mem::replace(&mut *contents, Contents::Own(Named::new(root)));
            drop(contents);
            drop(old);
        }
    }

    /// Its elements, stored first if it is lazy.
    #[inline]
    pub fn stored(&self) -> Result<View> {
        if self.is_empty() {
            return Ok(View { buffer: Arc::new(Buffer::new(self.device(), 0)?), layout: self.layout() });
        }
        loop {
            if let Some(view) = self.own_memory() {
                return Ok(view);
            }
            self.eval()?;
        }
    }

    #[inline(always)]
    fn own_memory(&self) -> Option<View> {
        let contents = self.0.contents.lock();
        let buffer =
            (!matches!(*contents, Contents::Lazy(_))).then(|| contents.with_node(|node| node.buffer().cloned()))??;
        Some(View { buffer, layout: contents.layout(self.shape()) })
    }

    /// Its elements where they lie already, if it is only a rearrangement that `takes` accepts; else [`Self::stored`].
    pub fn stored_as(&self, takes: impl FnOnce(&Layout) -> bool) -> Result<View> {
        if let Some(view) = self.own_memory() {
            return Ok(view);
        }
        let (node, layout) = self.snapshot();
        if let Some(Recipe { kind: Kind::Move(access), operands }) = node.recipe()
            && access.edges.is_empty()
            && layout == Layout::packed(node.shape)
            && let layout = (Layout { shape: node.shape, strides: access.strides, offset: access.offset })
            && takes(&layout)
        {
            run::store(self.device(), &operands)?;
            return Ok(View { buffer: Arc::clone(operands[0].buffer().expect("it was just stored")), layout });
        }
        drop(node);
        self.stored()
    }

    /// Whether its values lie in memory already, in column-major order with no gaps.
    pub fn is_contiguous(&self) -> bool {
        self.in_memory().is_some_and(|view| view.layout.is_contiguous())
    }

    /// Its elements in column-major order with no gaps, at some offset; a copy if they do not lie so.
    pub fn contiguous(&self) -> Result<View> {
        let view = self.stored()?;
        if view.layout.is_contiguous() { Ok(view) } else { self.copy()?.stored() }
    }

    /// A packed array with the same values and memory of its own.
    pub fn copy(&self) -> Result<Self> {
        let copy = Self::uninitialized(self.device(), self.dtype(), self.shape())?;
        if !self.is_empty() {
            self.program_over(self.shape())?.map(self.device(), &[copy.stored()?], Reason::Wanted)?;
        }
        Ok(copy)
    }

    /// Copies its first elements, in column-major order, until `target` is full.
    pub fn read_into(&self, target: &mut [u8]) -> Result<()> {
        assert!(target.len() <= self.bytes(), "reading past the end of an array");
        if target.is_empty() {
            return Ok(());
        }
        let size = self.dtype().size();
        let view = if target.len() <= size { self.stored()? } else { self.contiguous()? };
        self.device().download(target, &view.buffer, view.layout.offset * size)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = host::zeroed(self.bytes())?;
        self.read_into(&mut bytes)?;
        Ok(bytes)
    }

    /// The elements of a small array.
    pub fn to_scalars(&self) -> Result<Vec<Scalar>> {
        let dtype = self.dtype();
        Ok(self.to_bytes()?.chunks(dtype.size()).map(|bytes| Scalar::from_bytes(dtype, bytes)).collect())
    }

    pub fn first(self) -> Result<Scalar> {
        if let Contents::Lazy(node) = &*self.0.contents.lock()
            && self.len() == 1
            && self.0.is_unique()
            && node.is_alone()
        {
            node.mark(Mark::ForHost);
        }
        let mut bytes = [0; 16];
        self.read_into(&mut bytes[..self.dtype().size()])?;
        Ok(Scalar::from_bytes(self.dtype(), &bytes))
    }

    /// The first element of each, for one wait.
    pub fn firsts<const N: usize>(arrays: [&Self; N]) -> Result<[Scalar; N]> {
        const ROOM: usize = 16;
        Self::eval_all(&arrays.map(Self::clone))?;
        let (device, mut bytes) = (arrays[0].device(), [[0; ROOM]; N]);
        let together = Buffer::scratch(device, N * ROOM)?;
        for (n, array) in arrays.iter().enumerate() {
            let (View { buffer, layout }, size) = (array.stored()?, array.dtype().size());
            device.copy(&together, n * ROOM, &buffer, layout.offset * size, size)?;
        }
        device.download(bytes.as_flattened_mut(), &together, 0)?;
        Ok(std::array::from_fn(|n| Scalar::from_bytes(arrays[n].dtype(), &bytes[n])))
    }

    /// The array itself if it is on `device`, else a copy there.
    pub fn on(self, device: DeviceRef) -> Result<Self> {
        if device::same(device, self.device()) {
            return Ok(self);
        }
        match self.constant() {
            Some(value) => Ok(Self::full(device, value, self.shape())),
            None => Self::from_bytes(device, self.dtype(), self.shape(), &self.to_bytes()?),
        }
    }
}
