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

/**
 * Saves an array in a file under `key`, and gives its `index` there. Without `append`, it replaces the file's arrays.
 *
 * If the call fails, the file keeps the arrays that it had. That failure is `AF_ERR_RUNTIME`. A file that is not empty
 * is replaced by renaming a new one, which needs permission to write in its folder. Nothing is appended to a damaged
 * file.
 */
AFAPI af_err af_save_array(int *index, const char *key, af_array arr, const char *filename, bool append);

/**
 * Reads the array at `index` in a file, counting from 0. A truncated or corrupt file gives `AF_ERR_ARG`, though the
 * arrays before the damage can be read.
 */
AFAPI af_err af_read_array_index(af_array *out, const char *filename, unsigned int index);

/**
 * Reads the first array in a file that has this key.
 */
AFAPI af_err af_read_array_key(af_array *out, const char *filename, const char *key);

/**
 * The index of the first array in a file that has this key, or -1.
 */
AFAPI af_err af_read_array_key_check(int *index, const char *filename, const char *key);

/**
 * Adds an array to itself: ArrayFire's example of how to write a function.
 */
AFAPI af_err af_example_function(af_array *out, af_array in, af_someenum_t param);

/**
 * Whether error messages, on every thread, end with the calls that led to them. At first they do not.
 */
AFAPI af_err af_set_enable_stacktrace(int is_enabled);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
