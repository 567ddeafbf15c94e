#include <af/sparse.h>

#include "call.hpp"

namespace af {

array sparse(dim_t nRows, dim_t nCols, array values, array rowIdx, array colIdx, storage stype) {
    return make(af_create_sparse_array, nRows, nCols, values, rowIdx, colIdx, stype);
}

array sparse(dim_t nRows, dim_t nCols, dim_t nNZ, const void *values, const int *rowIdx, const int *colIdx, dtype type,
             storage stype, source src) {
    return make(af_create_sparse_array_from_ptr, nRows, nCols, nNZ, values, rowIdx, colIdx, type, stype, src);
}

array sparse(array dense, storage stype) { return make(af_create_sparse_array_from_dense, dense, stype); }
array sparseConvertTo(array in, storage destStorage) { return make(af_sparse_convert_to, in, destStorage); }
array dense(array sparse) { return make(af_sparse_to_dense, sparse); }

void sparseGetInfo(array &values, array &rowIdx, array &colIdx, storage &stype, array in) {
    call(af_sparse_get_info, Into(values), Into(rowIdx), Into(colIdx), &stype, in);
}

array sparseGetValues(array in) { return make(af_sparse_get_values, in); }
array sparseGetRowIdx(array in) { return make(af_sparse_get_row_idx, in); }
array sparseGetColIdx(array in) { return make(af_sparse_get_col_idx, in); }
dim_t sparseGetNNZ(array in) { return query(af_sparse_get_nnz, in); }
storage sparseGetStorage(array in) { return query(af_sparse_get_storage, in); }

}  // namespace af
