/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * `lhs + rhs`.
 *
 * In every function of two arrays the operands are converted to the wider type, and a dimension of 1 stretches to the
 * other operand's. Arithmetic on integers wraps.
 *
 * Two matrices in CSR can be added and subtracted. So can a sparse and a dense one, which gives a dense one; their
 * product, and the quotient of sparse by dense, are sparse.
 */
AFAPI af_err af_add(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * `lhs - rhs`.
 */
AFAPI af_err af_sub(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * `lhs * rhs`.
 */
AFAPI af_err af_mul(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * `lhs / rhs`. An integer divided by zero is zero.
 */
AFAPI af_err af_div(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * `lhs < rhs`, as b8. Complex numbers are ordered by magnitude, here and below.
 */
AFAPI af_err af_lt(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * `lhs > rhs`, as b8.
 */
AFAPI af_err af_gt(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * `lhs <= rhs`, as b8.
 */
AFAPI af_err af_le(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * `lhs >= rhs`, as b8.
 */
AFAPI af_err af_ge(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * `lhs == rhs`, as b8.
 */
AFAPI af_err af_eq(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * `lhs != rhs`, as b8.
 */
AFAPI af_err af_neq(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * Whether neither is zero, as b8.
 */
AFAPI af_err af_and(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * Whether either is not zero, as b8.
 */
AFAPI af_err af_or(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * `lhs & rhs`, of integers.
 */
AFAPI af_err af_bitand(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * `lhs | rhs`, of integers.
 */
AFAPI af_err af_bitor(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * `lhs ^ rhs`, of integers.
 */
AFAPI af_err af_bitxor(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * `lhs << rhs`, of integers. A count outside the type's width shifts every bit out. Unlike the other functions of two
 * arrays, the shifts stretch a dimension of 1 only with `batch`.
 */
AFAPI af_err af_bitshiftl(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * `lhs >> rhs`, of integers. Signed types keep their sign.
 */
AFAPI af_err af_bitshiftr(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * The smaller of each pair.
 */
AFAPI af_err af_minof(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * The larger of each pair.
 */
AFAPI af_err af_maxof(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * IEEE 754's remainder of floats, whose quotient is rounded to nearest; `%` of integers.
 */
AFAPI af_err af_rem(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * `fmod` of floats, and `%` of integers. An integer modulo zero is zero.
 */
AFAPI af_err af_mod(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * `sqrt(lhs^2 + rhs^2)`, without overflow.
 */
AFAPI af_err af_hypot(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * The angle of the point (`rhs`, `lhs`), from -pi to pi.
 */
AFAPI af_err af_atan2(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * The `lhs`-th root of `rhs`. Of integers, it loses its fraction.
 */
AFAPI af_err af_root(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * `lhs` to the power `rhs`; exact for integers.
 */
AFAPI af_err af_pow(af_array *out, af_array lhs, af_array rhs, bool batch);

/**
 * Complex numbers from their parts: c64 if either is f64, else c32.
 */
AFAPI af_err af_cplx2(af_array *out, af_array real, af_array imag, bool batch);

/**
 * `in`, kept between `lo` and `hi`.
 */
AFAPI af_err af_clamp(af_array *out, af_array in, af_array lo, af_array hi, bool batch);

/**
 * Converts to another element type as C does. Complex numbers convert only to complex or integer types. A cast to b8
 * gives 0 or 1, and a float that no integer of the type can hold gives the nearest.
 */
AFAPI af_err af_cast(af_array *out, af_array in, af_dtype type);

/**
 * The magnitude. Here and in the other mathematical functions, integers give f32.
 */
AFAPI af_err af_abs(af_array *out, af_array in);

/**
 * The angle in the complex plane: pi for a negative real number.
 */
AFAPI af_err af_arg(af_array *out, af_array in);

/**
 * 1 where the sign bit is set, else 0.
 */
AFAPI af_err af_sign(af_array *out, af_array in);

/**
 * The nearest integer; halves go away from zero.
 */
AFAPI af_err af_round(af_array *out, af_array in);

/**
 * Rounds towards zero.
 */
AFAPI af_err af_trunc(af_array *out, af_array in);

/**
 * Rounds down.
 */
AFAPI af_err af_floor(af_array *out, af_array in);

/**
 * Rounds up.
 */
AFAPI af_err af_ceil(af_array *out, af_array in);

/**
 * The sine, of real or complex numbers.
 */
AFAPI af_err af_sin(af_array *out, af_array in);

/**
 * The cosine, of real or complex numbers.
 */
AFAPI af_err af_cos(af_array *out, af_array in);

/**
 * The tangent, of real or complex numbers.
 */
AFAPI af_err af_tan(af_array *out, af_array in);

/**
 * The inverse sine, of real or complex numbers.
 */
AFAPI af_err af_asin(af_array *out, af_array in);

/**
 * The inverse cosine, of real or complex numbers.
 */
AFAPI af_err af_acos(af_array *out, af_array in);

/**
 * The inverse tangent, of real or complex numbers.
 */
AFAPI af_err af_atan(af_array *out, af_array in);

/**
 * The hyperbolic sine, of real or complex numbers.
 */
AFAPI af_err af_sinh(af_array *out, af_array in);

/**
 * The hyperbolic cosine, of real or complex numbers.
 */
AFAPI af_err af_cosh(af_array *out, af_array in);

/**
 * The hyperbolic tangent, of real or complex numbers.
 */
AFAPI af_err af_tanh(af_array *out, af_array in);

/**
 * The inverse hyperbolic sine, of real or complex numbers.
 */
AFAPI af_err af_asinh(af_array *out, af_array in);

/**
 * The inverse hyperbolic cosine, of real or complex numbers.
 */
AFAPI af_err af_acosh(af_array *out, af_array in);

/**
 * The inverse hyperbolic tangent, of real or complex numbers.
 */
AFAPI af_err af_atanh(af_array *out, af_array in);

/**
 * Complex numbers with f32 or f64 `in` as their real part.
 */
AFAPI af_err af_cplx(af_array *out, af_array in);

/**
 * The real part.
 */
AFAPI af_err af_real(af_array *out, af_array in);

/**
 * The imaginary part.
 */
AFAPI af_err af_imag(af_array *out, af_array in);

/**
 * The complex conjugate.
 */
AFAPI af_err af_conjg(af_array *out, af_array in);

/**
 * 2 to the power `in`, in the type of `in`.
 */
AFAPI af_err af_pow2(af_array *out, af_array in);

/**
 * `1 / (1 + exp(-in))`.
 */
AFAPI af_err af_sigmoid(af_array *out, af_array in);

/**
 * The exponential, of real or complex numbers.
 */
AFAPI af_err af_exp(af_array *out, af_array in);

/**
 * `exp(in) - 1`, accurate near zero.
 */
AFAPI af_err af_expm1(af_array *out, af_array in);

/**
 * The error function.
 */
AFAPI af_err af_erf(af_array *out, af_array in);

/**
 * `1 - erf(in)`, accurate for large arguments.
 */
AFAPI af_err af_erfc(af_array *out, af_array in);

/**
 * The natural logarithm, of real or complex numbers.
 */
AFAPI af_err af_log(af_array *out, af_array in);

/**
 * `log(1 + in)`, accurate near zero.
 */
AFAPI af_err af_log1p(af_array *out, af_array in);

/**
 * The logarithm to base 10.
 */
AFAPI af_err af_log10(af_array *out, af_array in);

/**
 * The logarithm to base 2.
 */
AFAPI af_err af_log2(af_array *out, af_array in);

/**
 * The square root, of real or complex numbers.
 */
AFAPI af_err af_sqrt(af_array *out, af_array in);

/**
 * `1 / sqrt(in)`.
 */
AFAPI af_err af_rsqrt(af_array *out, af_array in);

/**
 * The cube root.
 */
AFAPI af_err af_cbrt(af_array *out, af_array in);

/**
 * `tgamma(in + 1)`.
 */
AFAPI af_err af_factorial(af_array *out, af_array in);

/**
 * The gamma function.
 */
AFAPI af_err af_tgamma(af_array *out, af_array in);

/**
 * The logarithm of the gamma function's magnitude.
 */
AFAPI af_err af_lgamma(af_array *out, af_array in);

/**
 * `in == 0`, as b8.
 */
AFAPI af_err af_not(af_array *out, af_array in);

/**
 * `~in`, of integers.
 */
AFAPI af_err af_bitnot(af_array *out, af_array in);

/**
 * `in == 0`, as b8.
 */
AFAPI af_err af_iszero(af_array *out, af_array in);

/**
 * Whether a number, or either of its parts, is infinite, as b8.
 */
AFAPI af_err af_isinf(af_array *out, af_array in);

/**
 * Whether a number, or either of its parts, is NaN, as b8.
 */
AFAPI af_err af_isnan(af_array *out, af_array in);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
