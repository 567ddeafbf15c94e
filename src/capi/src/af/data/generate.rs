//! Arrays from nothing but numbers.

use std::ffi::{c_int, c_longlong, c_uint, c_ulonglong};

use ferrofire_core::{Array, DType, Scalar, ensure};
use ferrofire_ops::data;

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

/// Ones on the diagonal of each matrix, and zeros elsewhere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_identity(
    out: Out<af_array>,
    ndims: c_uint,
    dims: *const dim_t,
    r#type: Enum<af_dtype>,
) -> af_err {
    produce("af_identity", out, || {
        // SAFETY: the caller passes `ndims` extents.
        data::identity(registry::device()?, r#type.get("type")?, unsafe { arg::shape("dims", ndims, dims, 1)? })
    })
}

/// 0, 1, 2 and so on along `seq_dim`, repeated along the other dimensions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_range(
    out: Out<af_array>,
    ndims: c_uint,
    dims: *const dim_t,
    seq_dim: c_int,
    r#type: Enum<af_dtype>,
) -> af_err {
    produce("af_range", out, || {
        // SAFETY: the caller passes `ndims` extents.
        data::range(registry::device()?, r#type.get("type")?, unsafe { arg::shape("dims", ndims, dims, 1)? }, seq_dim)
    })
}

/// An array of `dims` whose elements are numbered in order, tiled `tdims` times.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_iota(
    out: Out<af_array>,
    ndims: c_uint,
    dims: *const dim_t,
    t_ndims: c_uint,
    tdims: *const dim_t,
    r#type: Enum<af_dtype>,
) -> af_err {
    produce("af_iota", out, || {
        let is_valid = ndims == 0 || ndims <= 4 && (1..=4).contains(&t_ndims);
        ensure!(is_valid, Size, "ndims is {ndims} and t_ndims is {t_ndims}, but each must be from 1 to 4");
        // SAFETY: the caller passes that many extents.
        let (shape, repeats) =
            unsafe { (arg::shape("dims", ndims, dims, 1)?, arg::shape("tdims", t_ndims, tdims, 1)?) };
        data::iota(registry::device()?, r#type.get("type")?, shape, repeats)
    })
}
