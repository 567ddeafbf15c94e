//! Keeps freed buffers for reuse, since asking a driver or the kernel for memory costs more than most calls.

use std::collections::BTreeMap;

use super::lending::Ledger;
use crate::{Address, DeviceRef, ErrorKind, Lock, Result, error};

const DEFAULT_STEP: usize = 1024;
const MAX_IDLE_BUFFERS: usize = 1000;

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Array,
    Scratch,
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
}

/// One device's freed buffers and counters. No lock is held while the device allocates or frees.
#[derive(Default)]
pub struct Pool {
    shelves: [Lock<Shelf>; 2],
    pub(super) ledger: Ledger,
}

impl Pool {
    /// The array buffers that are in use, and those kept for reuse.
    pub fn usage(&self) -> (Usage, Usage) {
        let shelf = self.shelves[Purpose::Array as usize].lock();
        (shelf.live, shelf.idle)
    }

    /// Returns every idle buffer to the device.
    pub fn clear(&self, device: DeviceRef) {
        for shelf in &self.shelves {
            let idle = {
                let mut shelf = shelf.lock();
                shelf.idle = Usage::default();
                std::mem::take(&mut shelf.by_size)
            };
            idle.into_values().flatten().for_each(|address| device.free(address));
        }
    }

    /// Memory of at least `bytes`, and its rounded size.
    pub(super) fn take(&self, device: DeviceRef, bytes: usize, purpose: Purpose) -> Result<(Address, usize)> {
        let capacity = device.info().memory;
        if bytes > capacity {
            return Err(error!(NoMemory, "cannot allocate {bytes} bytes on a device that has {capacity}"));
        }
        let bytes = bytes.next_multiple_of(DEFAULT_STEP);
        let crowded = {
            let mut shelf = self.shelves[purpose as usize].lock();
            if let Some(address) = shelf.by_size.get_mut(&bytes).and_then(Vec::pop) {
                shelf.idle.remove(bytes);
                shelf.live.add(bytes);
                return Ok((address, bytes));
            }
            shelf.idle.buffers >= MAX_IDLE_BUFFERS || shelf.idle.bytes > (capacity - shelf.live.bytes.min(capacity)) / 4
        };
        if crowded {
            self.clear(device);
        }
        let address = match device.allocate(bytes) {
            Err(error) if error.kind() == ErrorKind::NoMemory => {
                self.clear(device);
                device.allocate(bytes)?
            }
            allocated => allocated?,
        };
        self.shelves[purpose as usize].lock().live.add(bytes);
        Ok((address, bytes))
    }

    pub(super) fn give_back(&self, address: Address, bytes: usize, purpose: Purpose) {
        let mut shelf = self.shelves[purpose as usize].lock();
        shelf.live.remove(bytes);
        shelf.idle.add(bytes);
        shelf.by_size.entry(bytes).or_default().push(address);
    }
}
