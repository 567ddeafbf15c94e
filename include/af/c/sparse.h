/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * A sparse matrix that shares the memory of its values and its s32 indices. In CSR, `rowIdx` holds where each row
 * starts and where the last one ends; in CSC, `colIdx` does. Entries outside the matrix count for nothing.
 */
AFAPI af_err af_create_sparse_array(af_array *out, dim_t nRows, dim_t nCols, af_array values, af_array rowIdx, af_array colIdx, af_storage stype);

/**
 * `af_create_sparse_array` with a copy of host memory, or over device memory that it adopts. With no entries, the
 * pointers are not read.
 */
AFAPI af_err af_create_sparse_array_from_ptr(af_array *out, dim_t nRows, dim_t nCols, dim_t nNZ, const void *values, const int *rowIdx, const int *colIdx, af_dtype type, af_storage stype, af_source src);

/**
 * The elements of a matrix that are not zero, in CSR or COO.
 */
AFAPI af_err af_create_sparse_array_from_dense(af_array *out, af_array dense, af_storage stype);

/**
 * A dense or sparse matrix in CSR or COO, or a sparse one as dense. A matrix in CSC can be converted too. Repeated
 * entries add up.
 */
AFAPI af_err af_sparse_convert_to(af_array *out, af_array in, af_storage destStorage);

/**
 * A sparse matrix as a dense one.
 */
AFAPI af_err af_sparse_to_dense(af_array *out, af_array sparse);

/**
 * The parts of a sparse matrix, on its own memory, and its format. Any output may be NULL.
 */
AFAPI af_err af_sparse_get_info(af_array *values, af_array *rowIdx, af_array *colIdx, af_storage *stype, af_array in);

/**
 * The stored values.
 */
AFAPI af_err af_sparse_get_values(af_array *out, af_array in);

/**
 * The row indices.
 */
AFAPI af_err af_sparse_get_row_idx(af_array *out, af_array in);

/**
 * The column indices.
 */
AFAPI af_err af_sparse_get_col_idx(af_array *out, af_array in);

/**
 * How many values are stored.
 */
AFAPI af_err af_sparse_get_nnz(dim_t *out, af_array in);

/**
 * The format.
 */
AFAPI af_err af_sparse_get_storage(af_storage *out, af_array in);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
