#include <af/algorithm.h>

#include <utility>

#include "call.hpp"

namespace af {

namespace {

af_index_t ranged(const af_seq &range, bool isBatch = false) {
    af_index_t made{};
    made.idx.seq = range;
    made.isSeq = true;
    made.isBatch = isBatch;
    return made;
}

}  // namespace

index::index() : impl(ranged(af_span)) {}
index::index(int idx) : impl(ranged({double(idx), double(idx), 1})) {}
index::index(const seq &range) : impl(ranged(range.s, range.m_gfor)) {}
index::index(const af_seq &range) : impl(ranged(range)) {}

index::index(const array &positions) : impl{} {
    impl.idx.arr = positions.isbool() ? query(af_retain_array, where(positions)) : query(af_retain_array, positions);
}

index::index(const index &other) : impl(other.impl) {
    if (!impl.isSeq) impl.idx.arr = query(af_retain_array, impl.idx.arr);
}

index::index(index &&other) : impl(std::exchange(other.impl, ranged(af_span))) {}

index::~index() {
    if (!impl.isSeq) af_release_array(impl.idx.arr);
}

index &index::operator=(const index &other) { return *this = index(other); }

index &index::operator=(index &&other) {
    std::swap(impl, other.impl);
    return *this;
}

bool index::isspan() const { return impl.isSeq && isSpan(impl.idx.seq); }
const af_index_t &index::get() const { return impl; }

array lookup(const array &in, const array &idx, int dim) { return make(af_lookup, in, idx, chosenDim(in, dim)); }

void copy(array &dst, const array &src, const index &idx0, const index &idx1, const index &idx2, const index &idx3) {
    const af_index_t indices[] = {idx0.get(), idx1.get(), idx2.get(), idx3.get()};
    // An output that is already the target asks for a write in place.
    af_array target = dst.get();
    call(af_assign_gen, &target, dst, dst.numdims(), indices, src);
}

}  // namespace af
