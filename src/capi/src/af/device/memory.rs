//! Host allocations, and the pool's counters.

use std::ffi::c_void;

use crate::af::defines::{af_err, dim_t};
use crate::arg::{self, Out};
use crate::call::{answer, entry};
use crate::{host, registry};

/// Host memory from `malloc`.
#[unsafe(no_mangle)]
pub extern "C" fn af_alloc_host(ptr: Out<*mut c_void>, bytes: dim_t) -> af_err {
    answer("af_alloc_host", ptr, || host::allocate(arg::count("bytes", bytes)?))
}

/// Frees memory from `af_alloc_host`, or a string that the library returned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_free_host(ptr: *mut c_void) -> af_err {
    // SAFETY: the caller passes null or memory from `malloc`.
    unsafe { libc::free(ptr) };
    af_err::AF_SUCCESS
}

/// The active device's array memory: all that is allocated, and the part in use. NULL outputs are skipped.
#[unsafe(no_mangle)]
pub extern "C" fn af_device_mem_info(
    alloc_bytes: Out<usize>,
    alloc_buffers: Out<usize>,
    lock_bytes: Out<usize>,
    lock_buffers: Out<usize>,
) -> af_err {
    entry("af_device_mem_info", || {
        let (live, idle) = registry::described_device()?.pool().usage();
        alloc_bytes.set(live.bytes + idle.bytes);
        alloc_buffers.set(live.buffers + idle.buffers);
        lock_bytes.set(live.bytes);
        lock_buffers.set(live.buffers);
        Ok(())
    })
}

/// Frees the memory that is kept for reuse on the active device.
#[unsafe(no_mangle)]
pub extern "C" fn af_device_gc() -> af_err {
    entry("af_device_gc", || registry::described_device().map(|device| device.pool().clear(device)))
}
