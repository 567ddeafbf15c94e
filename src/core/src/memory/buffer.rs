//! One allocation on a device.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, fence};

use super::pool::{Purpose, check_capacity};
use super::{Holder, Manager};
use crate::{DType, DeviceRef, Layout, MAX_RANK, Result, Shape};

/// What a backend calls an allocation: a host pointer, a `CUdeviceptr` or a `cl_mem`. Never offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address(pub usize);

/// Who frees a buffer's memory.
pub(super) enum Owner {
    Pool(Purpose),
    Managed(Arc<dyn Manager>),
    /// The device, unless the client has locked it.
    Adopted,
    /// Another library, when this is dropped.
    Lender(#[expect(dead_code)] Box<dyn Send + Sync>),
    /// A client, or nobody when there are no bytes.
    Outside,
}

pub struct Buffer {
    device: DeviceRef,
    address: Address,
    bytes: usize,
    pub(super) owner: Owner,
    pub(super) exposed: AtomicBool,
    pub(super) locked: AtomicBool,
}

impl Buffer {
    /// Uninitialised memory for an array.
    pub fn for_elements(device: DeviceRef, count: usize, dtype: DType) -> Result<Self> {
        Self::allocate(device, count, dtype.size(), Purpose::Array)
    }

    /// The same, where the type is not known.
    pub fn new(device: DeviceRef, bytes: usize) -> Result<Self> {
        Self::allocate(device, bytes, 1, Purpose::Array)
    }

    /// Uninitialised memory for a primitive's own use, which clients' counters do not show.
    ///
    /// It may be dropped while work on it is queued, since its next user queues behind that work.
    pub fn scratch(device: DeviceRef, bytes: usize) -> Result<Self> {
        Self::allocate(device, bytes, 1, Purpose::Scratch)
    }

    /// Scratch memory that never comes from a client's manager: it outlasts the call, or one of our own threads takes it.
    pub fn lasting(device: DeviceRef, bytes: usize) -> Result<Self> {
        Self::pooled(device, bytes, Purpose::Scratch)
    }

    /// Host memory that the device reaches quickly.
    pub fn pinned(device: DeviceRef, bytes: usize) -> Result<Self> {
        Self::pooled(device, bytes, Purpose::Pinned)
    }

    /// Scratch memory for a few bytes that a kernel writes, and that are then downloaded.
    pub fn for_host(device: DeviceRef, bytes: usize) -> Result<Self> {
        if device.writes_pinned() { Self::pinned(device, bytes) } else { Self::scratch(device, bytes) }
    }

    /// Memory that a client lends. The caller vouches that it is that large and outlives the buffer.
    pub fn borrowed(device: DeviceRef, address: Address, bytes: usize) -> Self {
        Self::owned_by(Owner::Outside, device, address, bytes)
    }

    /// Memory that another library lends for as long as `loan` lives, and may write to meanwhile.
    pub fn lent(device: DeviceRef, address: Address, bytes: usize, loan: Box<dyn Send + Sync>) -> Self {
        let buffer = Self::owned_by(Owner::Lender(loan), device, address, bytes);
        buffer.exposed.store(true, Relaxed);
        buffer
    }

    fn allocate(device: DeviceRef, count: usize, size: usize, purpose: Purpose) -> Result<Self> {
        let bytes = count * size;
        let Some(manager) = device.pool().manager.get().filter(|_| bytes > 0) else {
            return Self::pooled(device, bytes, purpose);
        };
        check_capacity(device, bytes)?;
        let address = manager.allocate(device, count, size, Holder::Library)?;
        Ok(Self::owned_by(Owner::Managed(manager), device, address, bytes))
    }

    fn pooled(device: DeviceRef, bytes: usize, purpose: Purpose) -> Result<Self> {
        if bytes == 0 {
            return Ok(Self::borrowed(device, Address(0), 0));
        }
        let (address, bytes) = device.pool().take(device, bytes, purpose)?;
        Ok(Self::owned_by(Owner::Pool(purpose), device, address, bytes))
    }

    pub(super) fn owned_by(owner: Owner, device: DeviceRef, address: Address, bytes: usize) -> Self {
        let (exposed, locked) = Default::default();
        Self { device, address, bytes, owner, exposed, locked }
    }

    pub fn device(&self) -> DeviceRef {
        self.device
    }

    pub fn address(&self) -> Address {
        self.address
    }

    /// The usable size, which the pool may have rounded up.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn is_pinned(&self) -> bool {
        matches!(self.owner, Owner::Pool(Purpose::Pinned))
    }

    /// Whether it came from a client's manager.
    pub fn is_managed(&self) -> bool {
        matches!(self.owner, Owner::Managed(_))
    }

    /// Whether only this reference is left. A primitive on another thread may outlast the array through which it reads.
    #[inline]
    pub fn is_alone(self: &Arc<Self>) -> bool {
        let count = Arc::strong_count(self);
        // The reads of those that have let go come before the caller's writes.
        fence(Acquire);
        count == 1
    }

    /// Whether a client has the address. Such memory cannot move, and may change at any time.
    pub fn is_exposed(&self) -> bool {
        self.exposed.load(Relaxed)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if self.is_exposed() {
            self.device.pool().ledger.forget(self.address);
        }
        match &self.owner {
            &Owner::Pool(purpose) => self.device.pool().give_back(self.device, self.address, self.bytes, purpose),
            Owner::Managed(manager) => _ = manager.release(self.device, self.address, Holder::Library),
            Owner::Adopted if !self.is_locked() => self.device.free(self.address),
            Owner::Adopted | Owner::Lender(_) | Owner::Outside => {}
        }
    }
}

/// Stored elements, as primitives take them. The layout always fits the buffer.
#[derive(Clone)]
pub struct View {
    pub buffer: Arc<Buffer>,
    pub layout: Layout,
}

impl View {
    /// The box of `shape` at `corner`.
    pub fn part(&self, corner: &[usize; MAX_RANK], shape: Shape) -> Self {
        Self { buffer: Arc::clone(&self.buffer), layout: self.layout.sliced(shape, corner, &[1; MAX_RANK]) }
    }
}
