#include <af/vision.h>

#include "call.hpp"

namespace af {

features fast(const array &in, float thr, unsigned arc_length, bool non_max, float feature_ratio, unsigned edge) {
    return query(af_fast, in, thr, arc_length, non_max, feature_ratio, edge);
}

features harris(const array &in, unsigned max_corners, float min_response, float sigma, unsigned block_size,
                float k_thr) {
    return query(af_harris, in, max_corners, min_response, sigma, block_size, k_thr);
}

features susan(const array &in, unsigned radius, float diff_thr, float geom_thr, float feature_ratio, unsigned edge) {
    return query(af_susan, in, radius, diff_thr, geom_thr, feature_ratio, edge);
}

void orb(features &feat, array &desc, const array &image, float fast_thr, unsigned max_feat, float scl_fctr,
         unsigned levels, bool blur_img) {
    call(af_orb, Into(feat), Into(desc), image, fast_thr, max_feat, scl_fctr, levels, blur_img);
}

void sift(features &feat, array &desc, const array &in, unsigned n_layers, float contrast_thr, float edge_thr,
          float init_sigma, bool double_input, float intensity_scale, float feature_ratio) {
    call(af_sift, Into(feat), Into(desc), in, n_layers, contrast_thr, edge_thr, init_sigma, double_input,
         intensity_scale, feature_ratio);
}

void gloh(features &feat, array &desc, const array &in, unsigned n_layers, float contrast_thr, float edge_thr,
          float init_sigma, bool double_input, float intensity_scale, float feature_ratio) {
    call(af_gloh, Into(feat), Into(desc), in, n_layers, contrast_thr, edge_thr, init_sigma, double_input,
         intensity_scale, feature_ratio);
}

array dog(const array &in, int radius1, int radius2) { return make(af_dog, in, radius1, radius2); }

void nearestNeighbour(array &idx, array &dist, const array &query, const array &train, dim_t dist_dim, unsigned n_dist,
                      af_match_type dist_type) {
    call(af_nearest_neighbour, Into(idx), Into(dist), query, train, dist_dim, n_dist, dist_type);
}

void hammingMatcher(array &idx, array &dist, const array &query, const array &train, dim_t dist_dim, unsigned n_dist) {
    call(af_hamming_matcher, Into(idx), Into(dist), query, train, dist_dim, n_dist);
}

array matchTemplate(const array &searchImg, const array &templateImg, matchType mType) {
    return make(af_match_template, searchImg, templateImg, mType);
}

void homography(array &H, int &inliers, const array &x_src, const array &y_src, const array &x_dst, const array &y_dst,
                af_homography_type htype, float inlier_thr, unsigned iterations, dtype otype) {
    call(af_homography, Into(H), &inliers, x_src, y_src, x_dst, y_dst, htype, inlier_thr, iterations, otype);
}

}  // namespace af
