//! Diagonals and triangles of matrices.

use std::ffi::c_int;

use ferrofire_ops::data::{self, Triangle};

use crate::af::defines::{af_array, af_err};
use crate::arg::{Flag, Out, array};
use crate::call::produce;

/// A matrix for each column of the input, which becomes its diagonal `num` places above the main one.
#[unsafe(no_mangle)]
pub extern "C" fn af_diag_create(out: Out<af_array>, r#in: af_array, num: c_int) -> af_err {
    produce("af_diag_create", out, || data::diagonal_matrix(&array("in", r#in)?, num))
}

/// The diagonal `num` places above the main one, as a column, of each matrix.
#[unsafe(no_mangle)]
pub extern "C" fn af_diag_extract(out: Out<af_array>, r#in: af_array, num: c_int) -> af_err {
    produce("af_diag_extract", out, || data::diagonal(&array("in", r#in)?, num))
}

/// Each matrix with zeros above its diagonal, and ones on it if `is_unit_diag`.
#[unsafe(no_mangle)]
pub extern "C" fn af_lower(out: Out<af_array>, r#in: af_array, is_unit_diag: Flag) -> af_err {
    produce("af_lower", out, || data::triangle(Triangle::Lower, &array("in", r#in)?, is_unit_diag.get()))
}

/// Each matrix with zeros below its diagonal, and ones on it if `is_unit_diag`.
#[unsafe(no_mangle)]
pub extern "C" fn af_upper(out: Out<af_array>, r#in: af_array, is_unit_diag: Flag) -> af_err {
    produce("af_upper", out, || data::triangle(Triangle::Upper, &array("in", r#in)?, is_unit_diag.get()))
}
