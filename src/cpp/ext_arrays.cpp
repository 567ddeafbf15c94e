#include <af/ext.h>

#include "call.hpp"

namespace af {
namespace ext {

array accumulateAt(const array &in, const array &indices, const array &values, int dim, binaryOp op) {
    return make(afx_accumulate_at, in, indices, values, dim, op);
}

array searchSorted(const array &sorted, const array &values, bool afterEquals) {
    return make(afx_search_sorted, sorted, values, afterEquals);
}

array quantile(const array &in, double share, int dim) { return quantiles(in, 1, &share, dim); }

array quantiles(const array &in, unsigned count, const double *shares, int dim) {
    return make(afx_quantile, in, count, shares, static_cast<int>(chosenDim(in, dim)));
}

array einsum(const char *subscripts, const array &in) { return make(afx_einsum, subscripts, in, nullptr); }
array einsum(const char *subscripts, const array &lhs, const array &rhs) { return make(afx_einsum, subscripts, lhs, rhs); }

array randomIntegers(long long low, long long high, const dim4 &dims, dtype type) {
    return make(afx_random_integers, low, high, AF_MAX_DIMS, dims.get(), type, nullptr);
}

array randomIntegers(long long low, long long high, const dim4 &dims, dtype type, randomEngine &engine) {
    return make(afx_random_integers, low, high, AF_MAX_DIMS, dims.get(), type, engine.get());
}

array randomPermutation(dim_t count) { return make(afx_random_permutation, count, nullptr); }
array randomPermutation(dim_t count, randomEngine &engine) { return make(afx_random_permutation, count, engine.get()); }

array sparseMatmul(const array &lhs, const array &rhs) { return make(afx_sparse_matmul, lhs, rhs); }

void saveNpy(const char *filename, const array &in) { call(afx_save_npy, filename, in); }
array loadNpy(const char *filename) { return make(afx_load_npy, filename); }

}  // namespace ext
}  // namespace af
