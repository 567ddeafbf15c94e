#include <af/ml.h>

#include "call.hpp"

namespace af {

array convolve2GradientNN(const array &incoming_gradient, const array &original_signal, const array &original_filter,
                          const array &convolved_output, const dim4 stride, const dim4 padding, const dim4 dilation,
                          convGradientType grad_type) {
    return make(af_convolve2_gradient_nn, incoming_gradient, original_signal, original_filter, convolved_output, 2,
                stride.get(), 2, padding.get(), 2, dilation.get(), grad_type);
}

}  // namespace af
