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

/**
 * The slices along `dim` that the vector `indices` numbers. Numbers outside the array are reflected into it.
 */
AFAPI af_err af_lookup(af_array *out, af_array in, af_array indices, unsigned int dim);

/**
 * `lhs` with `rhs`, converted to its type, in the part that `ndims` sequences pick.
 *
 * If `*out` is `lhs` on entry, the write is in place and every array on that memory sees it. Otherwise `*out` is a new
 * handle: on the memory of `lhs`, which changes, if nothing shares that; else on a copy. A sequence may name a
 * dimension of extent 1, and `rhs` may be a part of `lhs`.
 */
AFAPI af_err af_assign_seq(af_array *out, af_array lhs, unsigned int ndims, const af_seq *indices, af_array rhs);

/**
 * `af_assign_seq` with arrays of coordinates as well as sequences. With an array among them, the types must match.
 */
AFAPI af_err af_assign_gen(af_array *out, af_array lhs, dim_t ndims, const struct af_index_t *indices, af_array rhs);

/**
 * Four indexers that each take a whole dimension, to be freed with `af_release_indexers`.
 */
AFAPI af_err af_create_indexers(struct af_index_t **indexers);

/**
 * Makes indexer number `dim` an array of coordinates, which it borrows.
 */
AFAPI af_err af_set_array_indexer(struct af_index_t *indexer, af_array idx, dim_t dim);

/**
 * Makes indexer number `dim` a sequence.
 */
AFAPI af_err af_set_seq_indexer(struct af_index_t *indexer, const af_seq *idx, dim_t dim, bool is_batch);

/**
 * `af_set_seq_indexer` with the sequence's fields.
 */
AFAPI af_err af_set_seq_param_indexer(struct af_index_t *indexer, double begin, double end, double step, dim_t dim, bool is_batch);

/**
 * Frees what `af_create_indexers` made.
 */
AFAPI af_err af_release_indexers(struct af_index_t *indexers);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
