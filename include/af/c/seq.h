/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

/**
 * The indices from `begin` to `end` inclusive. Negative ones count from the end, so -1 is the last.
 */
typedef struct af_seq {
    double begin;
    double end;
    double step;
} af_seq;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * An `af_seq` from its fields.
 */
AFAPI struct af_seq af_make_seq(double begin, double end, double step);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
