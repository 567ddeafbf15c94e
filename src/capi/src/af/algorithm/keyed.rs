//! Reductions of each run of equal keys.

use std::ffi::c_int;

use ferrofire_ops::reduce::{self, Reduction, replace_nan};

use crate::af::defines::{af_array, af_err};
use crate::arg::{Out, array};
use crate::call::produce_all;

/// For each run of equal s32 or u32 `keys`, the key, and the sum of its `vals` along `dim`.
#[unsafe(no_mangle)]
pub extern "C" fn af_sum_by_key(
    keys_out: Out<af_array>,
    vals_out: Out<af_array>,
    keys: af_array,
    vals: af_array,
    dim: c_int,
) -> af_err {
    produce_all("af_sum_by_key", [("keys_out", keys_out), ("vals_out", vals_out)], || {
        reduce::by_key(Reduction::Sum, &array("keys", keys)?, &array("vals", vals)?, dim)
    })
}

/// `af_product` for each run of equal keys, as in `af_sum_by_key`.
#[unsafe(no_mangle)]
pub extern "C" fn af_product_by_key(
    keys_out: Out<af_array>,
    vals_out: Out<af_array>,
    keys: af_array,
    vals: af_array,
    dim: c_int,
) -> af_err {
    produce_all("af_product_by_key", [("keys_out", keys_out), ("vals_out", vals_out)], || {
        reduce::by_key(Reduction::Product, &array("keys", keys)?, &array("vals", vals)?, dim)
    })
}

/// `af_min` for each run of equal keys, as in `af_sum_by_key`.
#[unsafe(no_mangle)]
pub extern "C" fn af_min_by_key(
    keys_out: Out<af_array>,
    vals_out: Out<af_array>,
    keys: af_array,
    vals: af_array,
    dim: c_int,
) -> af_err {
    produce_all("af_min_by_key", [("keys_out", keys_out), ("vals_out", vals_out)], || {
        reduce::by_key(Reduction::Min, &array("keys", keys)?, &array("vals", vals)?, dim)
    })
}

/// `af_max` for each run of equal keys, as in `af_sum_by_key`.
#[unsafe(no_mangle)]
pub extern "C" fn af_max_by_key(
    keys_out: Out<af_array>,
    vals_out: Out<af_array>,
    keys: af_array,
    vals: af_array,
    dim: c_int,
) -> af_err {
    produce_all("af_max_by_key", [("keys_out", keys_out), ("vals_out", vals_out)], || {
        reduce::by_key(Reduction::Max, &array("keys", keys)?, &array("vals", vals)?, dim)
    })
}

/// `af_count` for each run of equal keys, as in `af_sum_by_key`.
#[unsafe(no_mangle)]
pub extern "C" fn af_count_by_key(
    keys_out: Out<af_array>,
    vals_out: Out<af_array>,
    keys: af_array,
    vals: af_array,
    dim: c_int,
) -> af_err {
    produce_all("af_count_by_key", [("keys_out", keys_out), ("vals_out", vals_out)], || {
        reduce::by_key(Reduction::Count, &array("keys", keys)?, &array("vals", vals)?, dim)
    })
}

/// `af_all_true` for each run of equal keys, as in `af_sum_by_key`.
#[unsafe(no_mangle)]
pub extern "C" fn af_all_true_by_key(
    keys_out: Out<af_array>,
    vals_out: Out<af_array>,
    keys: af_array,
    vals: af_array,
    dim: c_int,
) -> af_err {
    produce_all("af_all_true_by_key", [("keys_out", keys_out), ("vals_out", vals_out)], || {
        reduce::by_key(Reduction::All, &array("keys", keys)?, &array("vals", vals)?, dim)
    })
}

/// `af_any_true` for each run of equal keys, as in `af_sum_by_key`.
#[unsafe(no_mangle)]
pub extern "C" fn af_any_true_by_key(
    keys_out: Out<af_array>,
    vals_out: Out<af_array>,
    keys: af_array,
    vals: af_array,
    dim: c_int,
) -> af_err {
    produce_all("af_any_true_by_key", [("keys_out", keys_out), ("vals_out", vals_out)], || {
        reduce::by_key(Reduction::Any, &array("keys", keys)?, &array("vals", vals)?, dim)
    })
}

/// `af_sum_by_key` with `nanval` in the place of each NaN.
#[unsafe(no_mangle)]
pub extern "C" fn af_sum_by_key_nan(
    keys_out: Out<af_array>,
    vals_out: Out<af_array>,
    keys: af_array,
    vals: af_array,
    dim: c_int,
    nanval: f64,
) -> af_err {
    produce_all("af_sum_by_key_nan", [("keys_out", keys_out), ("vals_out", vals_out)], || {
        reduce::by_key(Reduction::Sum, &array("keys", keys)?, &replace_nan(&array("vals", vals)?, nanval)?, dim)
    })
}

/// `af_product_by_key` with `nanval` in the place of each NaN.
#[unsafe(no_mangle)]
pub extern "C" fn af_product_by_key_nan(
    keys_out: Out<af_array>,
    vals_out: Out<af_array>,
    keys: af_array,
    vals: af_array,
    dim: c_int,
    nanval: f64,
) -> af_err {
    produce_all("af_product_by_key_nan", [("keys_out", keys_out), ("vals_out", vals_out)], || {
        reduce::by_key(Reduction::Product, &array("keys", keys)?, &replace_nan(&array("vals", vals)?, nanval)?, dim)
    })
}
