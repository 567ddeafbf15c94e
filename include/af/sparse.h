/* Sparse matrices. The C functions of the same names say more. */
#pragma once

#include <af/defines.h>

#include <af/c/sparse.h>

#ifdef __cplusplus
namespace af {

AFAPI array sparse(dim_t nRows, dim_t nCols, array values, array rowIdx, array colIdx, storage stype = AF_STORAGE_CSR);
AFAPI array sparse(dim_t nRows, dim_t nCols, dim_t nNZ, const void *const values, const int *const rowIdx,
                   const int *const colIdx, dtype type = f32, storage stype = AF_STORAGE_CSR, source src = afHost);
AFAPI array sparse(array dense, storage stype = AF_STORAGE_CSR);

AFAPI array sparseConvertTo(array in, storage destStorage);
/** A sparse matrix as a dense one. */
AFAPI array dense(array sparse);


AFAPI void sparseGetInfo(array &values, array &rowIdx, array &colIdx, storage &stype, array in);
AFAPI array sparseGetValues(array in);
AFAPI array sparseGetRowIdx(array in);
AFAPI array sparseGetColIdx(array in);
AFAPI dim_t sparseGetNNZ(array in);
AFAPI storage sparseGetStorage(array in);

}  // namespace af
#endif
