//! Arrays from nothing but numbers.

use std::ffi::{c_longlong, c_uint, c_ulonglong};

use ferrofire_core::{Array, DType, Scalar, ensure};

use crate::af::defines::{af_array, af_dtype, af_err, dim_t};
use crate::arg::{self, Enum, Out};
use crate::call::produce;
use crate::registry;

/// An array of one value, which takes no memory until it is stored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_constant(
    arr: Out<af_array>,
    val: f64,
    ndims: c_uint,
    dims: *const dim_t,
    r#type: Enum<af_dtype>,
) -> af_err {
    produce("af_constant", arr, || {
        // SAFETY: the caller passes `ndims` extents.
        let shape = unsafe { arg::shape("dims", ndims, dims, 1)? };
        Ok(Array::full(registry::device()?, Scalar::from_f64(r#type.get("type")?, val), shape))
    })
}

/// A c32 or c64 array of one value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_constant_complex(
    arr: Out<af_array>,
    real: f64,
    imag: f64,
    ndims: c_uint,
    dims: *const dim_t,
    r#type: Enum<af_dtype>,
) -> af_err {
    produce("af_constant_complex", arr, || {
        // SAFETY: the caller passes `ndims` extents.
        let shape = unsafe { arg::shape("dims", ndims, dims, 1)? };
        let dtype = r#type.get("type")?;
        ensure!(dtype.is_complex(), Type, "type is {dtype}, but must be c32 or c64");
        Ok(Array::full(registry::device()?, Scalar::from_parts(dtype, real, imag), shape))
    })
}

/// An s64 array of one value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_constant_long(
    arr: Out<af_array>,
    val: c_longlong,
    ndims: c_uint,
    dims: *const dim_t,
) -> af_err {
    produce("af_constant_long", arr, || {
        // SAFETY: the caller passes `ndims` extents.
        let shape = unsafe { arg::shape("dims", ndims, dims, 1)? };
        Ok(Array::full(registry::device()?, Scalar::from_integer(DType::S64, val.into()), shape))
    })
}

/// A u64 array of one value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_constant_ulong(
    arr: Out<af_array>,
    val: c_ulonglong,
    ndims: c_uint,
    dims: *const dim_t,
) -> af_err {
    produce("af_constant_ulong", arr, || {
        // SAFETY: the caller passes `ndims` extents.
        let shape = unsafe { arg::shape("dims", ndims, dims, 1)? };
        Ok(Array::full(registry::device()?, Scalar::from_integer(DType::U64, val.into()), shape))
    })
}
