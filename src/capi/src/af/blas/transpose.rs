//! Transposes.

use ferrofire_ops::data;

use crate::af::defines::{af_array, af_err};
use crate::arg::{Flag, Out, array, held};
use crate::call::{entry, produce};

/// Swaps the rows and columns of each matrix, and takes the complex conjugate if asked.
#[unsafe(no_mangle)]
pub extern "C" fn af_transpose(out: Out<af_array>, r#in: af_array, conjugate: Flag) -> af_err {
    produce("af_transpose", out, || data::transpose(&array("in", r#in)?, conjugate.get()))
}

/// `af_transpose` of square matrices, into their own memory. Every array on that memory sees the change.
#[unsafe(no_mangle)]
pub extern "C" fn af_transpose_inplace(r#in: af_array, conjugate: Flag) -> af_err {
    entry("af_transpose_inplace", || data::transpose_in_place(&held("in", r#in)?, conjugate.get()))
}
