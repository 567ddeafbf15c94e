//! Totals over an image.

use ferrofire_ops::image::sums;

use crate::af::defines::{af_array, af_err, af_moment_type};
use crate::arg::{self, Enum, Out, array};
use crate::call::{entry, produce};

/// The summed-area table: each pixel's sum with all those above it and to its left.
#[unsafe(no_mangle)]
pub extern "C" fn af_sat(out: Out<af_array>, r#in: af_array) -> af_err {
    produce("af_sat", out, || sums::summed_areas(&array("in", r#in)?))
}

/// Equalizes an image whose values number the bins of `hist`. The result runs from 0 to the last bin's number.
#[unsafe(no_mangle)]
pub extern "C" fn af_hist_equal(out: Out<af_array>, r#in: af_array, hist: af_array) -> af_err {
    produce("af_hist_equal", out, || sums::equalize(&array("in", r#in)?, &array("hist", hist)?))
}

/// For each matrix, an f32 column of the moments that `moment` unites. M01 weights by the row, and M10 by the column.
#[unsafe(no_mangle)]
pub extern "C" fn af_moments(out: Out<af_array>, r#in: af_array, moment: Enum<af_moment_type>) -> af_err {
    produce("af_moments", out, || sums::moments(&array("in", r#in)?, moment.0))
}

/// `af_moments` of one matrix, on the host.
///
/// # Safety
/// `out` is null or has room for each moment that is asked for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_moments_all(out: *mut f64, r#in: af_array, moment: Enum<af_moment_type>) -> af_err {
    entry("af_moments_all", || {
        let moments = sums::moments_of_matrix(&array("in", r#in)?, moment.0)?;
        // SAFETY: the contract above.
        unsafe { arg::slice_mut("out", out, moments.len()) }?.copy_from_slice(&moments);
        Ok(())
    })
}
