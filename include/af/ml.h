/* Gradients for neural networks. */
#pragma once

#include <af/defines.h>

#include <af/c/ml.h>

#ifdef __cplusplus
namespace af {

class dim4;

/** Of a loss with respect to an input of convolve2NN, given that with respect to its output. */
AFAPI array convolve2GradientNN(const array &incoming_gradient, const array &original_signal,
                                const array &original_filter, const array &convolved_output, const dim4 stride,
                                const dim4 padding, const dim4 dilation, convGradientType grad_type);

}  // namespace af
#endif
