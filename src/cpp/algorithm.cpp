#include <af/algorithm.h>
#include <af/compatible.h>
#include <af/gfor.h>

#include "scalar.hpp"

namespace af {

/// A whole array's total as a `T`. A 64-bit integer does not come by way of a double, which would round it.
template <class T, class AsNumber, class AsArray, class... Rest>
static T total(AsNumber asNumber, AsArray asArray, const array &in, const Rest &...rest) {
    if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
        if (in.isinteger()) {
            return T(array(make(asArray, in.type() == u64 ? in : in.as(s64), rest...)).as(s64).template scalar<long long>());
        }
    }
    return number<T>(asNumber, in, rest...);
}

#define EXPORT(NAME, T) template AFAPI T NAME(const array &);
#define REDUCTION(NAME, FUNCTION) \
    array NAME(const array &in, int dim) { return make(FUNCTION, in, chosenDim(in, dim)); } \
    template <class T> T NAME(const array &in) { return total<T>(FUNCTION##_all, FUNCTION##_all_array, in); } \
    template <> AFAPI array NAME(const array &in) { return make(FUNCTION##_all_array, in); } \
    EACH_TOTAL(EXPORT, NAME)
REDUCTION(sum, af_sum)
REDUCTION(min, af_min)
REDUCTION(max, af_max)
REDUCTION(count, af_count)
REDUCTION(product, af_product)
REDUCTION(allTrue, af_all_true)
REDUCTION(anyTrue, af_any_true)
EXPORT(allTrue, bool)
EXPORT(anyTrue, bool)

#define OLD_NAME(OLD, NAME) \
    array OLD(const array &in, int dim) { return NAME(in, dim); } \
    template <class T> T OLD(const array &in) { return NAME<T>(in); } \
    EACH_TOTAL(EXPORT, OLD)
OLD_NAME(mul, product)
OLD_NAME(alltrue, allTrue)
OLD_NAME(anytrue, anyTrue)
EXPORT(alltrue, bool)
EXPORT(anytrue, bool)

#define BY_KEY(NAME, FUNCTION) \
    void NAME(array &keys_out, array &vals_out, const array &keys, const array &vals, int dim) { \
        call(FUNCTION, Into(keys_out), Into(vals_out), keys, vals, chosenDim(vals, dim)); \
    }
BY_KEY(sumByKey, af_sum_by_key)
BY_KEY(productByKey, af_product_by_key)
BY_KEY(minByKey, af_min_by_key)
BY_KEY(maxByKey, af_max_by_key)
BY_KEY(countByKey, af_count_by_key)
BY_KEY(allTrueByKey, af_all_true_by_key)
BY_KEY(anyTrueByKey, af_any_true_by_key)

#define EXPORT_WITHOUT_NAN(NAME, T) template AFAPI T NAME(const array &, double);
#define WITHOUT_NAN(NAME) \
    array NAME(const array &in, int dim, double nanval) { return make(af_##NAME##_nan, in, dim, nanval); } \
    template <class T> T NAME(const array &in, double nanval) { \
        return total<T>(af_##NAME##_nan_all, af_##NAME##_nan_all_array, in, nanval); \
    } \
    template <> AFAPI array NAME(const array &in, double nanval) { \
        return make(af_##NAME##_nan_all_array, in, nanval); \
    } \
    void NAME##ByKey(array &keys_out, array &vals_out, const array &keys, const array &vals, int dim, double nanval) { \
        call(af_##NAME##_by_key_nan, Into(keys_out), Into(vals_out), keys, vals, dim, nanval); \
    } \
    EACH_TOTAL(EXPORT_WITHOUT_NAN, NAME)
WITHOUT_NAN(sum)
WITHOUT_NAN(product)

#define EXPORT_WITH_POSITION(NAME, T) template AFAPI void NAME(T *, unsigned *, const array &);
#define WITH_POSITION(NAME) \
    void NAME(array &val, array &idx, const array &in, int dim) { \
        call(af_i##NAME, Into(val), Into(idx), in, chosenDim(in, dim)); \
    } \
    template <class T> void NAME(T *val, unsigned *idx, const array &in) { \
        if (!val) refuse(AF_ERR_ARG, #NAME ": val is null"); \
        *val = number<T>(af_i##NAME##_all, idx, in); \
    } \
    EACH_NARROW_REAL(EXPORT_WITH_POSITION, NAME) \
    EACH_COMPLEX(EXPORT_WITH_POSITION, NAME)
WITH_POSITION(min)
WITH_POSITION(max)

void max(array &val, array &idx, const array &in, const array &ragged_len, int dim) {
    call(af_max_ragged, Into(val), Into(idx), in, ragged_len, dim);
}

array accum(const array &in, int dim) { return make(af_accum, in, dim); }
array scan(const array &in, int dim, binaryOp op, bool inclusive) { return make(af_scan, in, dim, op, inclusive); }

array scanByKey(const array &key, const array &in, int dim, binaryOp op, bool inclusive) {
    return make(af_scan_by_key, key, in, dim, op, inclusive);
}

array sort(const array &in, unsigned dim, bool isAscending) { return make(af_sort, in, dim, isAscending); }

void sort(array &out, array &indices, const array &in, unsigned dim, bool isAscending) {
    call(af_sort_index, Into(out), Into(indices), in, dim, isAscending);
}

void sort(array &out_keys, array &out_values, const array &keys, const array &values, unsigned dim, bool isAscending) {
    call(af_sort_by_key, Into(out_keys), Into(out_values), keys, values, dim, isAscending);
}

array setUnique(const array &in, bool is_sorted) { return make(af_set_unique, in, is_sorted); }
array setUnion(const array &a, const array &b, bool is_unique) { return make(af_set_union, a, b, is_unique); }
array setIntersect(const array &a, const array &b, bool is_unique) { return make(af_set_intersect, a, b, is_unique); }
array setunique(const array &in, bool is_sorted) { return setUnique(in, is_sorted); }
array setunion(const array &a, const array &b, bool is_unique) { return setUnion(a, b, is_unique); }
array setintersect(const array &a, const array &b, bool is_unique) { return setIntersect(a, b, is_unique); }

array where(const array &in) {
    if (gforGet()) refuse(AF_ERR_RUNTIME, "where cannot be used inside gfor");
    return make(af_where, in);
}

array diff1(const array &in, int dim) { return make(af_diff1, in, dim); }
array diff2(const array &in, int dim) { return make(af_diff2, in, dim); }

}  // namespace af
