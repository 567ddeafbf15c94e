//! Fourier transforms, and convolution by them.

use ferrofire_core::device::FftKind::{Forward, FromReal, Inverse};
use ferrofire_core::device::limit_plans;
use ferrofire_ops::signal::{fft, fft_convolve, fft_in_place, fft_to_real};

use crate::af::defines::{af_array, af_conv_mode, af_err, dim_t};
use crate::arg::{Enum, Flag, Out, array, held};
use crate::call::{entry, produce};

/// The Fourier transform of each column, times `norm_factor`.
///
/// If `odim0` is positive, columns are first cut or padded with zeros to that length. The result is c64 for f64 and
/// c64, and otherwise c32.
#[unsafe(no_mangle)]
pub extern "C" fn af_fft(out: Out<af_array>, r#in: af_array, norm_factor: f64, odim0: dim_t) -> af_err {
    produce("af_fft", out, || fft(&array("in", r#in)?, Forward, &[odim0], norm_factor))
}

/// The inverse of `af_fft`, times `norm_factor`. It does not itself divide by the number of elements.
#[unsafe(no_mangle)]
pub extern "C" fn af_ifft(out: Out<af_array>, r#in: af_array, norm_factor: f64, odim0: dim_t) -> af_err {
    produce("af_ifft", out, || fft(&array("in", r#in)?, Inverse, &[odim0], norm_factor))
}

/// `af_fft` of a complex array, in its own memory.
#[unsafe(no_mangle)]
pub extern "C" fn af_fft_inplace(r#in: af_array, norm_factor: f64) -> af_err {
    entry("af_fft_inplace", || fft_in_place(&held("in", r#in)?, Forward, 1, norm_factor))
}

/// `af_ifft` of a complex array, in its own memory.
#[unsafe(no_mangle)]
pub extern "C" fn af_ifft_inplace(r#in: af_array, norm_factor: f64) -> af_err {
    entry("af_ifft_inplace", || fft_in_place(&held("in", r#in)?, Inverse, 1, norm_factor))
}

/// The first `n / 2 + 1` rows of `af_fft` of a real array with `n` rows; the others mirror them.
///
/// If `pad0` is positive, columns are first cut or padded with zeros to that length.
#[unsafe(no_mangle)]
pub extern "C" fn af_fft_r2c(out: Out<af_array>, r#in: af_array, norm_factor: f64, pad0: dim_t) -> af_err {
    produce("af_fft_r2c", out, || fft(&array("in", r#in)?, FromReal, &[pad0], norm_factor))
}

/// The inverse of `af_fft_r2c`, times `norm_factor`. `is_odd` tells whether the result has an odd number of rows. The
/// part of the input that the spectrum of a real array cannot have is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn af_fft_c2r(out: Out<af_array>, r#in: af_array, norm_factor: f64, is_odd: Flag) -> af_err {
    produce("af_fft_c2r", out, || fft_to_real(&array("in", r#in)?, 1, is_odd.get(), norm_factor))
}

/// The Fourier transform of each matrix, times `norm_factor`.
///
/// The input is first cut, or padded with zeros, to each `odim` that is positive.
#[unsafe(no_mangle)]
pub extern "C" fn af_fft2(out: Out<af_array>, r#in: af_array, norm_factor: f64, odim0: dim_t, odim1: dim_t) -> af_err {
    produce("af_fft2", out, || fft(&array("in", r#in)?, Forward, &[odim0, odim1], norm_factor))
}

/// The inverse of `af_fft2`, times `norm_factor`. It does not itself divide by the number of elements.
#[unsafe(no_mangle)]
pub extern "C" fn af_ifft2(out: Out<af_array>, r#in: af_array, norm_factor: f64, odim0: dim_t, odim1: dim_t) -> af_err {
    produce("af_ifft2", out, || fft(&array("in", r#in)?, Inverse, &[odim0, odim1], norm_factor))
}

/// `af_fft2` of a complex array, in its own memory.
#[unsafe(no_mangle)]
pub extern "C" fn af_fft2_inplace(r#in: af_array, norm_factor: f64) -> af_err {
    entry("af_fft2_inplace", || fft_in_place(&held("in", r#in)?, Forward, 2, norm_factor))
}

/// `af_ifft2` of a complex array, in its own memory.
#[unsafe(no_mangle)]
pub extern "C" fn af_ifft2_inplace(r#in: af_array, norm_factor: f64) -> af_err {
    entry("af_ifft2_inplace", || fft_in_place(&held("in", r#in)?, Inverse, 2, norm_factor))
}

/// The first `n / 2 + 1` rows of `af_fft2` of a real array with `n` rows; the others mirror them.
///
/// If every `pad` is positive, the input is first cut or padded with zeros to those extents.
#[unsafe(no_mangle)]
pub extern "C" fn af_fft2_r2c(
    out: Out<af_array>,
    r#in: af_array,
    norm_factor: f64,
    pad0: dim_t,
    pad1: dim_t,
) -> af_err {
    produce("af_fft2_r2c", out, || fft(&array("in", r#in)?, FromReal, &[pad0, pad1], norm_factor))
}

/// The inverse of `af_fft2_r2c`, times `norm_factor`. `is_odd` tells whether the result has an odd number of rows.
#[unsafe(no_mangle)]
pub extern "C" fn af_fft2_c2r(out: Out<af_array>, r#in: af_array, norm_factor: f64, is_odd: Flag) -> af_err {
    produce("af_fft2_c2r", out, || fft_to_real(&array("in", r#in)?, 2, is_odd.get(), norm_factor))
}

/// The Fourier transform of each volume, times `norm_factor`.
///
/// The input is first cut, or padded with zeros, to each `odim` that is positive.
#[unsafe(no_mangle)]
pub extern "C" fn af_fft3(
    out: Out<af_array>,
    r#in: af_array,
    norm_factor: f64,
    odim0: dim_t,
    odim1: dim_t,
    odim2: dim_t,
) -> af_err {
    produce("af_fft3", out, || fft(&array("in", r#in)?, Forward, &[odim0, odim1, odim2], norm_factor))
}

/// The inverse of `af_fft3`, times `norm_factor`. It does not itself divide by the number of elements.
#[unsafe(no_mangle)]
pub extern "C" fn af_ifft3(
    out: Out<af_array>,
    r#in: af_array,
    norm_factor: f64,
    odim0: dim_t,
    odim1: dim_t,
    odim2: dim_t,
) -> af_err {
    produce("af_ifft3", out, || fft(&array("in", r#in)?, Inverse, &[odim0, odim1, odim2], norm_factor))
}

/// `af_fft3` of a complex array, in its own memory.
#[unsafe(no_mangle)]
pub extern "C" fn af_fft3_inplace(r#in: af_array, norm_factor: f64) -> af_err {
    entry("af_fft3_inplace", || fft_in_place(&held("in", r#in)?, Forward, 3, norm_factor))
}

/// `af_ifft3` of a complex array, in its own memory.
#[unsafe(no_mangle)]
pub extern "C" fn af_ifft3_inplace(r#in: af_array, norm_factor: f64) -> af_err {
    entry("af_ifft3_inplace", || fft_in_place(&held("in", r#in)?, Inverse, 3, norm_factor))
}

/// The first `n / 2 + 1` rows of `af_fft3` of a real array with `n` rows; the others mirror them.
///
/// If every `pad` is positive, the input is first cut or padded with zeros to those extents.
#[unsafe(no_mangle)]
pub extern "C" fn af_fft3_r2c(
    out: Out<af_array>,
    r#in: af_array,
    norm_factor: f64,
    pad0: dim_t,
    pad1: dim_t,
    pad2: dim_t,
) -> af_err {
    produce("af_fft3_r2c", out, || fft(&array("in", r#in)?, FromReal, &[pad0, pad1, pad2], norm_factor))
}

/// The inverse of `af_fft3_r2c`, times `norm_factor`. `is_odd` tells whether the result has an odd number of rows.
#[unsafe(no_mangle)]
pub extern "C" fn af_fft3_c2r(out: Out<af_array>, r#in: af_array, norm_factor: f64, is_odd: Flag) -> af_err {
    produce("af_fft3_c2r", out, || fft_to_real(&array("in", r#in)?, 3, is_odd.get(), norm_factor))
}

/// `af_convolve1` by Fourier transforms, whose time does not grow with the filter. The result has the signal's type.
/// Integers are rounded to the nearest, and all but bytes are computed in f64 where the device has it.
#[unsafe(no_mangle)]
pub extern "C" fn af_fft_convolve1(
    out: Out<af_array>,
    signal: af_array,
    filter: af_array,
    mode: Enum<af_conv_mode>,
) -> af_err {
    produce("af_fft_convolve1", out, || {
        fft_convolve(&array("signal", signal)?, &array("filter", filter)?, 1, mode.get("mode")?)
    })
}

/// `af_convolve2` by Fourier transforms, whose time does not grow with the filter. The result has the signal's type.
#[unsafe(no_mangle)]
pub extern "C" fn af_fft_convolve2(
    out: Out<af_array>,
    signal: af_array,
    filter: af_array,
    mode: Enum<af_conv_mode>,
) -> af_err {
    produce("af_fft_convolve2", out, || {
        fft_convolve(&array("signal", signal)?, &array("filter", filter)?, 2, mode.get("mode")?)
    })
}

/// `af_convolve3` by Fourier transforms, whose time does not grow with the filter. The result has the signal's type.
#[unsafe(no_mangle)]
pub extern "C" fn af_fft_convolve3(
    out: Out<af_array>,
    signal: af_array,
    filter: af_array,
    mode: Enum<af_conv_mode>,
) -> af_err {
    produce("af_fft_convolve3", out, || {
        fft_convolve(&array("signal", signal)?, &array("filter", filter)?, 3, mode.get("mode")?)
    })
}

/// Sets how many of the most recent plans for transforms each device keeps. The default is 16.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_fft_plan_cache_size(cache_size: usize) -> af_err {
    entry("af_set_fft_plan_cache_size", || {
        limit_plans(cache_size);
        Ok(())
    })
}
