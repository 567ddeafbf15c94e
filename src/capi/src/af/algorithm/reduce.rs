//! Reductions along a dimension or over a whole array.

use std::ffi::c_int;

use ferrofire_core::{Result, Scalar};
use ferrofire_ops::reduce::{self, Reduction};

use crate::af::defines::{af_array, af_err};
use crate::arg::{Out, array};
use crate::call::{entry, produce};

fn along(name: &str, reduction: Reduction, out: Out<af_array>, input: af_array, dim: c_int) -> af_err {
    produce(name, out, || reduce::along(reduction, &array("in", input)?, dim))
}

fn whole(name: &str, reduction: Reduction, real: Out<f64>, imag: Out<f64>, input: af_array) -> af_err {
    number(name, real, imag, || reduce::whole(reduction, &array("in", input)?)?.first())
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

/// The sum along `dim`. Integers narrower than 32 bits are added as 32-bit ones, and f16 as f32.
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
