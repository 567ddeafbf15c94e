/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The name of this build, in static memory.
 */
AFAPI const char *af_get_revision(void);

/**
 * The version of ArrayFire whose interface this is: 3.10.0.
 */
AFAPI af_err af_get_version(int *major, int *minor, int *patch);

/**
 * The bytes of one element.
 */
AFAPI af_err af_get_size_of(size_t *size, af_dtype type);

/**
 * Prints an array to standard output, with four decimals.
 */
AFAPI af_err af_print_array(af_array arr);

/**
 * Prints an array under the name `exp`, with `precision` decimals.
 */
AFAPI af_err af_print_array_gen(const char *exp, af_array arr, int precision);

/**
 * What `af_print_array_gen` prints, to be freed with `af_free_host`. Without `transpose`, each line is a column.
 */
AFAPI af_err af_array_to_string(char **output, const char *exp, af_array arr, int precision, bool transpose);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
