#include <af/data.h>

#include <cmath>
#include <cstdint>

#include "call.hpp"

namespace af {

namespace {

// Rounds towards zero. What no dimension could hold becomes -1, which the C API refuses as a size.
dim_t asCount(double count) { return std::fabs(count) < 0x1p63 ? static_cast<dim_t>(count) : -1; }

}  // namespace

int end = -1;
seq span(af_span);

void seq::init(double begin, double end, double step) {
    s = {begin, end, step};
    size = step == 0 ? 0 : asCount(std::fabs((end - begin) / step) + 1);
}

seq::seq(double length) : seq(af_seq{0, length < 0 ? length : length - 1, 1}) {}
seq::seq(const af_seq &range) : m_gfor(false) { *this = range; }
seq::seq(seq other, bool is_gfor) : s(other.s), size(other.size), m_gfor(is_gfor) {}
seq::~seq() = default;

seq::seq(double begin, double end, double step) : seq(af_seq{begin, end, step}) {
    // With ends of different signs, the direction depends on the array that is indexed.
    const bool backwards = (begin < 0) == (end < 0) && (end < begin) != (step < 0);
    if (backwards || (step == 0 && begin != end)) {
        refuse(AF_ERR_ARG, "seq: a step of %g does not lead from %g to %g", step, begin, end);
    }
}

seq &seq::operator=(const af_seq &range) {
    init(range.begin, range.end, range.step);
    return *this;
}

seq::operator array() const {
    const double distance = s.end - s.begin;
    const dim_t length = asCount((distance + std::copysign(s.step, distance)) / s.step);
    return s.begin + s.step * (m_gfor ? range(dim4(1, 1, 1, length), 3) : range(length));
}

bool isSpan(const af_seq &seq) { return seq.begin == 1 && seq.end == 1 && seq.step == 0; }

size_t seqElements(const af_seq &seq) {
    return seq.step == 0 ? SIZE_MAX : asCount((seq.end - seq.begin) / seq.step + 1);
}

dim_t calcDim(const af_seq &seq, const dim_t &parentDim) {
    if (isSpan(seq)) return parentDim;
    const bool fromEnd = seq.begin <= -1 || seq.end <= -1;
    if (!fromEnd && (seq.begin < 0 || seq.begin >= parentDim || seq.end >= parentDim)) {
        refuse(AF_ERR_SIZE, "the indices from %g to %g leave a dimension of size %lld", seq.begin, seq.end, parentDim);
    }
    const auto position = [&](double at) { return at < 0 ? at + parentDim : at; };
    return seqElements({position(seq.begin), position(seq.end), seq.step});
}

}  // namespace af
