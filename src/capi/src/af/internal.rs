//! Where an array's elements lie in memory.

use std::ffi::{c_uint, c_void};

use ferrofire_core::{Address, Array, Buffer, Layout, Result, catch_up, ensure, error};

use super::defines::{af_array, af_dtype, af_err, af_source, dim_t};
use crate::arg::{self, Enum, Out, held, non_null};
use crate::call::{answer, entry, produce};
use crate::{managers, registry};

/// The array, once it has all the memory that it would have in ArrayFire.
fn placed(handle: af_array) -> Result<Array> {
    let array = held("arr", handle)?;
    catch_up(array.device()).map(|()| array)
}

/// An array whose elements lie `strides` apart from `offset` on. The first stride must be 1.
///
/// Host memory is copied. Device memory is adopted, as in `af_device_array`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_create_strided_array(
    arr: Out<af_array>,
    data: *const c_void,
    offset: dim_t,
    ndims: c_uint,
    dims: *const dim_t,
    strides: *const dim_t,
    ty: Enum<af_dtype>,
    location: Enum<af_source>,
) -> af_err {
    produce("af_create_strided_array", arr, || {
        ensure!(ndims > 0, Argument, "ndims is 0, but must be from 1 to 4");
        // SAFETY: the caller passes `ndims` of each.
        let (shape, strides) =
            unsafe { (arg::shape("dims", ndims, dims, 1)?, arg::slice("strides", strides, ndims as usize)?) };
        let is_valid = strides[0] == 1 && strides.iter().all(|&stride| stride > 0);
        ensure!(is_valid, Argument, "strides is {strides:?}, but the first must be 1, and the others positive");
        let mut layout = Layout { offset: arg::count("offset", offset)?, ..Layout::packed(shape) };
        for dim in 1..layout.strides.len() {
            let packed = layout.strides[dim - 1].saturating_mul(shape[dim - 1] as isize);
            layout.strides[dim] = strides.get(dim).map_or(packed, |&stride| stride as isize);
        }
        let (dtype, device, data) = (ty.get("ty")?, registry::device()?, non_null("data", data.cast_mut())?);
        let bytes =
            layout.reach().and_then(|len| len.checked_mul(dtype.size())).filter(|&bytes| bytes <= device.info().memory);
        let bytes = bytes.ok_or_else(|| error!(NoMemory, "{layout:?} reaches past the end of the device's memory"))?;
        if matches!(location.get("location")?, af_source::afDevice) {
            let address = Address(data.expose_provenance());
            return Buffer::adopt(device, address, bytes, |buffer| Array::from_buffer(buffer, dtype, layout));
        }
        let buffer = Buffer::for_elements(device, bytes / dtype.size(), dtype)?;
        // SAFETY: the caller's memory holds every element.
        device.upload(&buffer, 0, unsafe { arg::slice("data", data.cast(), bytes)? })?;
        Array::from_buffer(buffer, dtype, layout)
    })
}

/// The distance between neighbours along each dimension, in elements.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_strides(
    s0: Out<dim_t>,
    s1: Out<dim_t>,
    s2: Out<dim_t>,
    s3: Out<dim_t>,
    arr: af_array,
) -> af_err {
    entry("af_get_strides", || {
        let outs = [s0.require("s0")?, s1.require("s1")?, s2.require("s2")?, s3.require("s3")?];
        outs.iter().zip(placed(arr)?.layout().strides).for_each(|(out, stride)| out.set(stride as dim_t));
        Ok(())
    })
}

/// How many elements of its memory come before the array's first.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_offset(offset: Out<dim_t>, arr: af_array) -> af_err {
    answer("af_get_offset", offset, || Ok(placed(arr)?.layout().offset as dim_t))
}

/// The start of the array's memory, without its offset. Nothing is copied or locked.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_raw_ptr(ptr: Out<*mut c_void>, arr: af_array) -> af_err {
    answer("af_get_raw_ptr", ptr, || Ok(placed(arr)?.expose()?.buffer.address().0 as *mut c_void))
}

/// Whether the elements follow each other with no gaps, at whatever offset.
#[unsafe(no_mangle)]
pub extern "C" fn af_is_linear(result: Out<bool>, arr: af_array) -> af_err {
    answer("af_is_linear", result, || Ok(placed(arr)?.layout().is_contiguous()))
}

/// Whether it is not a view of another array's memory.
#[unsafe(no_mangle)]
pub extern "C" fn af_is_owner(result: Out<bool>, arr: af_array) -> af_err {
    answer("af_is_owner", result, || Ok(!placed(arr)?.is_view()))
}

/// The size of all the memory that the array holds on to; 0 while it is lazy.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_allocated_bytes(bytes: Out<usize>, arr: af_array) -> af_err {
    answer("af_get_allocated_bytes", bytes, || {
        let array = placed(arr)?;
        if array.holders() == 0 {
            return Ok(0);
        }
        let buffer = array.stored()?.buffer;
        managers::of(&buffer).map_or(Ok(buffer.bytes()), |manager| manager.allocated(buffer.device(), buffer.address()))
    })
}
