//! Arrays' memory in clients' hands. On OpenCL, a device pointer is a `cl_mem`.

use std::ffi::{c_uint, c_void};

use ferrofire_core::{Address, Array, Buffer, Layout, Result, catch_up, ensure};

use crate::af::defines::{af_array, af_dtype, af_err, dim_t};
use crate::arg::{self, Enum, Out, held, non_null};
use crate::call::{answer, entry, produce};
use crate::{managers, registry};

fn set_locked(arr: af_array, locked: bool) -> Result<()> {
    let array = held("arr", arr)?;
    if locked { array.expose() } else { array.stored() }?.buffer.set_locked(locked)
}

/// An array over device memory, with no copy. Unless it is then locked, the memory is freed with the last handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_device_array(
    arr: Out<af_array>,
    data: *mut c_void,
    ndims: c_uint,
    dims: *const dim_t,
    r#type: Enum<af_dtype>,
) -> af_err {
    produce("af_device_array", arr, || {
        ensure!(ndims > 0, Size, "ndims is 0, but must be from 1 to 4");
        // SAFETY: the caller passes `ndims` extents.
        let (shape, dtype) = (unsafe { arg::shape("dims", ndims, dims, 1)? }, r#type.get("type")?);
        let (address, layout) = (Address(non_null("data", data)?.expose_provenance()), Layout::packed(shape));
        let bytes = shape.len() * dtype.size();
        Buffer::adopt(registry::device()?, address, bytes, |buffer| Array::from_buffer(buffer, dtype, layout))
    })
}

/// Locks the array's memory, and gives its address. A view or a shared array first gets packed memory of its own.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_device_ptr(ptr: Out<*mut c_void>, arr: af_array) -> af_err {
    answer("af_get_device_ptr", ptr, || {
        let array = held("arr", arr)?;
        catch_up(array.device())?;
        let layout = array.stored()?.layout;
        if array.is_view() || array.is_shared() || layout.offset != 0 || !layout.is_contiguous() {
            array.rebind(array.copy()?);
        }
        let buffer = array.expose()?.buffer;
        buffer.set_locked(true)?;
        Ok(buffer.address().0 as *mut c_void)
    })
}

/// Keeps the array's memory from being freed or reused, even after its last handle, until it is unlocked.
#[unsafe(no_mangle)]
pub extern "C" fn af_lock_array(arr: af_array) -> af_err {
    entry("af_lock_array", || set_locked(arr, true))
}

/// Gives the array's memory back into the library's care, however often it was locked.
#[unsafe(no_mangle)]
pub extern "C" fn af_unlock_array(arr: af_array) -> af_err {
    entry("af_unlock_array", || set_locked(arr, false))
}

/// The same as `af_lock_array`.
#[deprecated(note = "use af_lock_array")]
#[unsafe(no_mangle)]
pub extern "C" fn af_lock_device_ptr(arr: af_array) -> af_err {
    entry("af_lock_device_ptr", || set_locked(arr, true))
}

/// The same as `af_unlock_array`.
#[deprecated(note = "use af_unlock_array")]
#[unsafe(no_mangle)]
pub extern "C" fn af_unlock_device_ptr(arr: af_array) -> af_err {
    entry("af_unlock_device_ptr", || set_locked(arr, false))
}

/// Whether the array's memory is locked.
#[unsafe(no_mangle)]
pub extern "C" fn af_is_locked_array(res: Out<bool>, arr: af_array) -> af_err {
    answer("af_is_locked_array", res, || {
        let buffer = held("arr", arr)?.stored()?.buffer;
        managers::of(&buffer)
            .map_or(Ok(buffer.is_locked()), |manager| manager.is_locked(buffer.device(), buffer.address()))
    })
}
