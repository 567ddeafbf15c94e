//! Statistics of order.

use std::ffi::c_int;

use ferrofire_core::{DType, Scalar};
use ferrofire_ops::sort::{median, top};

use crate::af::algorithm::reduce::number;
use crate::af::defines::{af_array, af_err, af_topk_function, dim_t};
use crate::arg::{Enum, Out, array, meanings};
use crate::call::{produce, produce_all};

// Whether it takes the greatest.
meanings! {
    af_topk_function as bool, else Argument;
    AF_TOPK_MIN => false, AF_TOPK_STABLE_MIN => false,
    AF_TOPK_MAX => true, AF_TOPK_STABLE_MAX => true, AF_TOPK_STABLE => true, AF_TOPK_DEFAULT => true,
}

/// The median along `dim`: the middle element, or the mean of the two. Integers give f32, and NaN counts as greatest.
/// That mean does not overflow.
#[unsafe(no_mangle)]
pub extern "C" fn af_median(out: Out<af_array>, r#in: af_array, dim: dim_t) -> af_err {
    produce("af_median", out, || median::along(&array("in", r#in)?, dim))
}

/// `af_median` over the whole array, on the host.
#[unsafe(no_mangle)]
#[allow(non_snake_case)]
pub extern "C" fn af_median_all(realVal: Out<f64>, imagVal: Out<f64>, r#in: af_array) -> af_err {
    number("af_median_all", realVal, imagVal, || Ok(Scalar::from_f64(DType::F64, median::whole(&array("in", r#in)?)?)))
}

/// The `k` greatest or least elements of each column, in order, and their rows as u32. `k` is at most 256.
///
/// `dim` must be 0, or -1 for the first dimension longer than 1. Of equal elements the earlier always comes first.
/// NaN is passed over while there are finite numbers to take.
#[unsafe(no_mangle)]
pub extern "C" fn af_topk(
    values: Out<af_array>,
    indices: Out<af_array>,
    r#in: af_array,
    k: c_int,
    dim: c_int,
    order: Enum<af_topk_function>,
) -> af_err {
    produce_all("af_topk", [("values", values), ("indices", indices)], || {
        top::top(&array("in", r#in)?, k, dim, order.get("order")?)
    })
}
