//! Clients' memory managers: their callbacks, and which are installed.

use std::ffi::{CStr, c_int, c_void};
use std::ptr::null_mut;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ferrofire_core::device::Backend;
use ferrofire_core::{Address, Buffer, DeviceRef, Error, ErrorKind, Holder, Lock, Manager, Result, ensure, error};

use crate::af::defines::dim_t;
use crate::af::memory::callbacks::*;
use crate::handle::{Handle, Table};
use crate::registry;

pub static MANAGERS: Table<Arc<Lock<Callbacks>>> = Table::new(6, "a memory manager");
/// By backend and by [`Role`].
static INSTALLED: Lock<[[Option<Arc<Installed>>; 2]; registry::BACKENDS.len()]> =
    Lock::new([const { [const { None }; 2] }; _]);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Device,
    Pinned,
}

#[derive(Clone, Copy, Default)]
pub struct Callbacks {
    pub payload: usize,
    pub threshold: f32,
    /// Whether it was last installed for pinned memory.
    pub is_pinned: bool,
    pub initialize: af_memory_manager_initialize_fn,
    pub shutdown: af_memory_manager_shutdown_fn,
    pub alloc: af_memory_manager_alloc_fn,
    pub allocated: af_memory_manager_allocated_fn,
    pub unlock: af_memory_manager_unlock_fn,
    pub signal_memory_cleanup: af_memory_manager_signal_memory_cleanup_fn,
    pub print_info: af_memory_manager_print_info_fn,
    pub user_lock: af_memory_manager_user_lock_fn,
    pub user_unlock: af_memory_manager_user_unlock_fn,
    pub is_user_locked: af_memory_manager_is_user_locked_fn,
    pub get_memory_pressure: af_memory_manager_get_memory_pressure_fn,
    pub jit_tree_exceeds_memory_pressure: af_memory_manager_jit_tree_exceeds_memory_pressure_fn,
    pub add_memory_management: af_memory_manager_add_memory_management_fn,
    pub remove_memory_management: af_memory_manager_remove_memory_management_fn,
}

/// A manager, from its installation to its shutdown.
pub struct Installed {
    handle: usize,
    callbacks: Arc<Lock<Callbacks>>,
    /// Buffers may outlive it, and its state may be gone by then.
    is_shut_down: AtomicBool,
}

/// Calls a callback with `device` active. Gives `None` if it is not set.
macro_rules! callback {
    ($manager:expr, $device:expr, $name:ident($($argument:expr),*)) => {{
        let function = $manager.callbacks.lock().$name.filter(|_| !$manager.is_shut_down.load(Relaxed));
        // SAFETY: the client vouches for its function, and each pointer has room for what that writes.
        function.map(|function| registry::on($device, || unsafe { function($manager.handle as Handle, $($argument),*) }))
    }};
    ($manager:expr, $device:expr, $name:ident($($argument:expr),*)?) => {
        checked(stringify!($name), callback!($manager, $device, $name($($argument),*)).map_or(0, |code| code.0))
    };
}

fn checked(name: &str, code: c_int) -> Result<()> {
    match code {
        0 => Ok(()),
        _ => {
            Err(Error::new(ErrorKind::Callback(code), format!("the memory manager's {name} callback returned {code}")))
        }
    }
}

fn pointer(address: Address) -> *mut c_void {
    address.0 as *mut c_void
}

fn installed(backend: Backend, role: Role) -> Option<Arc<Installed>> {
    INSTALLED.lock()[registry::position(backend)][role as usize].clone()
}

/// The manager of the thread's backend.
pub fn active(role: Role) -> Option<Arc<Installed>> {
    installed(registry::backend(), role)
}

/// The manager that answers for a buffer.
pub fn of(buffer: &Buffer) -> Option<Arc<Installed>> {
    buffer.is_managed().then(|| installed(buffer.device().info().backend, Role::Device))?
}

/// Shuts down the manager of the thread's backend, and puts this one, or else the pool, in its place.
pub fn install(role: Role, handle: Option<Handle>) -> Result<()> {
    let callbacks = handle.map(|handle| MANAGERS.get("handle", handle)).transpose()?;
    let (backend, active) = (registry::backend(), registry::device()?);
    ensure!(
        role == Role::Device || backend != Backend::Cpu,
        NotSupported,
        "the CPU backend has no pinned memory of its own"
    );
    let can_allocate = callbacks.as_ref().is_none_or(|callbacks| callbacks.lock().alloc.is_some());
    ensure!(can_allocate, Argument, "handle is a manager with no alloc callback");
    let devices = registry::devices(backend)?;
    devices.iter().try_for_each(|&device| ferrofire_core::catch_up(device))?;
    let seat = |manager: Option<Arc<Installed>>| {
        for device in devices.iter().filter(|_| role == Role::Device) {
            device.pool().manager.set(manager.clone().map(|manager| manager as Arc<dyn Manager>));
            device.pool().clear(*device);
        }
        std::mem::replace(&mut INSTALLED.lock()[registry::position(backend)][role as usize], manager)
    };
    if let Some(old) = seat(None) {
        let outcomes: Vec<_> = devices.iter().map(|&device| callback!(old, device, shutdown()?)).collect();
        old.is_shut_down.store(true, Relaxed);
        outcomes.into_iter().collect::<Result<()>>()?;
    }
    if let Some((handle, callbacks)) = handle.zip(callbacks) {
        callbacks.lock().is_pinned = role == Role::Pinned;
        let new = Installed { handle: handle.addr(), callbacks, is_shut_down: AtomicBool::new(false) };
        callback!(new, active, initialize()?)?;
        seat(Some(Arc::new(new)));
    }
    Ok(())
}

impl Installed {
    pub fn adopt_device(self: Arc<Self>, role: Role, device: DeviceRef, number: usize) {
        callback!(self, device, add_memory_management(number as c_int));
        if role == Role::Device {
            device.pool().manager.set(Some(self));
        }
    }

    pub fn abandon_device(&self, device: DeviceRef, number: usize) {
        callback!(self, device, remove_memory_management(number as c_int));
    }

    pub fn allocated(&self, device: DeviceRef, address: Address) -> Result<usize> {
        let mut bytes = 0;
        callback!(self, device, allocated(&raw mut bytes, pointer(address))?).map(|()| bytes)
    }

    pub fn is_locked(&self, device: DeviceRef, address: Address) -> Result<bool> {
        let mut is_locked = 0;
        callback!(self, device, is_user_locked(&raw mut is_locked, pointer(address))?).map(|()| is_locked != 0)
    }

    pub fn clean_up(&self, device: DeviceRef) -> Result<()> {
        callback!(self, device, signal_memory_cleanup()?)
    }

    pub fn print(&self, device: DeviceRef, heading: &CStr, number: c_int) -> Result<()> {
        callback!(self, device, print_info(heading.as_ptr().cast_mut(), number)?)
    }
}

impl Manager for Installed {
    fn allocate(&self, device: DeviceRef, count: usize, size: usize, holder: Holder) -> Result<Address> {
        let (mut memory, mut extent, user_lock) = (null_mut(), count as dim_t, c_int::from(holder == Holder::Client));
        callback!(self, device, alloc(&raw mut memory, user_lock, 1, &raw mut extent, size as u32)?)?;
        let address = (!memory.is_null()).then(|| Address(memory.expose_provenance()));
        address.ok_or_else(|| error!(NoMemory, "the memory manager gave NULL for {} bytes", count * size))
    }

    fn release(&self, device: DeviceRef, address: Address, holder: Holder) -> Result<()> {
        callback!(self, device, unlock(pointer(address), c_int::from(holder == Holder::Client))?)
    }

    fn set_locked(&self, device: DeviceRef, address: Address, locked: bool) -> Result<()> {
        match locked {
            true => callback!(self, device, user_lock(pointer(address))?),
            false => callback!(self, device, user_unlock(pointer(address))?),
        }
    }

    fn is_pressed_by(&self, device: DeviceRef, bytes: usize) -> Result<bool> {
        let (mut pressure, mut exceeds, threshold) = (0.0, 0, self.callbacks.lock().threshold);
        callback!(self, device, get_memory_pressure(&raw mut pressure)?)?;
        if pressure >= threshold {
            callback!(self, device, jit_tree_exceeds_memory_pressure(&raw mut exceeds, bytes)?)?;
        }
        Ok(exceeds != 0)
    }
}
