#include <af/features.h>

#include <utility>

#include "call.hpp"

namespace af {

features::features() : features(size_t{0}) {}
features::features(size_t n) : feat(query(af_create_features, static_cast<dim_t>(n))) {}
features::features(af_features f) : feat(f) {}
features::features(const features &other) : feat(query(af_retain_features, other.feat)) {}
features::features(features &&other) : feat(std::exchange(other.feat, nullptr)) {}
features::~features() { af_release_features(feat); }

features &features::operator=(const features &other) { return *this = features(other); }

features &features::operator=(features &&other) {
    std::swap(feat, other.feat);
    return *this;
}

size_t features::getNumFeatures() const { return query(af_get_features_num, feat); }
array features::getX() const { return make(af_retain_array, query(af_get_features_xpos, feat)); }
array features::getY() const { return make(af_retain_array, query(af_get_features_ypos, feat)); }
array features::getScore() const { return make(af_retain_array, query(af_get_features_score, feat)); }
array features::getOrientation() const { return make(af_retain_array, query(af_get_features_orientation, feat)); }
array features::getSize() const { return make(af_retain_array, query(af_get_features_size, feat)); }
af_features features::get() const { return feat; }

}  // namespace af
