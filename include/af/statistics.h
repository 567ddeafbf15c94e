/* Means, spreads, medians and the largest values. */
#pragma once

#include <af/defines.h>

#include <af/c/statistics.h>

#ifdef __cplusplus
namespace af {

// A negative `dim` stands for the first dimension longer than 1. The templates reduce all the elements to a number.

AFAPI array mean(const array &in, dim_t dim = -1);
AFAPI array mean(const array &in, const array &weights, dim_t dim = -1);
template <typename T> T mean(const array &in);
template <typename T> T mean(const array &in, const array &weights);

AFAPI array var(const array &in, af_var_bias bias, dim_t dim = -1);
AFAPI array var(const array &in, const array &weights, dim_t dim = -1);
template <typename T> T var(const array &in, af_var_bias bias);
template <typename T> T var(const array &in, const array &weights);
/** Both in one call. `weights` may be empty. */
AFAPI void meanvar(array &mean, array &var, const array &in, const array &weights,
                   af_var_bias bias = AF_VARIANCE_POPULATION, dim_t dim = -1);

AFAPI array stdev(const array &in, af_var_bias bias, dim_t dim = -1);
template <typename T> T stdev(const array &in, af_var_bias bias);

AFAPI array cov(const array &X, const array &Y, af_var_bias bias);
template <typename T> T corrcoef(const array &X, const array &Y);

AFAPI array median(const array &in, dim_t dim = -1);
template <typename T> T median(const array &in);

/** The `k` largest or smallest values, and their positions. */
AFAPI void topk(array &values, array &indices, const array &in, int k, int dim = -1, topkFunction order = AF_TOPK_MAX);

// Despite its name, `isbiased` asks for the sample variance. The default is the population's.
AF_DEPRECATED("pass an af_var_bias") AFAPI array var(const array &in, bool isbiased = false, dim_t dim = -1);
AF_DEPRECATED("pass an af_var_bias") AFAPI array stdev(const array &in, dim_t dim = -1);
AF_DEPRECATED("pass an af_var_bias") AFAPI array cov(const array &X, const array &Y, bool isbiased = false);
template <typename T> AF_DEPRECATED("pass an af_var_bias") T var(const array &in, bool isbiased = false);
template <typename T> AF_DEPRECATED("pass an af_var_bias") T stdev(const array &in);

}  // namespace af
#endif
