//! Memory whose address a client has: it is locked, adopted, or both.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use super::buffer::Owner;
use super::pool::Purpose;
use crate::{Address, Buffer, DeviceRef, Lock, Result, ensure};

#[derive(Default)]
struct Loan {
    buffer: Weak<Buffer>,
    /// A lock keeps the pool's memory from going back to it.
    kept: Option<Arc<Buffer>>,
    /// Whether the lock also holds a reference that the driver counts.
    is_retained: bool,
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
        device.check_foreign(address, bytes)?;
        if let Some(known) = Self::find(device, address) {
            let fits = bytes <= known.bytes();
            let is_pooled = matches!(known.owner, Owner::Pool(_));
            ensure!(fits || !is_pooled, Size, "{bytes} bytes are wanted, but the memory holds {}", known.bytes());
            if fits {
                // The caller has handed over one more reference, unless it only has the address through a lock.
                let is_spare =
                    device.counts_references() && matches!(known.owner, Owner::Adopted) && !known.is_locked();
                let checked = check(known)?;
                if is_spare {
                    device.free(address);
                }
                return Ok(checked);
            }
            // The client has since allocated more at this address, or lent only a part before.
            known.locked.store(true, Relaxed);
        }
        let owner = device.pool().manager.get().map_or(Owner::Adopted, Owner::Managed);
        let buffer = Arc::new(Self::owned_by(owner, device, address, bytes));
        buffer.expose();
        check(Arc::clone(&buffer)).inspect_err(|_| buffer.locked.store(true, Relaxed))
    }

    /// Notes that a client has the address.
    pub fn expose(self: &Arc<Self>) {
        if self.bytes() > 0 && !self.exposed.swap(true, Relaxed) {
            self.device().pool().ledger.0.lock().entry(self.address()).or_default().buffer = Arc::downgrade(self);
        }
    }

    /// Locks it for a client that has no array on it, until that client unlocks it.
    pub fn hand_over(self) -> Result<Address> {
        let (device, address, buffer) = (self.device(), self.address(), Arc::new(self));
        buffer.set_locked(true)?;
        if device.counts_references() && !matches!(buffer.owner, Owner::Pool(Purpose::Pinned) | Owner::Outside) {
            device.retain(address)?;
            device.pool().ledger.0.lock().entry(address).or_default().is_retained = true;
        }
        Ok(address)
    }

    /// Sets or clears the client's lock. Locked memory outlives its arrays.
    pub fn set_locked(self: &Arc<Self>, locked: bool) -> Result<()> {
        if locked {
            self.expose();
        }
        if let Owner::Managed(manager) = &self.owner {
            manager.set_locked(self.device(), self.address(), locked)?;
        }
        self.locked.store(locked, Relaxed);
        let mut loans = self.device().pool().ledger.0.lock();
        let is_ours = |loan: &&mut Loan| std::ptr::eq(loan.buffer.as_ptr(), Arc::as_ptr(self));
        let Some(loan) = loans.get_mut(&self.address()).filter(is_ours) else { return Ok(()) };
        loan.kept = (locked && matches!(self.owner, Owner::Pool(_))).then(|| Arc::clone(self));
        if !locked && std::mem::take(&mut loan.is_retained) {
            self.device().free(self.address());
        }
        Ok(())
    }

    pub fn is_locked(&self) -> bool {
        self.locked.load(Relaxed)
    }
}
