#include <af/dim4.hpp>

#include <algorithm>
#include <utility>

namespace af {

dim4::dim4() : dims{} {}
dim4::dim4(dim_t first, dim_t second, dim_t third, dim_t fourth) : dims{first, second, third, fourth} {}
dim4::dim4(unsigned ndims, const dim_t *sizes) : dim4(1) { std::copy_n(sizes, std::min(ndims, 4u), dims); }
dim4::dim4(const dim4 &) = default;

dim4 &dim4::operator=(dim4 other) noexcept {
    std::copy_n(other.dims, 4, dims);
    return *this;
}

// Unsigned, so that an absurd shape wraps around and is left for the C API to refuse.
dim_t dim4::elements() const { return 1ull * dims[0] * dims[1] * dims[2] * dims[3]; }
dim_t dim4::elements() { return std::as_const(*this).elements(); }

dim_t dim4::ndims() const {
    if (!dims[0] || !dims[1] || !dims[2] || !dims[3]) return 0;
    int rank = 4;
    while (rank > 1 && dims[rank - 1] == 1) rank--;
    return rank;
}
dim_t dim4::ndims() { return std::as_const(*this).ndims(); }

bool dim4::operator==(const dim4 &other) const { return std::equal(dims, dims + 4, other.dims); }
bool dim4::operator!=(const dim4 &other) const { return !(*this == other); }
dim_t &dim4::operator[](unsigned dim) { return dims[dim]; }
const dim_t &dim4::operator[](unsigned dim) const { return dims[dim]; }

#define OPERATOR(OP) \
    dim4 operator OP(const dim4 &a, const dim4 &b) { \
        return {a[0] OP b[0], a[1] OP b[1], a[2] OP b[2], a[3] OP b[3]}; \
    } \
    dim4 &dim4::operator OP##=(const dim4 &other) { return *this = *this OP other; }
OPERATOR(+)
OPERATOR(-)
OPERATOR(*)

}  // namespace af
