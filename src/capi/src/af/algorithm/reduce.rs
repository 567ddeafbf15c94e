//! Reductions along a dimension or over a whole array.

use std::ffi::c_int;

use ferrofire_core::{Result, Scalar};
use ferrofire_ops::reduce::{self, Reduction, replace_nan};

use crate::af::defines::{af_array, af_err};
use crate::arg::{Out, array};
use crate::call::{entry, produce};

fn along(name: &str, reduction: Reduction, out: Out<af_array>, input: af_array, dim: c_int) -> af_err {
    produce(name, out, || reduce::along(reduction, &array("in", input)?, dim))
}

fn whole(name: &str, reduction: Reduction, real: Out<f64>, imag: Out<f64>, input: af_array) -> af_err {
    number(name, real, imag, || reduce::number(reduction, &array("in", input)?))
}

/// An export that answers with one number. `imag` may be null unless the number is complex.
pub(crate) fn number(name: &str, real: Out<f64>, imag: Out<f64>, body: impl Fn() -> Result<Scalar>) -> af_err {
    entry(name, || {
        real.require("real")?;
        let value = body()?;
        if value.dtype().is_complex() {
            imag.require("imag")?;
        }
        [real, imag].into_iter().zip(value.parts()).for_each(|(out, part)| out.set(part));
        Ok(())
    })
}

/// The sum along `dim`. Integers narrower than 32 bits are added as 32-bit ones, and f16 as f32. That dimension becomes
/// 1, and the sum of integers wraps.
#[unsafe(no_mangle)]
pub extern "C" fn af_sum(out: Out<af_array>, r#in: af_array, dim: c_int) -> af_err {
    along("af_sum", Reduction::Sum, out, r#in, dim)
}

/// `af_sum` over the whole array, on the host.
#[unsafe(no_mangle)]
pub extern "C" fn af_sum_all(real: Out<f64>, imag: Out<f64>, r#in: af_array) -> af_err {
    whole("af_sum_all", Reduction::Sum, real, imag, r#in)
}

/// `af_sum` over the whole array, as an array of one element.
#[unsafe(no_mangle)]
pub extern "C" fn af_sum_all_array(out: Out<af_array>, r#in: af_array) -> af_err {
    produce("af_sum_all_array", out, || reduce::whole(Reduction::Sum, &array("in", r#in)?))
}

/// The least element along `dim`. NaN is skipped, and complex numbers go by magnitude.
#[unsafe(no_mangle)]
pub extern "C" fn af_min(out: Out<af_array>, r#in: af_array, dim: c_int) -> af_err {
    along("af_min", Reduction::Min, out, r#in, dim)
}

/// `af_min` over the whole array, on the host.
#[unsafe(no_mangle)]
pub extern "C" fn af_min_all(real: Out<f64>, imag: Out<f64>, r#in: af_array) -> af_err {
    whole("af_min_all", Reduction::Min, real, imag, r#in)
}

/// `af_min` over the whole array, as an array of one element.
#[unsafe(no_mangle)]
pub extern "C" fn af_min_all_array(out: Out<af_array>, r#in: af_array) -> af_err {
    produce("af_min_all_array", out, || reduce::whole(Reduction::Min, &array("in", r#in)?))
}

/// The greatest element along `dim`. NaN is skipped, and complex numbers go by magnitude.
#[unsafe(no_mangle)]
pub extern "C" fn af_max(out: Out<af_array>, r#in: af_array, dim: c_int) -> af_err {
    along("af_max", Reduction::Max, out, r#in, dim)
}

/// `af_max` over the whole array, on the host.
#[unsafe(no_mangle)]
pub extern "C" fn af_max_all(real: Out<f64>, imag: Out<f64>, r#in: af_array) -> af_err {
    whole("af_max_all", Reduction::Max, real, imag, r#in)
}

/// `af_max` over the whole array, as an array of one element.
#[unsafe(no_mangle)]
pub extern "C" fn af_max_all_array(out: Out<af_array>, r#in: af_array) -> af_err {
    produce("af_max_all_array", out, || reduce::whole(Reduction::Max, &array("in", r#in)?))
}

/// How many elements are not zero along `dim`. The result is u32.
#[unsafe(no_mangle)]
pub extern "C" fn af_count(out: Out<af_array>, r#in: af_array, dim: c_int) -> af_err {
    along("af_count", Reduction::Count, out, r#in, dim)
}

/// `af_count` over the whole array, on the host.
#[unsafe(no_mangle)]
pub extern "C" fn af_count_all(real: Out<f64>, imag: Out<f64>, r#in: af_array) -> af_err {
    whole("af_count_all", Reduction::Count, real, imag, r#in)
}

/// `af_count` over the whole array, as an array of one element.
#[unsafe(no_mangle)]
pub extern "C" fn af_count_all_array(out: Out<af_array>, r#in: af_array) -> af_err {
    produce("af_count_all_array", out, || reduce::whole(Reduction::Count, &array("in", r#in)?))
}

/// The product along `dim`, in the type that `af_sum` gives; b8 stays b8.
#[unsafe(no_mangle)]
pub extern "C" fn af_product(out: Out<af_array>, r#in: af_array, dim: c_int) -> af_err {
    along("af_product", Reduction::Product, out, r#in, dim)
}

/// `af_product` over the whole array, on the host.
#[unsafe(no_mangle)]
pub extern "C" fn af_product_all(real: Out<f64>, imag: Out<f64>, r#in: af_array) -> af_err {
    whole("af_product_all", Reduction::Product, real, imag, r#in)
}

/// `af_product` over the whole array, as an array of one element.
#[unsafe(no_mangle)]
pub extern "C" fn af_product_all_array(out: Out<af_array>, r#in: af_array) -> af_err {
    produce("af_product_all_array", out, || reduce::whole(Reduction::Product, &array("in", r#in)?))
}

/// Whether no element is zero along `dim`.
#[unsafe(no_mangle)]
pub extern "C" fn af_all_true(out: Out<af_array>, r#in: af_array, dim: c_int) -> af_err {
    along("af_all_true", Reduction::All, out, r#in, dim)
}

/// `af_all_true` over the whole array, on the host.
#[unsafe(no_mangle)]
pub extern "C" fn af_all_true_all(real: Out<f64>, imag: Out<f64>, r#in: af_array) -> af_err {
    whole("af_all_true_all", Reduction::All, real, imag, r#in)
}

/// `af_all_true` over the whole array, as an array of one element.
#[unsafe(no_mangle)]
pub extern "C" fn af_all_true_all_array(out: Out<af_array>, r#in: af_array) -> af_err {
    produce("af_all_true_all_array", out, || reduce::whole(Reduction::All, &array("in", r#in)?))
}

/// Whether some element is not zero along `dim`.
#[unsafe(no_mangle)]
pub extern "C" fn af_any_true(out: Out<af_array>, r#in: af_array, dim: c_int) -> af_err {
    along("af_any_true", Reduction::Any, out, r#in, dim)
}

/// `af_any_true` over the whole array, on the host.
#[unsafe(no_mangle)]
pub extern "C" fn af_any_true_all(real: Out<f64>, imag: Out<f64>, r#in: af_array) -> af_err {
    whole("af_any_true_all", Reduction::Any, real, imag, r#in)
}

/// `af_any_true` over the whole array, as an array of one element.
#[unsafe(no_mangle)]
pub extern "C" fn af_any_true_all_array(out: Out<af_array>, r#in: af_array) -> af_err {
    produce("af_any_true_all_array", out, || reduce::whole(Reduction::Any, &array("in", r#in)?))
}

/// `af_sum` with `nanval` in the place of each NaN.
#[unsafe(no_mangle)]
pub extern "C" fn af_sum_nan(out: Out<af_array>, r#in: af_array, dim: c_int, nanval: f64) -> af_err {
    produce("af_sum_nan", out, || reduce::along(Reduction::Sum, &replace_nan(&array("in", r#in)?, nanval)?, dim))
}

/// `af_sum_nan` over the whole array, on the host.
#[unsafe(no_mangle)]
pub extern "C" fn af_sum_nan_all(real: Out<f64>, imag: Out<f64>, r#in: af_array, nanval: f64) -> af_err {
    number("af_sum_nan_all", real, imag, || reduce::number(Reduction::Sum, &replace_nan(&array("in", r#in)?, nanval)?))
}

/// `af_sum_nan` over the whole array, as an array of one element.
#[unsafe(no_mangle)]
pub extern "C" fn af_sum_nan_all_array(out: Out<af_array>, r#in: af_array, nanval: f64) -> af_err {
    produce("af_sum_nan_all_array", out, || reduce::whole(Reduction::Sum, &replace_nan(&array("in", r#in)?, nanval)?))
}

/// `af_product` with `nanval` in the place of each NaN.
#[unsafe(no_mangle)]
pub extern "C" fn af_product_nan(out: Out<af_array>, r#in: af_array, dim: c_int, nanval: f64) -> af_err {
    produce("af_product_nan", out, || {
        reduce::along(Reduction::Product, &replace_nan(&array("in", r#in)?, nanval)?, dim)
    })
}

/// `af_product_nan` over the whole array, on the host.
#[unsafe(no_mangle)]
pub extern "C" fn af_product_nan_all(real: Out<f64>, imag: Out<f64>, r#in: af_array, nanval: f64) -> af_err {
    number("af_product_nan_all", real, imag, || {
        reduce::number(Reduction::Product, &replace_nan(&array("in", r#in)?, nanval)?)
    })
}

/// `af_product_nan` over the whole array, as an array of one element.
#[unsafe(no_mangle)]
pub extern "C" fn af_product_nan_all_array(out: Out<af_array>, r#in: af_array, nanval: f64) -> af_err {
    produce("af_product_nan_all_array", out, || {
        reduce::whole(Reduction::Product, &replace_nan(&array("in", r#in)?, nanval)?)
    })
}
