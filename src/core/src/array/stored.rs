//! Arrays with memory: making them, storing lazy ones, views, and transfers.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Array, Contents, Stored};
use crate::memory::{Claim, Storage};
use crate::sync::Counted;
use crate::{Buffer, DType, DeviceRef, Layout, Result, Scalar, Shape, View, device, ensure, error, graph};

impl Stored {
    pub(super) fn packed(claim: Claim, shape: Shape) -> Self {
        Self { storage: Storage::new(claim), layout: Layout::packed(shape), is_view: false }
    }

    #[inline(always)]
    pub(super) fn view(&self) -> View {
        View { buffer: self.storage.buffer(), layout: self.layout }
    }
}

impl Array {
    /// An array over all of `buffer` or a part of it.
    pub fn from_buffer(buffer: impl Into<Arc<Buffer>>, dtype: DType, layout: Layout) -> Result<Self> {
        let buffer = buffer.into();
        let (device, info) = (buffer.device(), buffer.device().info());
        ensure!(info.has_f64 || !dtype.is_double(), NoDouble, "{} cannot compute in {dtype}", info.name);
        ensure!(layout.fits(buffer.bytes() / dtype.size()), Size, "{layout:?} reaches outside its buffer");
        let stored = Stored { layout, ..Stored::packed(Claim::new(buffer), layout.shape) };
        Ok(Self::new(device, dtype, layout.shape, Contents::Stored(stored)))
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
        let buffer = Buffer::for_elements(device, shape.len(), dtype)?;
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

    /// Stores the lazy ones among arrays of one shape and device, in one pass.
    pub fn eval_all(arrays: &[Self]) -> Result<()> {
        let (mut waiting, mut roots) = (SmallVec::<[&Self; 2]>::new(), SmallVec::<[_; 2]>::new());
        for array in arrays {
            let node = match &*array.0.contents.lock() {
                Contents::Lazy(node) => Counted::clone(node),
                Contents::Stored(_) => continue,
            };
            match node.stored().filter(|_| node.shape == array.shape()) {
                Some(claim) => array.adopt(&node, claim),
                None => {
                    waiting.push(array);
                    roots.push(node);
                }
            }
        }
        let Some(first) = waiting.first() else { return Ok(()) };
        let claims = graph::store(first.device(), first.shape(), &roots)?;
        waiting.iter().zip(&roots).zip(claims).for_each(|((array, node), claim)| array.adopt(node, claim));
        Ok(())
    }

    /// Takes `claim` as the values of `node`, unless another thread has stored or changed the array meanwhile.
    fn adopt(&self, node: &Counted<graph::Node>, claim: Claim) {
        let mut contents = self.0.contents.lock();
        if matches!(&*contents, Contents::Lazy(current) if Counted::ptr_eq(current, node)) {
            *contents = Contents::Stored(Stored::packed(claim, self.shape()));
        }
    }

    /// Stores it if it is lazy and reads memory that a client can change behind our back.
    pub fn settle(&self) -> Result<()> {
        let unsettled = matches!(&*self.0.contents.lock(), Contents::Lazy(node) if node.reads_exposed);
        if unsettled { self.eval() } else { Ok(()) }
    }

    /// What `read` makes of its memory, which is stored first if it is lazy. It runs under the array's latch.
    #[inline(always)]
    pub(super) fn with_stored<T>(&self, read: impl FnOnce(&Stored) -> T) -> Result<T> {
        loop {
            if let Contents::Stored(stored) = &*self.0.contents.lock() {
                return Ok(read(stored));
            }
            self.eval()?;
        }
    }

    #[inline(always)]
    pub(super) fn contents(&self) -> Result<Stored> {
        self.with_stored(Stored::clone)
    }

    /// Its elements, stored first if it is lazy.
    #[inline]
    pub fn stored(&self) -> Result<View> {
        self.with_stored(Stored::view)
    }

    /// Its elements in column-major order with no gaps, at some offset; a copy if they do not lie so.
    pub fn contiguous(&self) -> Result<View> {
        let view = self.stored()?;
        if view.layout.is_contiguous() { Ok(view) } else { self.copy()?.stored() }
    }

    /// A packed array with the same values and memory of its own.
    pub fn copy(&self) -> Result<Self> {
        let copy = Self::uninitialized(self.device(), self.dtype(), self.shape())?;
        copy.write_part(&copy.stored()?, self)?;
        Ok(copy)
    }

    /// A part of its memory, stored first if it is lazy, as `arrange` makes of its layout.
    pub fn view(&self, arrange: impl FnOnce(&Layout) -> Layout) -> Result<Self> {
        let Stored { storage, layout, .. } = self.contents()?;
        let layout = arrange(&layout);
        let len = storage.bytes() / self.dtype().size();
        ensure!(layout.fits(len), Size, "{layout:?} reaches outside its buffer");
        let stored = Stored { storage, layout, is_view: true };
        Ok(Self::new(self.device(), self.dtype(), layout.shape, Contents::Stored(stored)))
    }

    /// The same elements in the same order under a shape with as many. Contiguous memory is shared.
    pub fn reshape(&self, shape: Shape) -> Result<Self> {
        ensure!(shape.len() == self.len(), Size, "{} and {shape} differ in their number of elements", self.shape());
        if shape == self.shape() {
            return Ok(self.clone());
        }
        if let Some(value) = self.constant() {
            return Ok(Self::full(self.device(), value, shape));
        }
        let stored = self.contents()?;
        let Some(layout) = stored.layout.reshaped(shape) else { return self.copy()?.reshape(shape) };
        Ok(Self::new(self.device(), self.dtype(), shape, Contents::Stored(Stored { layout, ..stored })))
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
        let mut bytes = Vec::new();
        bytes
            .try_reserve_exact(self.bytes())
            .map_err(|_| error!(NoMemory, "no host memory for {} bytes", self.bytes()))?;
        bytes.resize(self.bytes(), 0);
        self.read_into(&mut bytes)?;
        Ok(bytes)
    }

    /// The elements of a small array.
    pub fn to_scalars(&self) -> Result<Vec<Scalar>> {
        let dtype = self.dtype();
        Ok(self.to_bytes()?.chunks(dtype.size()).map(|bytes| Scalar::from_bytes(dtype, bytes)).collect())
    }

    pub fn first(&self) -> Result<Scalar> {
        let mut bytes = [0; 16];
        self.read_into(&mut bytes[..self.dtype().size()])?;
        Ok(Scalar::from_bytes(self.dtype(), &bytes))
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
