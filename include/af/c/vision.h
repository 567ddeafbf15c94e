/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * FAST corners: pixels that differ by more than `thr`, all one way, from `arc_length` (9 to 16) neighbours in a row on
 * a ring of 16. x is the column. With `non_max`, each scores higher than those beside it. None lies within `edge` of
 * the border, and they number at most `feature_ratio` of the pixels.
 *
 * That limit counts the corners that suppression leaves. Here and in the other detectors, an image smaller than the
 * window has no features.
 */
AFAPI af_err af_fast(af_features *out, af_array in, float thr, unsigned int arc_length, bool non_max, float feature_ratio, unsigned int edge);

/**
 * Harris corners of an f32 or f64 image: the `max_corners` strongest, or if that is 0 those that reach `min_response`.
 * x is the column. The window is Gaussian, or flat if `sigma` is below 0.5. Its side is `block_size` (at most 32), or
 * if that is 0 about six times `sigma`. The response is the determinant less `k_thr` times the squared trace.
 */
AFAPI af_err af_harris(af_features *out, af_array in, unsigned int max_corners, float min_response, float sigma, unsigned int block_size, float k_thr);

/**
 * SUSAN corners: pixels that have fewer than `geom_thr` within `diff_thr` of their own value, in a disc of `radius`
 * (below 10, and at most `edge`). Here x is the row. `feature_ratio` and `edge` are as for `af_fast`.
 */
AFAPI af_err af_susan(af_features *out, af_array in, unsigned int radius, float diff_thr, float geom_thr, float feature_ratio, unsigned int edge);

/**
 * Up to `max_feat` ORB features of an f32 or f64 image, and a column of eight u32 for each, for `af_hamming_matcher`.
 * The pyramid has up to `levels`, each `scl_fctr` times smaller than the last. `blur_img` smooths each before it is
 * described. x is the column, and orientations are in radians.
 *
 * The image itself is always searched, however large `scl_fctr` is.
 */
AFAPI af_err af_orb(af_features *feat, af_array *desc, af_array in, float fast_thr, unsigned int max_feat, float scl_fctr, unsigned int levels, bool blur_img);

/**
 * SIFT features of an f32 or f64 image, and a column of 128 f32 for each, for `af_nearest_neighbour`. Each octave has
 * `n_layers`, from the blur `init_sigma`; with `double_input` the first is twice as large as the image. A higher
 * `contrast_thr` or a lower `edge_thr` keeps fewer. `intensity_scale` brings the pixels to at most 1, and
 * `feature_ratio` bounds the candidates as a share of them. x is the column, and orientations are in degrees.
 *
 * `n_layers` is at most 1024. Where two neighbours tie for an extreme, the first counts. A keypoint's place is
 * refined, but not its scale.
 */
AFAPI af_err af_sift(af_features *feat, af_array *desc, af_array in, unsigned int n_layers, float contrast_thr, float edge_thr, float init_sigma, bool double_input, float intensity_scale, float feature_ratio);

/**
 * The features of `af_sift`, each with a GLOH descriptor of 272 f32. The descriptors are not reduced.
 */
AFAPI af_err af_gloh(af_features *feat, af_array *desc, af_array in, unsigned int n_layers, float contrast_thr, float edge_thr, float init_sigma, bool double_input, float intensity_scale, float feature_ratio);

/**
 * The difference of Gaussians: the image smoothed over `radius1`, less the image smoothed over `radius2`. Each sigma
 * is a quarter of its window's side, and zeros surround the image. The radii are from 0 to 2^20.
 */
AFAPI af_err af_dog(af_array *out, af_array in, int radius1, int radius2);

/**
 * For each descriptor of `query`, a column with the numbers of the `n_dist` (at most 256) nearest in `train`, and one
 * with their distances. Descriptors lie along `dist_dim`. `dist_type` is `AF_SAD`, `AF_SSD`, or for unsigned integers
 * `AF_SHD`. Of two that are equally near, the earlier comes first.
 *
 * No queries give no matches.
 */
AFAPI af_err af_nearest_neighbour(af_array *idx, af_array *dist, af_array query, af_array train, dim_t dist_dim, unsigned int n_dist, af_match_type dist_type);

/**
 * `af_nearest_neighbour` by the number of bits that differ.
 */
AFAPI af_err af_hamming_matcher(af_array *idx, af_array *dist, af_array query, af_array train, dim_t dist_dim, unsigned int n_dist);

/**
 * For each pixel, how unlike the template the patch is that has it as its top left corner. Zeros lie beyond the image.
 * `m_type` is one of the six sums of absolute or squared differences.
 */
AFAPI af_err af_match_template(af_array *out, af_array search_img, af_array template_img, af_match_type m_type);

/**
 * The perspective transform that takes most f32 source points to their destinations: the row `(x, y, 1)` times the 3
 * by 3 `H` is a multiple of its destination's. `inliers` counts those that it fits, for RANSAC within `inlier_thr`. At
 * most `iterations` samples are tried, seeded by the default random engine. Both are zero if no transform is
 * determined.
 *
 * The result is fitted to all the inliers, and scaled so that its last element is 1. The four arrays must have equally
 * many elements.
 */
AFAPI af_err af_homography(af_array *H, int *inliers, af_array x_src, af_array y_src, af_array x_dst, af_array y_dst, af_homography_type htype, float inlier_thr, unsigned int iterations, af_dtype otype);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
