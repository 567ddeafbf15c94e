//! Uploads that do not wait for the queue: their bytes are copied into one half of a ring, and sent from there. And short
//! downloads, which end sooner in the driver's own memory.

use std::sync::Arc;

use ferrofire_core::device::Event;
use ferrofire_core::{Address, Lock, Result, trace};

use crate::Driver;

/// A longer upload takes more time to copy than to wait for.
const HALF: usize = 4 << 20;
const ALIGNMENT: usize = 64;
const LANDING: usize = 4 << 10;

/// Bytes that stay as they are until the queue has read them. Only [`Staging`] can promise that.
#[derive(Clone, Copy)]
pub struct Staged<'a>(&'a [u8]);

impl<'a> Staged<'a> {
    pub fn bytes(self) -> &'a [u8] {
        self.0
    }
}

#[derive(Default)]
pub struct Staging {
    ring: Lock<Ring>,
    landing: Lock<&'static mut [u8]>,
}

#[derive(Default)]
struct Ring {
    memory: &'static mut [u8],
    half: usize,
    used: usize,
    /// When the device will have read the other half.
    other_is_read: Option<Arc<dyn Event>>,
}

impl Staging {
    /// `source` may be reused as soon as this returns.
    pub fn upload(&self, driver: &dyn Driver, target: Address, offset: usize, source: &[u8]) -> Result<()> {
        if source.len() > HALF {
            let _span = trace::span("wait", "upload");
            return driver.upload(target, offset, Staged(source)).and_then(|()| driver.synchronize());
        }
        let ring = &mut *self.ring.lock();
        if ring.memory.is_empty() {
            ring.memory = driver.staging_memory(2 * HALF)?;
        }
        if ring.used + source.len() > HALF {
            ring.other_is_read.replace(driver.mark()?).map_or(Ok(()), |event| event.block())?;
            (ring.half, ring.used) = (1 - ring.half, 0);
        }
        let staged = &mut ring.memory[ring.half * HALF + ring.used..][..source.len()];
        staged.copy_from_slice(source);
        ring.used += source.len().next_multiple_of(ALIGNMENT);
        driver.upload(target, offset, Staged(staged))
    }

    pub fn download(&self, driver: &dyn Driver, target: &mut [u8], source: Address, offset: usize) -> Result<()> {
        if target.len() > LANDING {
            return driver.download(target, source, offset);
        }
        let landing = &mut *self.landing.lock();
        if landing.is_empty() {
            *landing = driver.staging_memory(LANDING)?;
        }
        let landed = &mut landing[..target.len()];
        driver.download(landed, source, offset).map(|()| target.copy_from_slice(landed))
    }

    /// Lets go of the queue.
    pub fn close(&self) {
        self.ring.replace(Ring::default());
    }
}
