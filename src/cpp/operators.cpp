// The operators of whole arrays.
#include <af/arith.h>
#include <af/gfor.h>

#include "scalar.hpp"

namespace af {

namespace {

using Binary = af_err (*)(af_array *, af_array, af_array, bool);

// The type that a number takes beside an array: it never raises the precision of a floating-point one.
dtype operandType(dtype number, dtype beside) {
    const bool isDouble = beside == f64 || beside == c64;
    if (number == c32 || number == c64) return isDouble ? c64 : c32;
    if (isDouble || beside == f32 || beside == c32) return beside;
    if (number == f32 || number == f64) return beside == f16 ? f16 : f32;
    return number;
}

array operand(Binary op, const Scalar &number, const array &beside) {
    // A truth value has no precision to keep low, and f32 would round a large number.
    const bool compares = op == af_eq || op == af_neq || op == af_lt || op == af_le || op == af_gt || op == af_ge;
    if (compares && number.type == f64 && !beside.isfloating()) return number.beside(beside);
    return number.filling(beside.dims(), operandType(number.type, beside.type()));
}

// Hundreds of operators call these, and would each get a copy.
[[gnu::noinline]] array apply(Binary op, const array &lhs, const array &rhs) { return make(op, lhs, rhs, gforGet()); }

[[gnu::noinline]] array apply(Binary op, const array &lhs, const Scalar &rhs) {
    return make(op, lhs, operand(op, rhs, lhs), false);
}

[[gnu::noinline]] array apply(Binary op, const Scalar &lhs, const array &rhs) {
    return make(op, operand(op, lhs, rhs), rhs, false);
}

[[gnu::noinline]] array &update(Binary op, array &target, const Scalar &val) {
    return target = updated(op, target, val);
}

}  // namespace

#define OPERATORS(X, T) \
    X(T, +, af_add) X(T, -, af_sub) X(T, *, af_mul) X(T, /, af_div) X(T, %, af_mod) \
    X(T, ==, af_eq) X(T, !=, af_neq) X(T, <, af_lt) X(T, <=, af_le) X(T, >, af_gt) X(T, >=, af_ge) \
    X(T, &&, af_and) X(T, ||, af_or) X(T, &, af_bitand) X(T, |, af_bitor) X(T, ^, af_bitxor) \
    X(T, <<, af_bitshiftl) X(T, >>, af_bitshiftr)
#define UPDATES(X, T) X(T, +=, af_add) X(T, -=, af_sub) X(T, *=, af_mul) X(T, /=, af_div)

#define WITH_ARRAY(_, OP, FUNCTION) \
    array operator OP(const array &lhs, const array &rhs) { return apply(FUNCTION, lhs, rhs); }
OPERATORS(WITH_ARRAY, )

#define WITH_SCALAR(T, OP, FUNCTION) \
    array operator OP(const array &lhs, const T &rhs) { return apply(FUNCTION, lhs, Scalar(rhs)); } \
    array operator OP(const T &lhs, const array &rhs) { return apply(FUNCTION, Scalar(lhs), rhs); }
EACH_SCALAR(OPERATORS, WITH_SCALAR)

#define UPDATE_BY_ARRAY(_, OP, FUNCTION) \
    array &array::operator OP(const array &val) { return *this = apply(FUNCTION, *this, val); }
UPDATES(UPDATE_BY_ARRAY, )

#define UPDATE_BY_SCALAR(T, OP, FUNCTION) \
    array &array::operator OP(const T &val) { return update(FUNCTION, *this, val); }
EACH_SCALAR(UPDATES, UPDATE_BY_SCALAR)

#define FILL(_, T) \
    array &array::operator=(const T &val) { return *this = Scalar(val).like(*this); }
EACH_SCALAR(FILL, )

// Only a negative zero gives each zero the other sign.
array array::operator-() const { return make(af_sub, Scalar(cdouble(-0.0, -0.0)).like(*this), arr, false); }
array array::operator!() const { return make(af_not, arr); }
array array::operator~() const { return make(af_bitnot, arr); }

}  // namespace af
