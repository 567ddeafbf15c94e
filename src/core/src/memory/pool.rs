//! Keeps freed buffers for reuse, since asking a driver or the kernel for memory costs more than most calls.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::Seat;
use super::lending::Ledger;
use crate::device::Memory;
use crate::run::Watch;
use crate::{Address, DeviceRef, ErrorKind, Latch, Result, error};

const DEFAULT_STEP: usize = 1024;
const DEFAULT_MAX_IDLE_BUFFERS: usize = 1000;
/// When no idle buffer fits, all are freed if they hold more than this and than some times the most ever in use.
const IDLE_ALLOWANCE: usize = 256 << 20;
const IDLE_PER_PEAK: usize = 3;
/// From this size, buffers come in so many sizes to each doubling, so that arrays of changing sizes share them.
const LEAST_CLASSED: usize = 32 << 10;
const CLASSES_PER_DOUBLING: usize = 8;
/// A buffer that takes this share of the device has no room to spare.
const UNCLASSED_SHARE: usize = 32;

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

    fn free(self, device: &dyn Memory, address: Address) {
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
    /// By class, with the size that each was last used for. Clients' counters show that size.
    by_class: BTreeMap<usize, Vec<(Address, usize)>>,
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

    fn is_hoarding(&self, room: usize) -> bool {
        let needed = IDLE_ALLOWANCE.max(IDLE_PER_PEAK * self.peak);
        self.idle.bytes > needed.min(room.saturating_sub(self.live.bytes) / 4)
    }
}

/// One device's freed buffers and counters. No lock is held while the device allocates or frees.
pub struct Pool {
    shelves: [Latch<Shelf>; 3],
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

    /// Returns every idle buffer to the device, and has it drop what else it keeps.
    pub fn clear(&self, device: &dyn Memory) {
        device.trim();
        Purpose::ALL.into_iter().for_each(|purpose| self.clear_shelf(device, purpose));
    }

    /// If `attempt` runs out of memory, clears the pool and makes it once more.
    #[inline]
    pub fn making_room<T>(&self, device: &dyn Memory, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
        match attempt() {
            Err(error) if error.kind() == ErrorKind::NoMemory => {
                self.clear(device);
                attempt()
            }
            outcome => outcome,
        }
    }

    /// Clears it, and keeps no buffer from now on.
    pub fn close(&self, device: DeviceRef) {
        self.keeps_idle.store(false, Relaxed);
        self.clear(device);
    }

    fn clear_shelf(&self, device: &dyn Memory, purpose: Purpose) {
        let idle = {
            let mut shelf = self.shelves[purpose as usize].lock();
            (shelf.idle, shelf.peak) = (Usage::default(), shelf.live.bytes);
            std::mem::take(&mut shelf.by_class)
        };
        idle.into_values().flatten().for_each(|(address, _)| purpose.free(device, address));
    }

    /// The size that is really allocated. Where nothing is kept, that is exact, so that tools can see overruns.
    #[inline]
    fn class(&self, bytes: usize, capacity: usize) -> usize {
        if (LEAST_CLASSED..capacity / UNCLASSED_SHARE).contains(&bytes) && self.keeps_idle.load(Relaxed) {
            bytes.next_multiple_of((1 << bytes.ilog2()) / CLASSES_PER_DOUBLING)
        } else {
            bytes
        }
    }

    /// Memory of at least `bytes`, and its rounded size.
    pub(super) fn take(&self, device: DeviceRef, bytes: usize, purpose: Purpose) -> Result<(Address, usize)> {
        let (capacity, bytes) = (device.info().memory, bytes.checked_next_multiple_of(self.step()).unwrap_or(bytes));
        check_capacity(device, bytes)?;
        let class = self.class(bytes, capacity);
        let is_crowded = {
            let mut shelf = self.shelves[purpose as usize].lock();
            if let Some((address, was)) = shelf.by_class.get_mut(&class).and_then(Vec::pop) {
                shelf.idle.remove(was);
                shelf.lend(bytes);
                return Ok((address, bytes));
            }
            shelf.idle.buffers >= self.max_idle_buffers || shelf.is_hoarding(capacity - bytes)
        };
        if is_crowded {
            self.clear_shelf(device, purpose);
        }
        let address = self.making_room(device, || purpose.allocate(device, class))?;
        self.shelves[purpose as usize].lock().lend(bytes);
        Ok((address, bytes))
    }

    pub(super) fn give_back(&self, device: DeviceRef, address: Address, bytes: usize, purpose: Purpose) {
        let mut shelf = self.shelves[purpose as usize].lock();
        shelf.live.remove(bytes);
        if self.keeps_idle.load(Relaxed) {
            shelf.idle.add(bytes);
            return shelf.by_class.entry(self.class(bytes, device.info().memory)).or_default().push((address, bytes));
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
