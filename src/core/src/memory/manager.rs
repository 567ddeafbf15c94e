//! A client's allocator, in the pool's place.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::{Address, DeviceRef, Lock, Result};

/// Its methods run the client's code, which may call back into the library, so no lock is held around them.
///
/// The library and the client each hold an allocation by a lock of their own, and it is free once both have let go.
pub trait Manager: Send + Sync {
    /// Memory for `count` elements of `size` bytes.
    fn allocate(&self, device: DeviceRef, count: usize, size: usize, holder: Holder) -> Result<Address>;

    fn release(&self, device: DeviceRef, address: Address, holder: Holder) -> Result<()>;

    /// Sets or clears the client's lock.
    fn set_locked(&self, device: DeviceRef, address: Address, locked: bool) -> Result<()>;

    /// Whether an expression that keeps so many bytes alive should be evaluated now.
    fn is_pressed_by(&self, device: DeviceRef, bytes: usize) -> Result<bool>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Library,
    Client,
}

/// Where a manager is installed. Finding it empty takes no lock.
#[derive(Default)]
pub struct Seat {
    is_taken: AtomicBool,
    manager: Lock<Option<Arc<dyn Manager>>>,
}

impl Seat {
    #[inline]
    pub fn get(&self) -> Option<Arc<dyn Manager>> {
        if self.is_taken.load(Relaxed) { self.manager.lock().clone() } else { None }
    }

    pub fn set(&self, manager: Option<Arc<dyn Manager>>) {
        self.is_taken.store(manager.is_some(), Relaxed);
        self.manager.replace(manager);
    }
}
