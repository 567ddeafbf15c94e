#include <af/complex.h>

#include <complex>

namespace af {

namespace {

std::complex<float> standard(cfloat z) { return {z.real, z.imag}; }
std::complex<double> standard(cdouble z) { return {z.real, z.imag}; }
cfloat ours(std::complex<float> z) { return {z.real(), z.imag()}; }
cdouble ours(std::complex<double> z) { return {z.real(), z.imag()}; }
cdouble widened(cfloat z) { return {z.real, z.imag}; }

// Both precisions read "(1, 2)" and "(1 2)", the two forms that are written.
template <class C> std::istream &read(std::istream &stream, C &z) {
    char bracket;
    if ((stream >> bracket >> z.real >> std::ws).peek() == ',') stream.ignore();
    return stream >> z.imag >> bracket;
}

}  // namespace

#define FUNCTIONS(C, R, SEPARATOR) \
    R real(C val) { return val.real; } \
    R imag(C val) { return val.imag; } \
    R abs(const C &val) { return std::abs(standard(val)); } \
    C conj(const C &val) { return {val.real, -val.imag}; } \
    bool operator==(const C &lhs, const C &rhs) { return standard(lhs) == standard(rhs); } \
    bool operator!=(const C &lhs, const C &rhs) { return standard(lhs) != standard(rhs); } \
    std::istream &operator>>(std::istream &stream, C &val) { return read(stream, val); } \
    std::ostream &operator<<(std::ostream &stream, const C &val) { \
        return stream << '(' << val.real << SEPARATOR << val.imag << ')'; \
    }
FUNCTIONS(cfloat, float, ", ")
FUNCTIONS(cdouble, double, " ")

#define SAME_PRECISION(OP, C) \
    C operator OP(const C &lhs, const C &rhs) { return ours(standard(lhs) OP standard(rhs)); } \
    C operator OP(const C &lhs, const double &rhs) { return lhs OP C(rhs); } \
    C operator OP(const double &lhs, const C &rhs) { return C(lhs) OP rhs; }
#define OPERATOR(OP) \
    SAME_PRECISION(OP, cfloat) \
    SAME_PRECISION(OP, cdouble) \
    cdouble operator OP(const cdouble &lhs, const cfloat &rhs) { return lhs OP widened(rhs); } \
    cdouble operator OP(const cfloat &lhs, const cdouble &rhs) { return widened(lhs) OP rhs; }
OPERATOR(+)
OPERATOR(-)
OPERATOR(*)
OPERATOR(/)

}  // namespace af
