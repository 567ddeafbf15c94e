#include "scalar.hpp"

#include <af/constants.h>
#include <af/data.h>
#include <af/device.h>
#include <af/util.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace af {

const double NaN = std::numeric_limits<double>::quiet_NaN();
const double Inf = std::numeric_limits<double>::infinity();
const double Pi = 3.14159265358979323846;

double fromHalfBits(unsigned short bits) {
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent ? std::ldexp(1024 + fraction, exponent - 25) : std::ldexp(fraction, -24);
    if (exponent == 31) size = fraction ? NaN : Inf;
    return bits >> 15 ? -size : size;
}

unsigned short toHalfBits(double value) {
    const int sign = std::signbit(value) << 15;
    const double size = std::fabs(value);
    if (!(size < 0x1p16)) return sign | (std::isnan(size) ? 0x7e00 : 0x7c00);
    const int exponent = std::ilogb(std::max(size, 0x1p-14));
    // The leading 1 carries into the exponent's field, as does a fraction that rounds up.
    return sign | (((exponent + 14) << 10) + std::lrint(std::ldexp(size, 10 - exponent)));
}

array Scalar::filling(const dim4 &dims, dtype as) const {
    const unsigned rank = dims.ndims();
    if (as == c32 || as == c64) return make(af_constant_complex, real, imag, rank, dims.get(), as);
    if (isInteger && as == s64) return make(af_constant_long, bits, rank, dims.get());
    if (isInteger && as == u64) return make(af_constant_ulong, bits, rank, dims.get());
    return make(af_constant, real, rank, dims.get(), as);
}

array Scalar::like(const array &model) const { return filling(model.dims(), model.type()); }

bool holds(dtype type, double number) {
    const bool isSigned = type != u8 && type != u16 && type != u32 && type != u64;
    const double limit = std::ldexp(1, 8 * getSizeOf(type) - isSigned);
    return number == std::trunc(number) && number < limit && number >= (isSigned ? -limit : 0);
}

array Scalar::beside(const array &model) const {
    const bool isComplex = type == c32 || type == c64;
    dtype as = model.type();
    if (isComplex) {
        as = model.isdouble() ? c64 : c32;
    } else if (!model.isfloating() && !holds(as, real)) {
        as = holds(s32, real) ? s32 : holds(s64, real) ? s64 : holds(u64, real) ? u64 : f32;
    }
    return filling(model.dims(), as);
}

array updated(af_err (*op)(af_array *, af_array, af_array, bool), const array &target, const Scalar &number) {
    array operand = number.beside(target);
    if (operand.type() == target.type() || operand.iscomplex()) return make(op, target, operand, false);
    // As in C, the number meets each element with all its digits, and only the result is cut.
    const dtype wide = operand.isinteger() ? s64 : isDoubleAvailable(getDevice()) ? f64 : f32;
    return array(make(op, target.as(wide), number.filling(target.dims(), wide), false)).as(target.type());
}

}  // namespace af
