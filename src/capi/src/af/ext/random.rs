//! Random integers.

use std::ffi::{c_longlong, c_uint};

use ferrofire_core::Result;
use ferrofire_ops::random::Engine;

use crate::af::defines::{af_array, af_dtype, af_err, dim_t};
use crate::af::random::af_random_engine;
use crate::arg::{self, Enum, Out};
use crate::call::produce;
use crate::engines::{self, ENGINES};
use crate::registry;

fn chosen(engine: af_random_engine) -> Result<Engine> {
    if engine.is_null() { engines::default() } else { ENGINES.get("engine", engine) }
}

/// Uniform integers from `low` up to `high`, which is left out. A NULL `engine` is the default one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn afx_random_integers(
    out: Out<af_array>,
    low: c_longlong,
    high: c_longlong,
    ndims: c_uint,
    dims: *const dim_t,
    r#type: Enum<af_dtype>,
    engine: af_random_engine,
) -> af_err {
    produce("afx_random_integers", out, || {
        // SAFETY: the caller passes `ndims` extents.
        let shape = unsafe { arg::shape("dims", ndims, dims, 1)? };
        chosen(engine)?.integers(registry::device()?, [low, high], r#type.get("type")?, shape)
    })
}

/// The numbers below `count` in a random order, as a column of u32. A NULL `engine` is the default one.
#[unsafe(no_mangle)]
pub extern "C" fn afx_random_permutation(out: Out<af_array>, count: dim_t, engine: af_random_engine) -> af_err {
    produce("afx_random_permutation", out, || {
        chosen(engine)?.permutation(registry::device()?, arg::count("count", count)?)
    })
}
