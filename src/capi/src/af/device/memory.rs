//! Host allocations, and the pool's counters.

use std::ffi::{c_int, c_void};

use ferrofire_core::{DeviceRef, Pool, Result, catch_up, ensure};

use crate::af::defines::{af_err, dim_t};
use crate::arg::{self, Out, Text};
use crate::call::{answer, entry};
use crate::managers::{self, Role};
use crate::{host, registry};

/// Starts the work that clients expect to have taken its memory. What does not fit fails again when it is needed.
fn settled(device: DeviceRef) -> DeviceRef {
    _ = catch_up(device);
    device
}

/// The active device's pool, unless a client's manager stands in for it.
fn pool() -> Result<&'static Pool> {
    let pool = settled(registry::described_device()?).pool();
    ensure!(pool.manager.get().is_none(), NotSupported, "a custom memory manager is installed");
    Ok(pool)
}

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
        let (live, idle) = pool()?.usage();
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
    entry("af_device_gc", || {
        let device = settled(registry::described_device()?);
        device.pool().clear(device);
        ferrofire_cpu::return_freed_memory();
        managers::active(Role::Device).map_or(Ok(()), |manager| manager.clean_up(device))
    })
}

/// Prints `msg`, which may be NULL, and a device's use of memory; -1 is the active device.
#[unsafe(no_mangle)]
pub extern "C" fn af_print_mem_info(msg: Text, device_id: c_int) -> af_err {
    entry("af_print_mem_info", || {
        let number = if device_id == -1 { registry::device_number() as c_int } else { device_id };
        let (device, heading) = (settled(registry::numbered(number)?), msg.get("msg").unwrap_or_default());
        ensure!(heading.len() < 256, Argument, "msg has {} bytes, but the limit is 255", heading.len());
        if let Some(manager) = managers::active(Role::Device) {
            return manager.print(device, msg.whole("msg").unwrap_or_default(), number);
        }
        let (live, idle) = device.pool().usage();
        let lines = [("in use", live), ("pooled", idle)].map(|(state, usage)| {
            format!("device {number}: {} buffers {state}, {} bytes\n", usage.buffers, usage.bytes)
        });
        host::print(&[heading, b"\n", lines.concat().as_bytes()].concat());
        Ok(())
    })
}

/// Rounds the backend's allocations up to multiples of so many bytes. It starts at 1024.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_mem_step_size(step_bytes: usize) -> af_err {
    entry("af_set_mem_step_size", || {
        pool()?;
        registry::devices(registry::backend())?.iter().for_each(|device| device.pool().set_step(step_bytes));
        Ok(())
    })
}

/// What allocations are rounded up to multiples of.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_mem_step_size(step_bytes: Out<usize>) -> af_err {
    answer("af_get_mem_step_size", step_bytes, || Ok(pool()?.step()))
}
