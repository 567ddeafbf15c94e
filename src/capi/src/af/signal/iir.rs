//! Recursive filters.

use ferrofire_ops::signal::iir;

use crate::af::defines::{af_array, af_err};
use crate::arg::{Out, array};
use crate::call::produce;

/// Filters each column of `x`, with the feedforward coefficients `b` and the feedback coefficients `a`.
///
/// The coefficients are one column each, or have one for each column of the result.
#[unsafe(no_mangle)]
pub extern "C" fn af_iir(y: Out<af_array>, b: af_array, a: af_array, x: af_array) -> af_err {
    produce("af_iir", y, || iir(&array("b", b)?, &array("a", a)?, &array("x", x)?))
}
