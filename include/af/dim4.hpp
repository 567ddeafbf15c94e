/* Shapes. */
#pragma once

#include <af/defines.h>
#include <af/seq.h>

#ifdef __cplusplus
#include <istream>
#include <ostream>
#include <vector>

namespace af {

/** The four sizes of an array. Its arithmetic works size by size. */
class AFAPI dim4 {
public:
    dim_t dims[4];

    /** Four zeros. */
    dim4();
    dim4(dim_t first, dim_t second = 1, dim_t third = 1, dim_t fourth = 1);
    /** The first `ndims` of `sizes`, then ones. */
    dim4(unsigned ndims, const dim_t *const sizes);
    dim4(const dim4 &other);
    dim4(dim4 &&other) noexcept = default;

    dim4 &operator=(dim4 other) noexcept;

    dim_t elements();
    dim_t elements() const;
    /** The number of sizes up to the last that is not 1; 1 for a single element, and 0 for none. */
    dim_t ndims();
    dim_t ndims() const;

    bool operator==(const dim4 &other) const;
    bool operator!=(const dim4 &other) const;
    dim4 &operator+=(const dim4 &other);
    dim4 &operator-=(const dim4 &other);
    dim4 &operator*=(const dim4 &other);
    dim_t &operator[](unsigned dim);
    const dim_t &operator[](unsigned dim) const;

    dim_t *get() { return dims; }
    const dim_t *get() const { return dims; }
};

/** Size by size. */
AFAPI dim4 operator+(const dim4 &first, const dim4 &second);
AFAPI dim4 operator-(const dim4 &first, const dim4 &second);
AFAPI dim4 operator*(const dim4 &first, const dim4 &second);

/** As four numbers with spaces between them. */
inline std::ostream &operator<<(std::ostream &stream, const dim4 &shape) {
    return stream << shape[0] << ' ' << shape[1] << ' ' << shape[2] << ' ' << shape[3];
}
inline std::istream &operator>>(std::istream &stream, dim4 &shape) {
    return stream >> shape[0] >> shape[1] >> shape[2] >> shape[3];
}

/** Whether a sequence is `span`. */
AFAPI bool isSpan(const af_seq &seq);
/** How many numbers a sequence has; the largest `size_t` if its step is 0. */
AFAPI size_t seqElements(const af_seq &seq);
/** How many indices a sequence picks from a dimension of size `parentDim`. */
AFAPI dim_t calcDim(const af_seq &seq, const dim_t &parentDim);

}  // namespace af
#endif
