//! Random numbers.

use std::ffi::c_uint;

use super::defines::{af_array, af_dtype, af_err, dim_t};
use crate::arg::{self, Enum, Out};
use crate::call::produce;
use crate::{engines, registry};

/// Uniform numbers from this thread's default engine: floats in [0, 1], integers over their whole type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_randu(
    out: Out<af_array>,
    ndims: c_uint,
    dims: *const dim_t,
    r#type: Enum<af_dtype>,
) -> af_err {
    produce("af_randu", out, || {
        // SAFETY: the caller passes `ndims` extents.
        let shape = unsafe { arg::shape("dims", ndims, dims, 1)? };
        let device = registry::device()?;
        engines::default_for(device).uniform(device, r#type.get("type")?, shape)
    })
}
