//! Memory whose address a client has: it is locked, adopted, or both.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use super::buffer::Owner;
use crate::{Address, Buffer, DeviceRef, Lock, Result, ensure};

#[derive(Default)]
struct Loan {
    buffer: Weak<Buffer>,
    /// A lock keeps the pool's memory from going back to it.
    kept: Option<Arc<Buffer>>,
}

/// One device's exposed buffers, so that an address which comes back is not given a second owner.
#[derive(Default)]
pub(super) struct Ledger(Lock<HashMap<Address, Loan>>);

impl Ledger {
    pub fn forget(&self, address: Address) {
        let mut loans = self.0.lock();
        if loans.get(&address).is_some_and(|loan| loan.buffer.strong_count() == 0) {
            loans.remove(&address);
        }
    }
}

impl Buffer {
    /// The exposed buffer at `address`.
    pub fn find(device: DeviceRef, address: Address) -> Option<Arc<Self>> {
        device.pool().ledger.0.lock().get(&address)?.buffer.upgrade()
    }

    /// A client's memory, which the caller vouches is that large. Unless it is locked, it is freed with the buffer.
    ///
    /// `check` sees the buffer first, and if it fails, the memory is still the client's.
    pub fn adopt<T>(
        device: DeviceRef,
        address: Address,
        bytes: usize,
        check: impl FnOnce(Arc<Self>) -> Result<T>,
    ) -> Result<T> {
        if let Some(known) = Self::find(device, address) {
            let fits = bytes <= known.bytes();
            let is_pooled = !matches!(known.owner, Owner::Adopted);
            ensure!(fits || !is_pooled, Size, "{bytes} bytes are wanted, but the memory holds {}", known.bytes());
            if fits {
                return check(known);
            }
            // The client has since allocated more at this address, or lent only a part before.
            known.locked.store(true, Relaxed);
        }
        let buffer = Arc::new(Self::owned_by(Owner::Adopted, device, address, bytes));
        buffer.expose();
        check(Arc::clone(&buffer)).inspect_err(|_| buffer.locked.store(true, Relaxed))
    }

    /// Notes that a client has the address.
    pub fn expose(self: &Arc<Self>) {
        if self.bytes() > 0 && !self.exposed.swap(true, Relaxed) {
            self.device().pool().ledger.0.lock().entry(self.address()).or_default().buffer = Arc::downgrade(self);
        }
    }

    /// Sets or clears the client's lock. Locked memory outlives its arrays.
    pub fn set_locked(self: &Arc<Self>, locked: bool) {
        if locked {
            self.expose();
        }
        self.locked.store(locked, Relaxed);
        let kept = (locked && !matches!(self.owner, Owner::Adopted)).then(|| Arc::clone(self));
        if let Some(loan) = self.device().pool().ledger.0.lock().get_mut(&self.address()) {
            loan.kept = kept;
        }
    }

    pub fn is_locked(&self) -> bool {
        self.locked.load(Relaxed)
    }
}
