//! Keeps freed buffers for reuse, since asking a driver or the kernel for memory costs more than most calls.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::Seat;
use super::lending::Ledger;
use crate::run::Watch;
use crate::{Address, DeviceRef, ErrorKind, Lock, Result, error};

const DEFAULT_STEP: usize = 1024;
const DEFAULT_MAX_IDLE_BUFFERS: usize = 1000;
/// When no idle buffer fits, all are freed if they hold more than this and than some times the most ever in use.
const IDLE_ALLOWANCE: usize = 256 << 20;
const IDLE_PER_PEAK: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Array,
    Scratch,
    /// Host memory that the device reaches quickly.
    Pinned,
}

impl Purpose {
    const ALL: [Self; 3] = [Self::Array, Self::Scratch, Self::Pinned];

    fn allocate(self, device: DeviceRef, bytes: usize) -> Result<Address> {
        if self == Self::Pinned { device.allocate_pinned(bytes) } else { device.allocate(bytes) }
    }

    fn free(self, device: DeviceRef, address: Address) {
        if self == Self::Pinned { device.free_pinned(address) } else { device.free(address) }
    }
}

/// Buffers and their bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub buffers: usize,
    pub bytes: usize,
}

impl Usage {
    fn add(&mut self, bytes: usize) {
        self.buffers += 1;
        self.bytes += bytes;
    }

    fn remove(&mut self, bytes: usize) {
        self.buffers -= 1;
        self.bytes -= bytes;
    }
}

#[derive(Default)]
struct Shelf {
    by_size: BTreeMap<usize, Vec<Address>>,
    idle: Usage,
    live: Usage,
    /// The most bytes in use since it was last emptied.
    peak: usize,
}

impl Shelf {
    fn lend(&mut self, bytes: usize) {
        self.live.add(bytes);
        self.peak = self.peak.max(self.live.bytes);
    }

    fn is_hoarding(&self, capacity: usize) -> bool {
        let needed = IDLE_ALLOWANCE.max(IDLE_PER_PEAK * self.peak);
        self.idle.bytes > needed.min(capacity.saturating_sub(self.live.bytes) / 4)
    }
}

/// One device's freed buffers and counters. No lock is held while the device allocates or frees.
pub struct Pool {
    shelves: [Lock<Shelf>; 3],
    step: AtomicUsize,
    max_idle_buffers: usize,
    keeps_idle: AtomicBool,
    pub(super) ledger: Ledger,
    pub(crate) watch: Watch,
    /// While a client's manager is here, new buffers come from it.
    pub manager: Seat,
}

impl Default for Pool {
    fn default() -> Self {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let is_debugging = variable("AF_MEM_DEBUG").is_some_and(|value| value != "0");
        let limit = variable("AF_MAX_BUFFERS").and_then(|value| value.trim().parse().ok());
        Self {
            shelves: Default::default(),
            step: AtomicUsize::new(if is_debugging { 1 } else { DEFAULT_STEP }),
            max_idle_buffers: limit.unwrap_or(DEFAULT_MAX_IDLE_BUFFERS),
            keeps_idle: AtomicBool::new(!is_debugging),
            ledger: Ledger::default(),
            watch: Watch::default(),
            manager: Seat::default(),
        }
    }
}

impl Pool {
    /// The array buffers that are in use, and those kept for reuse.
    pub fn usage(&self) -> (Usage, Usage) {
        let shelf = self.shelves[Purpose::Array as usize].lock();
        (shelf.live, shelf.idle)
    }

    /// Sizes are rounded up to a multiple of this.
    pub fn step(&self) -> usize {
        self.step.load(Relaxed)
    }

    pub fn set_step(&self, bytes: usize) {
        self.step.store(bytes, Relaxed);
    }

    /// Returns every idle buffer to the device.
    pub fn clear(&self, device: DeviceRef) {
        Purpose::ALL.into_iter().for_each(|purpose| self.clear_shelf(device, purpose));
    }

    /// Clears it, and keeps no buffer from now on.
    pub fn close(&self, device: DeviceRef) {
        self.keeps_idle.store(false, Relaxed);
        self.clear(device);
    }

    fn clear_shelf(&self, device: DeviceRef, purpose: Purpose) {
        let idle = {
            let mut shelf = self.shelves[purpose as usize].lock();
            (shelf.idle, shelf.peak) = (Usage::default(), shelf.live.bytes);
            std::mem::take(&mut shelf.by_size)
        };
        idle.into_values().flatten().for_each(|address| purpose.free(device, address));
    }

    /// Memory of at least `bytes`, and its rounded size.
    pub(super) fn take(&self, device: DeviceRef, bytes: usize, purpose: Purpose) -> Result<(Address, usize)> {
        let (capacity, bytes) = (device.info().memory, bytes.checked_next_multiple_of(self.step()).unwrap_or(bytes));
        check_capacity(device, bytes)?;
        let is_crowded = {
            let mut shelf = self.shelves[purpose as usize].lock();
            if let Some(address) = shelf.by_size.get_mut(&bytes).and_then(Vec::pop) {
                shelf.idle.remove(bytes);
                shelf.lend(bytes);
                return Ok((address, bytes));
            }
            shelf.idle.buffers >= self.max_idle_buffers || shelf.is_hoarding(capacity)
        };
        if is_crowded {
            self.clear_shelf(device, purpose);
        }
        let address = match purpose.allocate(device, bytes) {
            Err(error) if error.kind() == ErrorKind::NoMemory => {
                self.clear(device);
                purpose.allocate(device, bytes)?
            }
            allocated => allocated?,
        };
        self.shelves[purpose as usize].lock().lend(bytes);
        Ok((address, bytes))
    }

    pub(super) fn give_back(&self, device: DeviceRef, address: Address, bytes: usize, purpose: Purpose) {
        let mut shelf = self.shelves[purpose as usize].lock();
        shelf.live.remove(bytes);
        if self.keeps_idle.load(Relaxed) {
            shelf.idle.add(bytes);
            return shelf.by_size.entry(bytes).or_default().push(address);
        }
        drop(shelf);
        purpose.free(device, address);
    }
}

pub fn check_capacity(device: DeviceRef, bytes: usize) -> Result<()> {
    match device.info().memory {
        capacity if bytes > capacity => {
            Err(error!(NoMemory, "cannot allocate {bytes} bytes on a device that has {capacity}"))
        }
        _ => Ok(()),
    }
}
