/* Reductions, scans, sorting and sets. */
#pragma once

#include <af/defines.h>

#include <af/c/algorithm.h>

#ifdef __cplusplus
namespace af {

/** Reductions along `dim`; by default, the first dimension longer than 1. */
AFAPI array sum(const array &in, int dim = -1);
AFAPI array min(const array &in, int dim = -1);
AFAPI array max(const array &in, int dim = -1);
AFAPI array count(const array &in, int dim = -1);
AFAPI array product(const array &in, int dim = -1);
AFAPI array allTrue(const array &in, int dim = -1);
AFAPI array anyTrue(const array &in, int dim = -1);

/** Reductions of all the elements, to a number or, if `T` is `array`, to an array of one element. */
template <typename T> T sum(const array &in);
template <typename T> T min(const array &in);
template <typename T> T max(const array &in);
template <typename T> T count(const array &in);
template <typename T> T product(const array &in);
template <typename T> T allTrue(const array &in);
template <typename T> T anyTrue(const array &in);

/** With `nanval` in place of each NaN. */
AFAPI array sum(const array &in, int dim, double nanval);
AFAPI array product(const array &in, int dim, double nanval);
template <typename T> T sum(const array &in, double nanval);
template <typename T> T product(const array &in, double nanval);

/** Extremes and their positions. */
AFAPI void min(array &val, array &idx, const array &in, int dim = -1);
AFAPI void max(array &val, array &idx, const array &in, int dim = -1);
template <typename T> void min(T *val, unsigned *idx, const array &in);
template <typename T> void max(T *val, unsigned *idx, const array &in);
/** Looks only at the first `ragged_len` elements of each line. */
AFAPI void max(array &val, array &idx, const array &in, const array &ragged_len, int dim);

/** Reductions of each run of equal keys. */
AFAPI void sumByKey(array &keys_out, array &vals_out, const array &keys, const array &vals, int dim = -1);
AFAPI void sumByKey(array &keys_out, array &vals_out, const array &keys, const array &vals, int dim, double nanval);
AFAPI void productByKey(array &keys_out, array &vals_out, const array &keys, const array &vals, int dim = -1);
AFAPI void productByKey(array &keys_out, array &vals_out, const array &keys, const array &vals, int dim, double nanval);
AFAPI void minByKey(array &keys_out, array &vals_out, const array &keys, const array &vals, int dim = -1);
AFAPI void maxByKey(array &keys_out, array &vals_out, const array &keys, const array &vals, int dim = -1);
AFAPI void countByKey(array &keys_out, array &vals_out, const array &keys, const array &vals, int dim = -1);
AFAPI void allTrueByKey(array &keys_out, array &vals_out, const array &keys, const array &vals, int dim = -1);
AFAPI void anyTrueByKey(array &keys_out, array &vals_out, const array &keys, const array &vals, int dim = -1);

/** Running sums. */
AFAPI array accum(const array &in, int dim = 0);

AFAPI array scan(const array &in, int dim = 0, binaryOp op = AF_BINARY_ADD, bool inclusive_scan = true);
/** A scan that starts again wherever the key changes. */
AFAPI array scanByKey(const array &key, const array &in, int dim = 0, binaryOp op = AF_BINARY_ADD,
                      bool inclusive_scan = true);

AFAPI array sort(const array &in, unsigned dim = 0, bool isAscending = true);
AFAPI void sort(array &out, array &indices, const array &in, unsigned dim = 0, bool isAscending = true);
AFAPI void sort(array &out_keys, array &out_values, const array &keys, const array &values, unsigned dim = 0,
                bool isAscending = true);

/** Sets, as sorted vectors. */
AFAPI array setUnique(const array &in, bool is_sorted = false);
AFAPI array setUnion(const array &first, const array &second, bool is_unique = false);
AFAPI array setIntersect(const array &first, const array &second, bool is_unique = false);

/** The linear positions of the elements that are not zero. It throws inside `gfor`. */
AFAPI array where(const array &in);

/** First and second differences. */
AFAPI array diff1(const array &in, int dim = 0);
AFAPI array diff2(const array &in, int dim = 0);

}  // namespace af
#endif
