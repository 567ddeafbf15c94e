//! Memory for clients' own use.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::ptr::null_mut;

use ferrofire_core::device::Backend;
use ferrofire_core::{Address, Buffer, Holder, Lock, Manager, Result, error};

use crate::af::defines::{af_err, dim_t};
use crate::arg::{self, Out};
use crate::call::{answer, entry};
use crate::managers::{self, Role};
use crate::registry;

/// What the older functions give on OpenCL: a `cl::Buffer`, which is one word that holds a `cl_mem`. By address.
static CELLS: Lock<BTreeMap<usize, Box<usize>>> = Lock::new(BTreeMap::new());

/// On the CPU, pinned memory is device memory.
fn pinned() -> Role {
    if registry::backend() == Backend::Cpu { Role::Device } else { Role::Pinned }
}

fn allocate(role: Role, bytes: dim_t) -> Result<*mut c_void> {
    let (bytes, device) = (arg::count("bytes", bytes)?, registry::device()?);
    let address = match (managers::active(role), role) {
        _ if bytes == 0 => return Ok(null_mut()),
        (Some(manager), _) => manager.allocate(device, bytes, 1, holder(role))?,
        (None, Role::Device) => Buffer::new(device, bytes)?.hand_over()?,
        (None, Role::Pinned) => Buffer::pinned(device, bytes)?.hand_over()?,
    };
    Ok(address.0 as *mut c_void)
}

/// ArrayFire takes pinned memory in its own name.
fn holder(role: Role) -> Holder {
    if role == Role::Pinned { Holder::Library } else { Holder::Client }
}

fn free(role: Role, ptr: *mut c_void) -> Result<()> {
    let address = Address(ptr.expose_provenance());
    let found = registry::devices(registry::backend())?.iter().find_map(|&device| Buffer::find(device, address));
    match (found.filter(|buffer| !buffer.is_managed()), managers::active(role)) {
        _ if ptr.is_null() => Ok(()),
        (Some(buffer), _) => buffer.set_locked(false),
        (None, Some(manager)) => manager.release(registry::device()?, address, holder(role)),
        (None, None) => Err(error!(Argument, "ptr is {ptr:p}, which this backend did not allocate, or has freed")),
    }
}

/// Device memory, a `cl_mem` on OpenCL, that stays locked until it is freed or unlocked. 0 bytes give NULL.
#[unsafe(no_mangle)]
pub extern "C" fn af_alloc_device_v2(ptr: Out<*mut c_void>, bytes: dim_t) -> af_err {
    answer("af_alloc_device_v2", ptr, || allocate(Role::Device, bytes))
}

/// Gives back memory from `af_alloc_device_v2`.
#[unsafe(no_mangle)]
pub extern "C" fn af_free_device_v2(ptr: *mut c_void) -> af_err {
    entry("af_free_device_v2", || free(Role::Device, ptr))
}

/// As `af_alloc_device_v2`, but on OpenCL it gives a pointer to a `cl::Buffer`.
#[deprecated(note = "use af_alloc_device_v2")]
#[unsafe(no_mangle)]
pub extern "C" fn af_alloc_device(ptr: Out<*mut c_void>, bytes: dim_t) -> af_err {
    answer("af_alloc_device", ptr, || {
        let memory = allocate(Role::Device, bytes)?;
        if memory.is_null() || registry::backend() != Backend::OpenCl {
            return Ok(memory);
        }
        let cell = Box::new(memory.expose_provenance());
        let address = (&raw const *cell).expose_provenance();
        CELLS.lock().insert(address, cell);
        Ok(address as *mut c_void)
    })
}

/// Gives back memory from `af_alloc_device`.
#[deprecated(note = "use af_free_device_v2")]
#[unsafe(no_mangle)]
pub extern "C" fn af_free_device(ptr: *mut c_void) -> af_err {
    entry("af_free_device", || {
        let cell = CELLS.lock().remove(&ptr.addr());
        free(Role::Device, cell.map_or(ptr, |cell| *cell as *mut c_void))
    })
}

/// Host memory that the active device copies to and from quickly.
#[unsafe(no_mangle)]
pub extern "C" fn af_alloc_pinned(ptr: Out<*mut c_void>, bytes: dim_t) -> af_err {
    answer("af_alloc_pinned", ptr, || allocate(pinned(), bytes))
}

/// Gives back memory from `af_alloc_pinned`.
#[unsafe(no_mangle)]
pub extern "C" fn af_free_pinned(ptr: *mut c_void) -> af_err {
    entry("af_free_pinned", || free(pinned(), ptr))
}
