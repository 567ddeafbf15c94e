#include <af/statistics.h>

#include "scalar.hpp"

namespace af {

static af_var_bias biasOf(bool isbiased) { return isbiased ? AF_VARIANCE_SAMPLE : AF_VARIANCE_POPULATION; }

array mean(const array &in, dim_t dim) { return make(af_mean, in, chosenDim(in, dim)); }

array mean(const array &in, const array &weights, dim_t dim) {
    return make(af_mean_weighted, in, weights, chosenDim(in, dim));
}

array var(const array &in, af_var_bias bias, dim_t dim) { return make(af_var_v2, in, bias, chosenDim(in, dim)); }
array var(const array &in, bool isbiased, dim_t dim) { return var(in, biasOf(isbiased), dim); }

array var(const array &in, const array &weights, dim_t dim) {
    return make(af_var_weighted, in, weights, chosenDim(in, dim));
}

void meanvar(array &mean, array &var, const array &in, const array &weights, af_var_bias bias, dim_t dim) {
    call(af_meanvar, Into(mean), Into(var), in, weights, bias, chosenDim(in, dim));
}

array stdev(const array &in, af_var_bias bias, dim_t dim) { return make(af_stdev_v2, in, bias, chosenDim(in, dim)); }
array stdev(const array &in, dim_t dim) { return stdev(in, AF_VARIANCE_POPULATION, dim); }
array cov(const array &X, const array &Y, af_var_bias bias) { return make(af_cov_v2, X, Y, bias); }
array cov(const array &X, const array &Y, bool isbiased) { return cov(X, Y, biasOf(isbiased)); }
array median(const array &in, dim_t dim) { return make(af_median, in, chosenDim(in, dim)); }

void topk(array &values, array &indices, const array &in, int k, int dim, topkFunction order) {
    call(af_topk, Into(values), Into(indices), in, k, dim, order);
}

template <class T> T mean(const array &in) { return number<T>(af_mean_all, in); }
template <class T> T mean(const array &in, const array &weights) { return number<T>(af_mean_all_weighted, in,
                                                                                    weights); }
template <class T> T var(const array &in, af_var_bias bias) { return number<T>(af_var_all_v2, in, bias); }
template <class T> T var(const array &in, bool isbiased) { return var<T>(in, biasOf(isbiased)); }
template <class T> T var(const array &in, const array &weights) { return number<T>(af_var_all_weighted, in, weights); }
template <class T> T stdev(const array &in, af_var_bias bias) { return number<T>(af_stdev_all_v2, in, bias); }
template <class T> T stdev(const array &in) { return stdev<T>(in, AF_VARIANCE_POPULATION); }
template <class T> T median(const array &in) { return number<T>(af_median_all, in); }
template <class T> T corrcoef(const array &X, const array &Y) { return number<T>(af_corrcoef, X, Y); }

#define EXPORT(SIGNATURE, T) template AFAPI T SIGNATURE;
EACH_ELEMENT(EXPORT, mean(const array &))
EACH_ELEMENT(EXPORT, mean(const array &, const array &))
EACH_ELEMENT(EXPORT, var(const array &, af_var_bias))
EACH_ELEMENT(EXPORT, var(const array &, bool))
EACH_ELEMENT(EXPORT, var(const array &, const array &))
EACH_NUMBER(EXPORT, stdev(const array &, af_var_bias))
EACH_NUMBER(EXPORT, stdev(const array &))
EACH_REAL(EXPORT, median(const array &))
EACH_REAL(EXPORT, corrcoef(const array &, const array &))

}  // namespace af
