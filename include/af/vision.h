/* Finding features in gray images, describing them, and matching them. The C functions describe each parameter. */
#pragma once

#include <af/defines.h>
#include <af/features.h>

#include <af/c/vision.h>

#ifdef __cplusplus
namespace af {

/** Corners, by three detectors. x is the column, except that for susan it is the row. */
AFAPI features fast(const array &in, float thr = 20.0f, unsigned arc_length = 9, bool non_max = true,
                    float feature_ratio = 0.05f, unsigned edge = 3);
AFAPI features harris(const array &in, unsigned max_corners = 500, float min_response = 1e5f, float sigma = 1.0f,
                      unsigned block_size = 0, float k_thr = 0.04f);
AFAPI features susan(const array &in, unsigned radius = 3, float diff_thr = 32.0f, float geom_thr = 10.0f,
                     float feature_ratio = 0.05f, unsigned edge = 3);

/** Features at any scale and angle, with a column of `desc` for each: 8 u32 for hammingMatcher. */
AFAPI void orb(features &feat, array &desc, const array &image, float fast_thr = 20.0f, unsigned max_feat = 400,
               float scl_fctr = 1.5f, unsigned levels = 4, bool blur_img = false);
/** As orb, with 128 f32 for nearestNeighbour. */
AFAPI void sift(features &feat, array &desc, const array &in, unsigned n_layers = 3, float contrast_thr = 0.04f,
                float edge_thr = 10.0f, float init_sigma = 1.6f, bool double_input = true,
                float intensity_scale = 1.0f / 256, float feature_ratio = 0.05f);
/** The features of sift, with 272 f32. */
AFAPI void gloh(features &feat, array &desc, const array &in, unsigned n_layers = 3, float contrast_thr = 0.04f,
                float edge_thr = 10.0f, float init_sigma = 1.6f, bool double_input = true,
                float intensity_scale = 1.0f / 256, float feature_ratio = 0.05f);

/** The image smoothed over `radius1`, less the image smoothed over `radius2`. */
AFAPI array dog(const array &in, int radius1, int radius2);

/** For each descriptor of `query`, a column of the nearest in `train`, and one of their distances. */
AFAPI void nearestNeighbour(array &idx, array &dist, const array &query, const array &train, dim_t dist_dim = 0,
                            unsigned n_dist = 1, af_match_type dist_type = AF_SSD);
AFAPI void hammingMatcher(array &idx, array &dist, const array &query, const array &train, dim_t dist_dim = 0,
                          unsigned n_dist = 1);

/** For each pixel, how unlike the template the patch is that has it as its top left corner. */
AFAPI array matchTemplate(const array &searchImg, const array &templateImg, matchType mType = AF_SAD);

/** The perspective transform that takes most source points to their destinations, and how many it fits. */
AFAPI void homography(array &H, int &inliers, const array &x_src, const array &y_src, const array &x_dst,
                      const array &y_dst, af_homography_type htype = AF_HOMOGRAPHY_RANSAC, float inlier_thr = 3.0f,
                      unsigned iterations = 1000, dtype otype = f32);

}  // namespace af
#endif
