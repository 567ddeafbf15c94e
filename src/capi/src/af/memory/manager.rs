//! Installing a manager, and what its callbacks may ask for.

use std::ffi::{c_int, c_void};
use std::sync::Arc;

use ferrofire_core::{Address, Lock, Result};

use super::callbacks::{af_memory_manager, change};
use crate::af::defines::af_err;
use crate::arg::Out;
use crate::call::{answer, entry};
use crate::managers::{Callbacks, MANAGERS, Role, install};
use crate::registry;

fn settings(handle: af_memory_manager) -> Result<Callbacks> {
    Ok(*MANAGERS.get("handle", handle)?.lock())
}

/// A manager with no callbacks yet.
#[unsafe(no_mangle)]
pub extern "C" fn af_create_memory_manager(out: Out<af_memory_manager>) -> af_err {
    answer("af_create_memory_manager", out, || {
        Ok(MANAGERS.insert(Arc::new(Lock::new(Callbacks { threshold: 1.0, ..Callbacks::default() }))))
    })
}

/// Ends a manager's handle. Unset it first.
#[unsafe(no_mangle)]
pub extern "C" fn af_release_memory_manager(handle: af_memory_manager) -> af_err {
    entry("af_release_memory_manager", || MANAGERS.remove("handle", handle).map(drop))
}

/// Takes the active backend's device memory from this manager, after shutting down the one before.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_memory_manager(handle: af_memory_manager) -> af_err {
    entry("af_set_memory_manager", || install(Role::Device, Some(handle)))
}

/// The same for pinned memory, which the CPU backend does not have.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_memory_manager_pinned(handle: af_memory_manager) -> af_err {
    entry("af_set_memory_manager_pinned", || install(Role::Pinned, Some(handle)))
}

/// Shuts down the manager, and goes back to the pool. Release the arrays in its memory first.
#[unsafe(no_mangle)]
pub extern "C" fn af_unset_memory_manager() -> af_err {
    entry("af_unset_memory_manager", || install(Role::Device, None))
}

/// The same for pinned memory.
#[unsafe(no_mangle)]
pub extern "C" fn af_unset_memory_manager_pinned() -> af_err {
    entry("af_unset_memory_manager_pinned", || install(Role::Pinned, None))
}

/// Keeps a pointer for the callbacks' own use.
#[unsafe(no_mangle)]
pub extern "C" fn af_memory_manager_set_payload(handle: af_memory_manager, payload: *mut c_void) -> af_err {
    change("af_memory_manager_set_payload", handle, |callbacks| callbacks.payload = payload.expose_provenance())
}

/// The pointer that was kept.
#[unsafe(no_mangle)]
pub extern "C" fn af_memory_manager_get_payload(handle: af_memory_manager, payload: Out<*mut c_void>) -> af_err {
    answer("af_memory_manager_get_payload", payload, || Ok(settings(handle)?.payload as *mut c_void))
}

/// Sets the pressure from which expressions may be evaluated early. It starts at 1.
#[unsafe(no_mangle)]
pub extern "C" fn af_memory_manager_set_memory_pressure_threshold(handle: af_memory_manager, value: f32) -> af_err {
    change("af_memory_manager_set_memory_pressure_threshold", handle, |callbacks| callbacks.threshold = value)
}

/// The pressure from which expressions may be evaluated early.
#[unsafe(no_mangle)]
pub extern "C" fn af_memory_manager_get_memory_pressure_threshold(
    handle: af_memory_manager,
    value: Out<f32>,
) -> af_err {
    answer("af_memory_manager_get_memory_pressure_threshold", value, || Ok(settings(handle)?.threshold))
}

/// The device that a callback is being called for.
#[unsafe(no_mangle)]
pub extern "C" fn af_memory_manager_get_active_device_id(handle: af_memory_manager, id: Out<c_int>) -> af_err {
    answer("af_memory_manager_get_active_device_id", id, || {
        settings(handle).map(|_| registry::device_number() as c_int)
    })
}

/// The bytes of memory that a device has.
#[unsafe(no_mangle)]
pub extern "C" fn af_memory_manager_get_max_memory_size(
    handle: af_memory_manager,
    size: Out<usize>,
    id: c_int,
) -> af_err {
    answer("af_memory_manager_get_max_memory_size", size, || {
        settings(handle).and_then(|_| Ok(registry::numbered(id)?.info().memory))
    })
}

/// Memory straight from the active device's driver; pinned, for a manager of pinned memory.
#[unsafe(no_mangle)]
pub extern "C" fn af_memory_manager_native_alloc(
    handle: af_memory_manager,
    ptr: Out<*mut c_void>,
    size: usize,
) -> af_err {
    answer("af_memory_manager_native_alloc", ptr, || {
        let (is_pinned, device) = (settings(handle)?.is_pinned, registry::device()?);
        let address = match size {
            0 => Address(0),
            _ if is_pinned => device.allocate_pinned(size)?,
            _ => device.allocate(size)?,
        };
        Ok(address.0 as *mut c_void)
    })
}

/// Frees what `af_memory_manager_native_alloc` gave.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_memory_manager_native_free(handle: af_memory_manager, ptr: *mut c_void) -> af_err {
    entry("af_memory_manager_native_free", || {
        let (is_pinned, device) = (settings(handle)?.is_pinned, registry::device()?);
        match Address(ptr.expose_provenance()) {
            Address(0) => {}
            address if is_pinned => device.free_pinned(address),
            address => device.free(address),
        }
        Ok(())
    })
}
