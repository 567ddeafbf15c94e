//! Choosing between two arrays by a condition.

use std::ffi::{c_longlong, c_ulonglong};

use ferrofire_core::{Array, Result};
use ferrofire_ops::elementwise::{self, Choice};

use crate::af::defines::{af_array, af_err};
use crate::arg::{Out, array, array_beside, held};
use crate::call::{entry, produce};

fn replace(name: &str, a: af_array, cond: af_array, b: impl Fn(&Array) -> Result<Choice>) -> af_err {
    entry(name, || {
        let target = held("a", a)?;
        elementwise::replace(&target, &array_beside("cond", cond, &target)?, &b(&target)?)
    })
}

/// `a` where the b8 array `cond` holds, else `b`. Dimensions of 1 stretch.
#[unsafe(no_mangle)]
pub extern "C" fn af_select(out: Out<af_array>, cond: af_array, a: af_array, b: af_array) -> af_err {
    produce("af_select", out, || {
        elementwise::select(&array("cond", cond)?, &Choice::Array(array("a", a)?), &Choice::Array(array("b", b)?))
    })
}

/// `af_select` with a number as `b`.
#[unsafe(no_mangle)]
pub extern "C" fn af_select_scalar_r(out: Out<af_array>, cond: af_array, a: af_array, b: f64) -> af_err {
    produce("af_select_scalar_r", out, || {
        elementwise::select(&array("cond", cond)?, &Choice::Array(array("a", a)?), &Choice::Float(b))
    })
}

/// `af_select` with a number as `a`.
#[unsafe(no_mangle)]
pub extern "C" fn af_select_scalar_l(out: Out<af_array>, cond: af_array, a: f64, b: af_array) -> af_err {
    produce("af_select_scalar_l", out, || {
        elementwise::select(&array("cond", cond)?, &Choice::Float(a), &Choice::Array(array("b", b)?))
    })
}

/// `af_select` with an exact signed integer as `b`.
#[unsafe(no_mangle)]
pub extern "C" fn af_select_scalar_r_long(out: Out<af_array>, cond: af_array, a: af_array, b: c_longlong) -> af_err {
    produce("af_select_scalar_r_long", out, || {
        elementwise::select(&array("cond", cond)?, &Choice::Array(array("a", a)?), &Choice::Integer(b.into()))
    })
}

/// `af_select` with an exact unsigned integer as `b`.
#[unsafe(no_mangle)]
pub extern "C" fn af_select_scalar_r_ulong(out: Out<af_array>, cond: af_array, a: af_array, b: c_ulonglong) -> af_err {
    produce("af_select_scalar_r_ulong", out, || {
        elementwise::select(&array("cond", cond)?, &Choice::Array(array("a", a)?), &Choice::Integer(b.into()))
    })
}

/// `af_select` with an exact signed integer as `a`.
#[unsafe(no_mangle)]
pub extern "C" fn af_select_scalar_l_long(out: Out<af_array>, cond: af_array, a: c_longlong, b: af_array) -> af_err {
    produce("af_select_scalar_l_long", out, || {
        elementwise::select(&array("cond", cond)?, &Choice::Integer(a.into()), &Choice::Array(array("b", b)?))
    })
}

/// `af_select` with an exact unsigned integer as `a`.
#[unsafe(no_mangle)]
pub extern "C" fn af_select_scalar_l_ulong(out: Out<af_array>, cond: af_array, a: c_ulonglong, b: af_array) -> af_err {
    produce("af_select_scalar_l_ulong", out, || {
        elementwise::select(&array("cond", cond)?, &Choice::Integer(a.into()), &Choice::Array(array("b", b)?))
    })
}

/// Gives `a` the values of `b` where `cond` does not hold. Other handles on its memory see no change.
#[unsafe(no_mangle)]
pub extern "C" fn af_replace(a: af_array, cond: af_array, b: af_array) -> af_err {
    replace("af_replace", a, cond, |target| Ok(Choice::Array(array_beside("b", b, target)?)))
}

/// `af_replace` with a number as `b`.
#[unsafe(no_mangle)]
pub extern "C" fn af_replace_scalar(a: af_array, cond: af_array, b: f64) -> af_err {
    replace("af_replace_scalar", a, cond, |_| Ok(Choice::Float(b)))
}

/// `af_replace` with an exact signed integer as `b`.
#[unsafe(no_mangle)]
pub extern "C" fn af_replace_scalar_long(a: af_array, cond: af_array, b: c_longlong) -> af_err {
    replace("af_replace_scalar_long", a, cond, |_| Ok(Choice::Integer(b.into())))
}

/// `af_replace` with an exact unsigned integer as `b`.
#[unsafe(no_mangle)]
pub extern "C" fn af_replace_scalar_ulong(a: af_array, cond: af_array, b: c_ulonglong) -> af_err {
    replace("af_replace_scalar_ulong", a, cond, |_| Ok(Choice::Integer(b.into())))
}
