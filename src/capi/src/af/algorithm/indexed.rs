//! Extremes, and where they are.

use std::ffi::{c_int, c_uint};

use ferrofire_core::Array;
use ferrofire_ops::reduce::{self, Extreme};

use super::reduce::number;
use crate::af::defines::{af_array, af_err};
use crate::arg::{Out, array};
use crate::call::produce_all;

fn whole(name: &str, extreme: Extreme, real: Out<f64>, imag: Out<f64>, idx: Out<c_uint>, input: af_array) -> af_err {
    number(name, real, imag, || {
        let input = array("in", input)?;
        if input.dtype().is_complex() {
            imag.require("imag")?;
        }
        let (idx, [value, position]) = (idx.require("idx")?, reduce::indexed_whole(extreme, &input)?);
        let [value, position] = Array::firsts([&value, &position])?;
        idx.set(position.get());
        Ok(value)
    })
}

/// The least element along `dim`, and its u32 index: the last, if several are equal.
#[unsafe(no_mangle)]
pub extern "C" fn af_imin(out: Out<af_array>, idx: Out<af_array>, r#in: af_array, dim: c_int) -> af_err {
    produce_all("af_imin", [("out", out), ("idx", idx)], || {
        reduce::indexed_along(Extreme::Min, &array("in", r#in)?, dim)
    })
}

/// The greatest element along `dim`, and its u32 index: the first, if several are equal.
#[unsafe(no_mangle)]
pub extern "C" fn af_imax(out: Out<af_array>, idx: Out<af_array>, r#in: af_array, dim: c_int) -> af_err {
    produce_all("af_imax", [("out", out), ("idx", idx)], || {
        reduce::indexed_along(Extreme::Max, &array("in", r#in)?, dim)
    })
}

/// `af_imin` over the whole array, on the host.
#[unsafe(no_mangle)]
pub extern "C" fn af_imin_all(real: Out<f64>, imag: Out<f64>, idx: Out<c_uint>, r#in: af_array) -> af_err {
    whole("af_imin_all", Extreme::Min, real, imag, idx, r#in)
}

/// `af_imax` over the whole array, on the host.
#[unsafe(no_mangle)]
pub extern "C" fn af_imax_all(real: Out<f64>, imag: Out<f64>, idx: Out<c_uint>, r#in: af_array) -> af_err {
    whole("af_imax_all", Extreme::Max, real, imag, idx, r#in)
}

/// `af_imax` of only the first `ragged_len` elements of each line.
#[unsafe(no_mangle)]
pub extern "C" fn af_max_ragged(
    val: Out<af_array>,
    idx: Out<af_array>,
    r#in: af_array,
    ragged_len: af_array,
    dim: c_int,
) -> af_err {
    produce_all("af_max_ragged", [("val", val), ("idx", idx)], || {
        reduce::ragged_max(&array("in", r#in)?, &array("ragged_len", ragged_len)?, dim)
    })
}
