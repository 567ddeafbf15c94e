//! The same elements in other places.

use std::ffi::c_uint;

use ferrofire_ops::data;

use crate::af::defines::{af_array, af_err, dim_t};
use crate::arg::{self, Out, array};
use crate::call::produce;

/// Repeats an array `x`, `y`, `z` and `w` times along its dimensions.
#[unsafe(no_mangle)]
pub extern "C" fn af_tile(out: Out<af_array>, r#in: af_array, x: c_uint, y: c_uint, z: c_uint, w: c_uint) -> af_err {
    produce("af_tile", out, || data::tile(&array("in", r#in)?, [x, y, z, w]))
}

/// The same elements under other dimensions. Contiguous memory is shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_moddims(out: Out<af_array>, r#in: af_array, ndims: c_uint, dims: *const dim_t) -> af_err {
    produce("af_moddims", out, || {
        let input = array("in", r#in)?;
        // SAFETY: the caller passes `ndims` extents.
        if ndims == 0 { Ok(input) } else { data::moddims(&input, unsafe { arg::shape("dims", ndims, dims, 0)? }) }
    })
}
