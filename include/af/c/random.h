/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

/**
 * A handle to a generator and a position in its stream. It works on any backend and device.
 */
typedef void *af_random_engine;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * A new engine at the start of the stream for `seed`, to be released with `af_release_random_engine`.
 *
 * An engine works on any backend and device, and gives the same numbers on all: uniform ones exactly, and normal ones
 * to rounding. Uniform Philox numbers are ArrayFire's, bit for bit; its other streams differ between its own backends,
 * and ours differ from them. The Mersenne engine is MTGP32-11213, where each 64 KiB of a draw has its own twister,
 * whose state Philox fills from the seed and the position.
 */
AFAPI af_err af_create_random_engine(af_random_engine *engine, af_random_engine_type rtype, unsigned long long seed);

/**
 * Another handle, which shares the engine's seed and position.
 */
AFAPI af_err af_retain_random_engine(af_random_engine *out, af_random_engine engine);

/**
 * Ends a handle.
 */
AFAPI af_err af_release_random_engine(af_random_engine engine);

/**
 * Changes the generator of this handle alone. The seed and the position stay.
 */
AFAPI af_err af_random_engine_set_type(af_random_engine *engine, af_random_engine_type rtype);

/**
 * The engine's generator.
 */
AFAPI af_err af_random_engine_get_type(af_random_engine_type *rtype, af_random_engine engine);

/**
 * Puts the engine at the start of the stream for `seed`.
 */
AFAPI af_err af_random_engine_set_seed(af_random_engine *engine, unsigned long long seed);

/**
 * The engine's seed.
 */
AFAPI af_err af_random_engine_get_seed(unsigned long long *seed, af_random_engine engine);

/**
 * Uniform numbers from an engine: floats in [0, 1], integers over their whole type.
 */
AFAPI af_err af_random_uniform(af_array *out, unsigned int ndims, const dim_t *dims, af_dtype type, af_random_engine engine);

/**
 * Standard normal floats from an engine. Each part of a complex number is one.
 */
AFAPI af_err af_random_normal(af_array *out, unsigned int ndims, const dim_t *dims, af_dtype type, af_random_engine engine);

/**
 * Lends the default engine of this thread and device, which starts as Philox with the seed 0.
 *
 * The handle needs no release, and lasts as long as the thread.
 */
AFAPI af_err af_get_default_random_engine(af_random_engine *engine);

/**
 * `af_random_engine_set_type` for the default engine.
 */
AFAPI af_err af_set_default_random_engine_type(af_random_engine_type rtype);

/**
 * `af_random_engine_set_seed` for the default engine. Other threads and devices keep theirs.
 */
AFAPI af_err af_set_seed(unsigned long long seed);

/**
 * The default engine's seed.
 */
AFAPI af_err af_get_seed(unsigned long long *seed);

/**
 * `af_random_uniform` from the default engine.
 */
AFAPI af_err af_randu(af_array *out, unsigned int ndims, const dim_t *dims, af_dtype type);

/**
 * `af_random_normal` from the default engine.
 */
AFAPI af_err af_randn(af_array *out, unsigned int ndims, const dim_t *dims, af_dtype type);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
