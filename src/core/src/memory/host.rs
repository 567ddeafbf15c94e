//! Host memory outside any buffer. Rust ends the process when it cannot be had, so large amounts are asked for first.

use memmap2::MmapMut;

use crate::{Result, ensure, error};

/// The C interface keeps a reserve that covers requests below this.
const NEGLIGIBLE: usize = 256 << 10;

/// An empty vector with room for `len` items.
pub fn reserved<T>(len: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    let refusal = |_| error!(NoMemory, "no host memory for {} bytes", len.saturating_mul(size_of::<T>()));
    items.try_reserve_exact(len).map(|()| items).map_err(refusal)
}

pub fn zeroed<T: bytemuck::Zeroable>(len: usize) -> Result<Vec<T>> {
    let refusal = |()| error!(NoMemory, "no host memory for {} bytes", len.saturating_mul(size_of::<T>()));
    bytemuck::allocation::try_zeroed_vec(len).map_err(refusal)
}

/// Refuses work that is about to take `bytes` with no way to fail, as other crates do, unless they are there now.
///
/// It asks the system, since what the allocator has kept for one thread may be of no use to another.
#[inline]
pub fn ensure_room(bytes: usize) -> Result<()> {
    ensure!(bytes < NEGLIGIBLE || MmapMut::map_anon(bytes).is_ok(), NoMemory, "no host memory for {bytes} bytes");
    Ok(())
}
