//! Allocation, copies and waiting.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use super::DeviceInfo;
use crate::{Address, Buffer, Pool, Result};

/// Offsets and lengths count bytes, and lie within their buffers.
pub trait Memory: Any {
    fn info(&self) -> &DeviceInfo;

    fn pool(&self) -> &Pool;

    /// Readies the device for the calling thread. The first call creates its context and queue.
    fn activate(&self) -> Result<()>;

    /// Memory aligned for any type, or `ErrorKind::NoMemory`. Only the pool and clients' managers call this.
    fn allocate(&self, bytes: usize) -> Result<Address>;

    /// Frees what `allocate` gave, after the queued work that uses it. Any thread may call, even while exiting.
    fn free(&self, address: Address);

    /// Lets go of the large things that it keeps for later besides the pool, such as plans.
    fn trim(&self) {}

    /// Whether the driver counts references to an allocation, of which `free` gives up one.
    fn counts_references(&self) -> bool {
        false
    }

    /// Adds a reference, where they are counted.
    fn retain(&self, _address: Address) -> Result<()> {
        Ok(())
    }

    /// Refuses a client's memory that the driver can tell is too small, or not this device's.
    fn check_foreign(&self, _address: Address, _bytes: usize) -> Result<()> {
        Ok(())
    }

    /// Host memory that the device reaches quickly.
    fn allocate_pinned(&self, bytes: usize) -> Result<Address> {
        self.allocate(bytes)
    }

    fn free_pinned(&self, address: Address) {
        self.free(address);
    }

    /// Whether kernels can write that memory, which spares a small result its transfer.
    fn writes_pinned(&self) -> bool {
        false
    }

    /// `source` may be reused as soon as this returns.
    fn upload(&self, target: &Buffer, offset: usize, source: &[u8]) -> Result<()>;

    /// Waits for queued work first.
    fn download(&self, target: &mut [u8], source: &Buffer, offset: usize) -> Result<()>;

    /// Has `fill` write the first `len` bytes, in order, in pieces of whole elements.
    fn upload_from(&self, target: &Buffer, len: usize, fill: &mut dyn FnMut(&mut [u8]) -> Result<()>) -> Result<()> {
        in_pieces(0..len, |start, piece| fill(piece).and_then(|()| self.upload(target, start, piece)))
    }

    /// Shows `take` these bytes, in order.
    fn download_to(&self, source: &Buffer, bytes: Range<usize>, take: &dyn Fn(&[u8]) -> Result<()>) -> Result<()> {
        in_pieces(bytes, |start, piece| self.download(piece, source, start).and_then(|()| take(piece)))
    }

    /// The ranges do not overlap.
    fn copy(&self, target: &Buffer, to: usize, source: &Buffer, from: usize, bytes: usize) -> Result<()>;

    fn synchronize(&self) -> Result<()>;

    /// The present end of the queue; `None` if all work is done already.
    fn mark(&self) -> Result<Option<Arc<dyn Event>>> {
        Ok(None)
    }

    /// Holds back the work that is queued from now on, until the event has come.
    fn wait_for(&self, event: &dyn Event) -> Result<()> {
        event.block()
    }

    /// How many kernels it has compiled or loaded.
    fn compilations(&self) -> usize {
        0
    }
}

/// Lends `step` room for each piece, with its position. It is small enough to stay in the cache meanwhile.
fn in_pieces(bytes: Range<usize>, mut step: impl FnMut(usize, &mut [u8]) -> Result<()>) -> Result<()> {
    const PIECE: usize = 256 << 10;
    let mut room = crate::host::zeroed(bytes.len().min(PIECE))?;
    bytes.clone().step_by(PIECE).try_for_each(|start| step(start, &mut room[..PIECE.min(bytes.end - start)]))
}

/// A place in a device's queue.
pub trait Event: Any + Send + Sync {
    /// Waits until the device has passed it.
    fn block(&self) -> Result<()>;
}
