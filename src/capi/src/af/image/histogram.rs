//! Histograms.

use std::ffi::c_uint;

use ferrofire_ops::statistics;

use crate::af::defines::{af_array, af_err};
use crate::arg::{Out, array};
use crate::call::produce;

/// For each matrix, u32 counts in `nbins` even bins from `minval` to `maxval`. Values outside count in the nearest bin.
#[unsafe(no_mangle)]
pub extern "C" fn af_histogram(out: Out<af_array>, r#in: af_array, nbins: c_uint, minval: f64, maxval: f64) -> af_err {
    produce("af_histogram", out, || statistics::histogram(&array("in", r#in)?, nbins, minval, maxval))
}
