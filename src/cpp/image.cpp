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

}  // namespace af
