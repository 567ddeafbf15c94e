/* Reading and writing parts of arrays. */
#pragma once

#include <af/defines.h>
#include <af/seq.h>

#include <af/c/index.h>

#ifdef __cplusplus
namespace af {

/** What picks along one dimension: a position, a sequence, an array of positions or a b8 mask. */
class AFAPI index {
public:
    /** The whole dimension. */
    index();
    index(int idx);
    index(const seq &range);
    index(const af_seq &range);
    index(const array &positions);
    index(const index &other);
    index(index &&other);
    ~index();

    index &operator=(const index &other);
    index &operator=(index &&other);

    /** Whether it takes the whole dimension. */
    bool isspan() const;
    const af_index_t &get() const;

private:
    af_index_t impl;
};

/** The slices of `in` at the positions `idx` along `dim`; by default, the first dimension longer than 1. */
AFAPI array lookup(const array &in, const array &idx, int dim = -1);

/** Writes `src` into a part of `dst` in place, so that arrays which share its memory change too. */
AFAPI void copy(array &dst, const array &src, const index &idx0, const index &idx1 = span, const index &idx2 = span,
                const index &idx3 = span);

}  // namespace af
#endif
