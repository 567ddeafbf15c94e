/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The gradient of a loss with respect to the filter, the signal or the bias of `af_convolve2_nn`, given that with
 * respect to its output.
 *
 * The bias's is the incoming gradient's sum for each filter. An incoming gradient of another width or height than the
 * layer's output is cropped, or padded with zeros.
 */
AFAPI af_err af_convolve2_gradient_nn(af_array *out, af_array incoming_gradient, af_array original_signal, af_array original_filter, af_array convolved_output, unsigned int stride_dims, const dim_t *strides, unsigned int padding_dims, const dim_t *paddings, unsigned int dilation_dims, const dim_t *dilations, af_conv_gradient_type grad_type);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
