//! Finding elements, and the differences between them.

use std::ffi::c_int;

use ferrofire_ops::data::{self, Order};
use ferrofire_ops::index;

use crate::af::defines::{af_array, af_err};
use crate::arg::{Out, array};
use crate::call::produce;

/// The numbers, in column-major order, of the elements that are not zero. The result is u32.
#[unsafe(no_mangle)]
pub extern "C" fn af_where(idx: Out<af_array>, r#in: af_array) -> af_err {
    produce("af_where", idx, || index::nonzero(&array("in", r#in)?))
}

/// Each element's successor along `dim`, minus the element.
#[unsafe(no_mangle)]
pub extern "C" fn af_diff1(out: Out<af_array>, r#in: af_array, dim: c_int) -> af_err {
    produce("af_diff1", out, || data::difference(Order::First, &array("in", r#in)?, dim))
}

/// `af_diff1`, twice.
#[unsafe(no_mangle)]
pub extern "C" fn af_diff2(out: Out<af_array>, r#in: af_array, dim: c_int) -> af_err {
    produce("af_diff2", out, || data::difference(Order::Second, &array("in", r#in)?, dim))
}
