//! The device for any GPU: code generation, kernels and launch plans.
