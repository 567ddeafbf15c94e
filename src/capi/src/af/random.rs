//! Random numbers.

use std::ffi::{c_uint, c_ulonglong, c_void};

use ferrofire_core::device::{Distribution, Generator};
use ferrofire_core::{Array, Result};
use ferrofire_ops::random::Engine;

use super::defines::{af_array, af_dtype, af_err, af_random_engine_type, dim_t};
use crate::arg::{self, Enum, Out, meanings};
use crate::call::{answer, entry, produce};
use crate::engines::{self, ENGINES};
use crate::registry;

/// A handle to a generator and a position in its stream. It works on any backend and device.
pub type af_random_engine = *mut c_void;

meanings! {
    af_random_engine_type as Generator, else Argument;
    AF_RANDOM_ENGINE_PHILOX_4X32_10 => Generator::Philox,
    AF_RANDOM_ENGINE_THREEFRY_2X32_16 => Generator::Threefry,
    AF_RANDOM_ENGINE_MERSENNE_GP11213 => Generator::Mersenne,
}

/// # Safety
/// `dims` is null or addresses `ndims` extents.
unsafe fn draw(
    engine: &Engine,
    distribution: Distribution,
    ndims: c_uint,
    dims: *const dim_t,
    dtype: Enum<af_dtype>,
) -> Result<Array> {
    // SAFETY: the caller's promise.
    let shape = unsafe { arg::shape("dims", ndims, dims, 1)? };
    engine.draw(distribution, registry::device()?, dtype.get("type")?, shape)
}

/// # Safety
/// `engine` is null or readable.
unsafe fn engine_at(engine: *mut af_random_engine) -> Result<Engine> {
    // SAFETY: the caller's promise.
    ENGINES.get("*engine", unsafe { arg::non_null("engine", engine)?.read_unaligned() })
}

/// A new engine at the start of the stream for `seed`, to be released with `af_release_random_engine`.
///
/// An engine works on any backend and device, and gives the same numbers on all: uniform ones exactly, and normal ones
/// to rounding. Uniform Philox numbers are ArrayFire's, bit for bit; its other streams differ between its own backends,
/// and ours differ from them. The Mersenne engine is MTGP32-11213, where each 64 KiB of a draw has its own twister,
/// whose state Philox fills from the seed and the position.
#[unsafe(no_mangle)]
pub extern "C" fn af_create_random_engine(
    engine: Out<af_random_engine>,
    rtype: Enum<af_random_engine_type>,
    seed: c_ulonglong,
) -> af_err {
    answer("af_create_random_engine", engine, || Ok(ENGINES.insert(Engine::new(rtype.get("rtype")?, seed))))
}

/// Another handle, which shares the engine's seed and position.
#[unsafe(no_mangle)]
pub extern "C" fn af_retain_random_engine(out: Out<af_random_engine>, engine: af_random_engine) -> af_err {
    answer("af_retain_random_engine", out, || Ok(ENGINES.insert(ENGINES.get("engine", engine)?.retain())))
}

/// Ends a handle.
#[unsafe(no_mangle)]
pub extern "C" fn af_release_random_engine(engine: af_random_engine) -> af_err {
    entry("af_release_random_engine", || ENGINES.remove("engine", engine).map(drop))
}

/// Changes the generator of this handle alone. The seed and the position stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_random_engine_set_type(
    engine: *mut af_random_engine,
    rtype: Enum<af_random_engine_type>,
) -> af_err {
    entry("af_random_engine_set_type", || {
        let generator = rtype.get("rtype")?;
        // SAFETY: the caller passes the address of a handle.
        unsafe { engine_at(engine) }.map(|engine| engine.set_generator(generator))
    })
}

/// The engine's generator.
#[unsafe(no_mangle)]
pub extern "C" fn af_random_engine_get_type(rtype: Out<af_random_engine_type>, engine: af_random_engine) -> af_err {
    answer("af_random_engine_get_type", rtype, || {
        Ok(match ENGINES.get("engine", engine)?.generator() {
            Generator::Philox => af_random_engine_type::AF_RANDOM_ENGINE_PHILOX_4X32_10,
            Generator::Threefry => af_random_engine_type::AF_RANDOM_ENGINE_THREEFRY_2X32_16,
            Generator::Mersenne => af_random_engine_type::AF_RANDOM_ENGINE_MERSENNE_GP11213,
        })
    })
}

/// Puts the engine at the start of the stream for `seed`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_random_engine_set_seed(engine: *mut af_random_engine, seed: c_ulonglong) -> af_err {
    // SAFETY: the caller passes the address of a handle.
    entry("af_random_engine_set_seed", || unsafe { engine_at(engine) }.map(|engine| engine.set_seed(seed)))
}

/// The engine's seed.
#[unsafe(no_mangle)]
pub extern "C" fn af_random_engine_get_seed(seed: Out<c_ulonglong>, engine: af_random_engine) -> af_err {
    answer("af_random_engine_get_seed", seed, || Ok(ENGINES.get("engine", engine)?.seed()))
}

/// Uniform numbers from an engine: floats in [0, 1], integers over their whole type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_random_uniform(
    out: Out<af_array>,
    ndims: c_uint,
    dims: *const dim_t,
    r#type: Enum<af_dtype>,
    engine: af_random_engine,
) -> af_err {
    produce("af_random_uniform", out, || {
        // SAFETY: the caller passes `ndims` extents.
        unsafe { draw(&ENGINES.get("engine", engine)?, Distribution::Uniform, ndims, dims, r#type) }
    })
}

/// Standard normal floats from an engine. Each part of a complex number is one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_random_normal(
    out: Out<af_array>,
    ndims: c_uint,
    dims: *const dim_t,
    r#type: Enum<af_dtype>,
    engine: af_random_engine,
) -> af_err {
    produce("af_random_normal", out, || {
        // SAFETY: the caller passes `ndims` extents.
        unsafe { draw(&ENGINES.get("engine", engine)?, Distribution::Normal, ndims, dims, r#type) }
    })
}

/// Lends the default engine of this thread and device, which starts as Philox with the seed 0.
///
/// The handle needs no release, and lasts as long as the thread.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_default_random_engine(engine: Out<af_random_engine>) -> af_err {
    answer("af_get_default_random_engine", engine, engines::lend_default)
}

/// `af_random_engine_set_type` for the default engine.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_default_random_engine_type(rtype: Enum<af_random_engine_type>) -> af_err {
    entry("af_set_default_random_engine_type", || {
        engines::default()?.set_generator(rtype.get("rtype")?);
        Ok(())
    })
}

/// `af_random_engine_set_seed` for the default engine. Other threads and devices keep theirs.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_seed(seed: c_ulonglong) -> af_err {
    entry("af_set_seed", || engines::default().map(|engine| engine.set_seed(seed)))
}

/// The default engine's seed.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_seed(seed: Out<c_ulonglong>) -> af_err {
    answer("af_get_seed", seed, || Ok(engines::default()?.seed()))
}

/// `af_random_uniform` from the default engine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_randu(
    out: Out<af_array>,
    ndims: c_uint,
    dims: *const dim_t,
    r#type: Enum<af_dtype>,
) -> af_err {
    // SAFETY: the caller passes `ndims` extents.
    produce("af_randu", out, || unsafe { draw(&engines::default()?, Distribution::Uniform, ndims, dims, r#type) })
}

/// `af_random_normal` from the default engine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_randn(
    out: Out<af_array>,
    ndims: c_uint,
    dims: *const dim_t,
    r#type: Enum<af_dtype>,
) -> af_err {
    // SAFETY: the caller passes `ndims` extents.
    produce("af_randn", out, || unsafe { draw(&engines::default()?, Distribution::Normal, ndims, dims, r#type) })
}
