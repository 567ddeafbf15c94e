//! What a manager provides. Only `alloc` must be set. A callback may call the library, and finds its device active.

use std::ffi::{c_char, c_int, c_uint, c_void};

use crate::af::defines::{af_err, dim_t};
use crate::arg::Enum;
use crate::call::entry;
use crate::managers::{Callbacks, MANAGERS};

/// A handle to a memory manager.
pub type af_memory_manager = *mut c_void;

/// Called once, when the manager is installed.
pub type af_memory_manager_initialize_fn = Option<unsafe extern "C" fn(handle: af_memory_manager) -> Enum<af_err>>;

/// Called for each device, when the manager is replaced.
pub type af_memory_manager_shutdown_fn = Option<unsafe extern "C" fn(handle: af_memory_manager) -> Enum<af_err>>;

/// Gives memory for the product of `dims` elements, held by the client if `user_lock` and else by the library.
pub type af_memory_manager_alloc_fn = Option<
    unsafe extern "C" fn(
        handle: af_memory_manager,
        ptr: *mut *mut c_void,
        user_lock: c_int,
        ndims: c_uint,
        dims: *mut dim_t,
        element_size: c_uint,
    ) -> Enum<af_err>,
>;

/// Tells the size of an allocation.
pub type af_memory_manager_allocated_fn =
    Option<unsafe extern "C" fn(handle: af_memory_manager, size: *mut usize, ptr: *mut c_void) -> Enum<af_err>>;

/// The client, if `user_unlock`, or else the library has done with an allocation.
pub type af_memory_manager_unlock_fn =
    Option<unsafe extern "C" fn(handle: af_memory_manager, ptr: *mut c_void, user_unlock: c_int) -> Enum<af_err>>;

/// Frees what is not in use.
pub type af_memory_manager_signal_memory_cleanup_fn =
    Option<unsafe extern "C" fn(handle: af_memory_manager) -> Enum<af_err>>;

/// Describes a device's allocations, under the heading `buffer`.
pub type af_memory_manager_print_info_fn =
    Option<unsafe extern "C" fn(handle: af_memory_manager, buffer: *mut c_char, id: c_int) -> Enum<af_err>>;

/// The client holds an allocation from now on.
pub type af_memory_manager_user_lock_fn =
    Option<unsafe extern "C" fn(handle: af_memory_manager, ptr: *mut c_void) -> Enum<af_err>>;

/// The client no longer holds an allocation.
pub type af_memory_manager_user_unlock_fn =
    Option<unsafe extern "C" fn(handle: af_memory_manager, ptr: *mut c_void) -> Enum<af_err>>;

/// Tells whether the client holds an allocation.
pub type af_memory_manager_is_user_locked_fn =
    Option<unsafe extern "C" fn(handle: af_memory_manager, out: *mut c_int, ptr: *mut c_void) -> Enum<af_err>>;

/// Tells how scarce memory is, to be compared with the threshold.
pub type af_memory_manager_get_memory_pressure_fn =
    Option<unsafe extern "C" fn(handle: af_memory_manager, pressure: *mut f32) -> Enum<af_err>>;

/// Under pressure, tells whether an expression that holds `size` bytes should be evaluated.
pub type af_memory_manager_jit_tree_exceeds_memory_pressure_fn =
    Option<unsafe extern "C" fn(handle: af_memory_manager, out: *mut c_int, size: usize) -> Enum<af_err>>;

/// A device was added.
pub type af_memory_manager_add_memory_management_fn =
    Option<unsafe extern "C" fn(handle: af_memory_manager, id: c_int)>;

/// A device is being removed.
pub type af_memory_manager_remove_memory_management_fn =
    Option<unsafe extern "C" fn(handle: af_memory_manager, id: c_int)>;

pub(super) fn change(name: &str, handle: af_memory_manager, edit: impl Fn(&mut Callbacks)) -> af_err {
    entry(name, || MANAGERS.get("handle", handle).map(|callbacks| edit(&mut callbacks.lock())))
}

/// Sets the `initialize` callback.
#[unsafe(no_mangle)]
pub extern "C" fn af_memory_manager_set_initialize_fn(
    handle: af_memory_manager,
    r#fn: af_memory_manager_initialize_fn,
) -> af_err {
    change("af_memory_manager_set_initialize_fn", handle, |callbacks| callbacks.initialize = r#fn)
}

/// Sets the `shutdown` callback.
#[unsafe(no_mangle)]
pub extern "C" fn af_memory_manager_set_shutdown_fn(
    handle: af_memory_manager,
    r#fn: af_memory_manager_shutdown_fn,
) -> af_err {
    change("af_memory_manager_set_shutdown_fn", handle, |callbacks| callbacks.shutdown = r#fn)
}

/// Sets the `alloc` callback.
#[unsafe(no_mangle)]
pub extern "C" fn af_memory_manager_set_alloc_fn(
    handle: af_memory_manager,
    r#fn: af_memory_manager_alloc_fn,
) -> af_err {
    change("af_memory_manager_set_alloc_fn", handle, |callbacks| callbacks.alloc = r#fn)
}

/// Sets the `allocated` callback.
#[unsafe(no_mangle)]
pub extern "C" fn af_memory_manager_set_allocated_fn(
    handle: af_memory_manager,
    r#fn: af_memory_manager_allocated_fn,
) -> af_err {
    change("af_memory_manager_set_allocated_fn", handle, |callbacks| callbacks.allocated = r#fn)
}

/// Sets the `unlock` callback.
#[unsafe(no_mangle)]
pub extern "C" fn af_memory_manager_set_unlock_fn(
    handle: af_memory_manager,
    r#fn: af_memory_manager_unlock_fn,
) -> af_err {
    change("af_memory_manager_set_unlock_fn", handle, |callbacks| callbacks.unlock = r#fn)
}

/// Sets the `signal_memory_cleanup` callback.
#[unsafe(no_mangle)]
pub extern "C" fn af_memory_manager_set_signal_memory_cleanup_fn(
    handle: af_memory_manager,
    r#fn: af_memory_manager_signal_memory_cleanup_fn,
) -> af_err {
    change("af_memory_manager_set_signal_memory_cleanup_fn", handle, |callbacks| callbacks.signal_memory_cleanup = r#fn)
}

/// Sets the `print_info` callback.
#[unsafe(no_mangle)]
pub extern "C" fn af_memory_manager_set_print_info_fn(
    handle: af_memory_manager,
    r#fn: af_memory_manager_print_info_fn,
) -> af_err {
    change("af_memory_manager_set_print_info_fn", handle, |callbacks| callbacks.print_info = r#fn)
}

/// Sets the `user_lock` callback.
#[unsafe(no_mangle)]
pub extern "C" fn af_memory_manager_set_user_lock_fn(
    handle: af_memory_manager,
    r#fn: af_memory_manager_user_lock_fn,
) -> af_err {
    change("af_memory_manager_set_user_lock_fn", handle, |callbacks| callbacks.user_lock = r#fn)
}

/// Sets the `user_unlock` callback.
#[unsafe(no_mangle)]
pub extern "C" fn af_memory_manager_set_user_unlock_fn(
    handle: af_memory_manager,
    r#fn: af_memory_manager_user_unlock_fn,
) -> af_err {
    change("af_memory_manager_set_user_unlock_fn", handle, |callbacks| callbacks.user_unlock = r#fn)
}

/// Sets the `is_user_locked` callback.
#[unsafe(no_mangle)]
pub extern "C" fn af_memory_manager_set_is_user_locked_fn(
    handle: af_memory_manager,
    r#fn: af_memory_manager_is_user_locked_fn,
) -> af_err {
    change("af_memory_manager_set_is_user_locked_fn", handle, |callbacks| callbacks.is_user_locked = r#fn)
}

/// Sets the `get_memory_pressure` callback.
#[unsafe(no_mangle)]
pub extern "C" fn af_memory_manager_set_get_memory_pressure_fn(
    handle: af_memory_manager,
    r#fn: af_memory_manager_get_memory_pressure_fn,
) -> af_err {
    change("af_memory_manager_set_get_memory_pressure_fn", handle, |callbacks| callbacks.get_memory_pressure = r#fn)
}

/// Sets the `jit_tree_exceeds_memory_pressure` callback.
#[unsafe(no_mangle)]
pub extern "C" fn af_memory_manager_set_jit_tree_exceeds_memory_pressure_fn(
    handle: af_memory_manager,
    r#fn: af_memory_manager_jit_tree_exceeds_memory_pressure_fn,
) -> af_err {
    change("af_memory_manager_set_jit_tree_exceeds_memory_pressure_fn", handle, |callbacks| {
        callbacks.jit_tree_exceeds_memory_pressure = r#fn
    })
}

/// Sets the `add_memory_management` callback.
#[unsafe(no_mangle)]
pub extern "C" fn af_memory_manager_set_add_memory_management_fn(
    handle: af_memory_manager,
    r#fn: af_memory_manager_add_memory_management_fn,
) -> af_err {
    change("af_memory_manager_set_add_memory_management_fn", handle, |callbacks| callbacks.add_memory_management = r#fn)
}

/// Sets the `remove_memory_management` callback.
#[unsafe(no_mangle)]
pub extern "C" fn af_memory_manager_set_remove_memory_management_fn(
    handle: af_memory_manager,
    r#fn: af_memory_manager_remove_memory_management_fn,
) -> af_err {
    change("af_memory_manager_set_remove_memory_management_fn", handle, |callbacks| {
        callbacks.remove_memory_management = r#fn
    })
}
