#include <af/algorithm.h>
#include <af/image.h>

#include "call.hpp"

namespace af {

array histogram(const array &in, unsigned nbins, double minval, double maxval) {
    return make(af_histogram, in, nbins, minval, maxval);
}

array histogram(const array &in, unsigned nbins) {
    return in.isempty() ? in : histogram(in, nbins, min<double>(in), max<double>(in));
}

array dilate(const array &in, const array &mask) { return make(af_dilate, in, mask); }
array erode(const array &in, const array &mask) { return make(af_erode, in, mask); }
array dilate3(const array &in, const array &mask) { return make(af_dilate3, in, mask); }
array erode3(const array &in, const array &mask) { return make(af_erode3, in, mask); }

array maxfilt(const array &in, dim_t wind_length, dim_t wind_width, borderType edge_pad) {
    return make(af_maxfilt, in, wind_length, wind_width, edge_pad);
}

array minfilt(const array &in, dim_t wind_length, dim_t wind_width, borderType edge_pad) {
    return make(af_minfilt, in, wind_length, wind_width, edge_pad);
}

}  // namespace af
