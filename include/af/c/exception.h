/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The message of this thread's last failure, to be freed with `af_free_host`; it is then forgotten.
 *
 * With no message, `*msg` is NULL and `*len` is 0; or, if `len` is NULL, `*msg` is an empty string.
 */
AFAPI void af_get_last_error(char **msg, dim_t *len);

/**
 * A few words for any code, in static memory.
 */
AFAPI const char *af_err_to_string(af_err err);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
