/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

/**
 * A handle to a set of features. Each is released once, with `af_release_features`.
 */
typedef void *af_features;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * A set of `num` features, all zero.
 */
AFAPI af_err af_create_features(af_features *feat, dim_t num);

/**
 * A second set on the same memory.
 */
AFAPI af_err af_retain_features(af_features *out, af_features feat);

/**
 * Ends a handle, and those that it has lent. Releasing NULL succeeds.
 */
AFAPI af_err af_release_features(af_features feat);

/**
 * How many features there are.
 */
AFAPI af_err af_get_features_num(dim_t *num, af_features feat);

/**
 * Lends the x coordinates. The handle lasts as long as `feat`; retain it to keep it longer. Releasing it does nothing.
 */
AFAPI af_err af_get_features_xpos(af_array *out, af_features feat);

/**
 * Lends the y coordinates, as `af_get_features_xpos` does.
 */
AFAPI af_err af_get_features_ypos(af_array *out, af_features feat);

/**
 * Lends the scores, as `af_get_features_xpos` does.
 */
AFAPI af_err af_get_features_score(af_array *score, af_features feat);

/**
 * Lends the orientations, as `af_get_features_xpos` does.
 */
AFAPI af_err af_get_features_orientation(af_array *orientation, af_features feat);

/**
 * Lends the sizes, as `af_get_features_xpos` does.
 */
AFAPI af_err af_get_features_size(af_array *size, af_features feat);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
