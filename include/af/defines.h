/* The macros, types and enumerations that every other header uses. */
#pragma once

#include <af/version.h>

#include <stdbool.h>
#include <stdlib.h>

#ifndef AF_API_VERSION
#define AF_API_VERSION AF_API_VERSION_CURRENT
#endif

/* AFDLL is defined while the library itself is being compiled. */
#if !defined(_WIN32)
#define AFAPI __attribute__((visibility("default")))
#elif defined(AFDLL)
#define AFAPI __declspec(dllexport)
#else
#define AFAPI __declspec(dllimport)
#endif

#ifdef _MSC_VER
#define AF_DEPRECATED(message) __declspec(deprecated(message))
#else
#define AF_DEPRECATED(message) __attribute__((deprecated(message)))
#endif

#define SIZE_T_FRMT_SPECIFIER "%zu"

/** The most dimensions that an array has. */
#define AF_MAX_DIMS 4

typedef AF_DEPRECATED("use long long") long long intl;
typedef AF_DEPRECATED("use unsigned long long") unsigned long long uintl;

#include <af/c/defines.h>

#ifdef __cplusplus
namespace af {

class array;
class dim4;

typedef af_backend Backend;
typedef af_binary_op binaryOp;
typedef af_border_type borderType;
typedef af_canny_threshold cannyThreshold;
typedef af_colormap ColorMap;
typedef af_connectivity connectivity;
typedef af_conv_domain convDomain;
typedef af_conv_gradient_type convGradientType;
typedef af_conv_mode convMode;
typedef af_cspace_t CSpace;
typedef af_diffusion_eq diffusionEq;
typedef af_dtype dtype;
typedef af_flux_function fluxFunction;
typedef af_image_format imageFormat;
typedef af_interp_type interpType;
typedef af_inverse_deconv_algo inverseDeconvAlgo;
typedef af_iterative_deconv_algo iterativeDeconvAlgo;
typedef af_marker_type markerType;
typedef af_mat_prop matProp;
typedef af_mat_prop trans;
typedef af_match_type matchType;
typedef af_moment_type momentType;
typedef af_norm_type normType;
typedef af_random_engine_type randomEngineType;
typedef af_someenum_t SomeEnum;
typedef af_source source;
typedef af_storage storage;
typedef af_topk_function topkFunction;
typedef af_var_bias varBias;
typedef af_ycc_std YCCStd;

}  // namespace af
#endif
