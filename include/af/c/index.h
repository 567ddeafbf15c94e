/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

/**
 * The part of `af_index_t` that `isSeq` chooses from.
 */
typedef union af_index_value {
    af_array arr;
    af_seq seq;
} af_index_value;

/**
 * What picks along one dimension: a sequence, or an array of coordinates.
 */
typedef struct af_index_t {
    union af_index_value idx;
    bool isSeq;
    /**
     * Whether the sequence is a `gfor` loop's. Only the C++ layer reads it.
     */
    bool isBatch;
} af_index_t;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The part that `ndims` sequences pick; one sequence counts through the whole array.
 *
 * It is a view of the same memory if the first step is 1 and none is negative, else a copy.
 */
AFAPI af_err af_index(af_array *out, af_array in, unsigned int ndims, const af_seq *index);

/**
 * `af_index` with arrays of coordinates as well as sequences. Coordinates outside the array are reflected into it.
 */
AFAPI af_err af_index_gen(af_array *out, af_array in, dim_t ndims, const struct af_index_t *indices);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
