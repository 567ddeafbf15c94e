//! Allocation, copies and waiting.

use super::DeviceInfo;
use crate::{Address, Buffer, Pool, Result};

/// Offsets and lengths count bytes, and lie within their buffers.
pub trait Memory {
    fn info(&self) -> &DeviceInfo;

    fn pool(&self) -> &Pool;

    /// Readies the device for the calling thread. The first call creates its context and queue.
    fn activate(&self) -> Result<()>;

    /// Memory aligned to at least 64 bytes, or `ErrorKind::NoMemory`. Only the pool calls this.
    fn allocate(&self, bytes: usize) -> Result<Address>;

    /// Frees what `allocate` gave, after the queued work that uses it. Any thread may call, even while exiting.
    fn free(&self, address: Address);

    /// `source` may be reused as soon as this returns.
    fn upload(&self, target: &Buffer, offset: usize, source: &[u8]) -> Result<()>;

    /// Waits for queued work first.
    fn download(&self, target: &mut [u8], source: &Buffer, offset: usize) -> Result<()>;

    /// The ranges do not overlap.
    fn copy(&self, target: &Buffer, to: usize, source: &Buffer, from: usize, bytes: usize) -> Result<()>;

    fn synchronize(&self) -> Result<()>;

    /// How many kernels it has compiled.
    fn compilations(&self) -> usize {
        0
    }
}
