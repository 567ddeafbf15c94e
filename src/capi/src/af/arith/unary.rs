//! Functions of one array.

use ferrofire_core::UnaryOp;
use ferrofire_ops::elementwise::{self, Unary};
use ferrofire_ops::sparse::Matrix;

use super::{lazily, publish_lazy};
use crate::af::defines::{af_array, af_dtype, af_err};
use crate::arg::{Enum, Out, array};
use crate::call::answer;
use crate::matrix;

fn unary(name: &str, function: Unary, out: Out<af_array>, input: af_array) -> af_err {
    lazily(name, out, || elementwise::unary(function, &array("in", input)?))
}

/// Converts to another element type as C does. Complex numbers convert only to complex or integer types. A cast to b8
/// gives 0 or 1, and a float that no integer of the type can hold gives the nearest.
#[unsafe(no_mangle)]
pub extern "C" fn af_cast(out: Out<af_array>, r#in: af_array, r#type: Enum<af_dtype>) -> af_err {
    answer("af_cast", out, || match matrix::input("in", r#in)? {
        Matrix::Dense(array) => elementwise::cast(&array, r#type.get("type")?).and_then(publish_lazy),
        Matrix::Sparse(sparse) => sparse.cast(r#type.get("type")?).map(Matrix::Sparse).map(matrix::publish),
    })
}

/// The magnitude. Here and in the other mathematical functions, integers give f32.
#[unsafe(no_mangle)]
pub extern "C" fn af_abs(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_abs", Unary::Op(UnaryOp::Abs), out, r#in)
}

/// The angle in the complex plane: pi for a negative real number.
#[unsafe(no_mangle)]
pub extern "C" fn af_arg(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_arg", Unary::Arg, out, r#in)
}

/// 1 where the sign bit is set, else 0.
#[unsafe(no_mangle)]
pub extern "C" fn af_sign(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_sign", Unary::Sign, out, r#in)
}

/// The nearest integer; halves go away from zero.
#[unsafe(no_mangle)]
pub extern "C" fn af_round(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_round", Unary::Op(UnaryOp::Round), out, r#in)
}

/// Rounds towards zero.
#[unsafe(no_mangle)]
pub extern "C" fn af_trunc(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_trunc", Unary::Op(UnaryOp::Trunc), out, r#in)
}

/// Rounds down.
#[unsafe(no_mangle)]
pub extern "C" fn af_floor(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_floor", Unary::Op(UnaryOp::Floor), out, r#in)
}

/// Rounds up.
#[unsafe(no_mangle)]
pub extern "C" fn af_ceil(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_ceil", Unary::Op(UnaryOp::Ceil), out, r#in)
}

/// The sine, of real or complex numbers.
#[unsafe(no_mangle)]
pub extern "C" fn af_sin(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_sin", Unary::Op(UnaryOp::Sin), out, r#in)
}

/// The cosine, of real or complex numbers.
#[unsafe(no_mangle)]
pub extern "C" fn af_cos(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_cos", Unary::Op(UnaryOp::Cos), out, r#in)
}

/// The tangent, of real or complex numbers.
#[unsafe(no_mangle)]
pub extern "C" fn af_tan(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_tan", Unary::Op(UnaryOp::Tan), out, r#in)
}

/// The inverse sine, of real or complex numbers.
#[unsafe(no_mangle)]
pub extern "C" fn af_asin(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_asin", Unary::Op(UnaryOp::Asin), out, r#in)
}

/// The inverse cosine, of real or complex numbers.
#[unsafe(no_mangle)]
pub extern "C" fn af_acos(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_acos", Unary::Op(UnaryOp::Acos), out, r#in)
}

/// The inverse tangent, of real or complex numbers.
#[unsafe(no_mangle)]
pub extern "C" fn af_atan(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_atan", Unary::Op(UnaryOp::Atan), out, r#in)
}

/// The hyperbolic sine, of real or complex numbers.
#[unsafe(no_mangle)]
pub extern "C" fn af_sinh(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_sinh", Unary::Op(UnaryOp::Sinh), out, r#in)
}

/// The hyperbolic cosine, of real or complex numbers.
#[unsafe(no_mangle)]
pub extern "C" fn af_cosh(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_cosh", Unary::Op(UnaryOp::Cosh), out, r#in)
}

/// The hyperbolic tangent, of real or complex numbers.
#[unsafe(no_mangle)]
pub extern "C" fn af_tanh(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_tanh", Unary::Op(UnaryOp::Tanh), out, r#in)
}

/// The inverse hyperbolic sine, of real or complex numbers.
#[unsafe(no_mangle)]
pub extern "C" fn af_asinh(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_asinh", Unary::Op(UnaryOp::Asinh), out, r#in)
}

/// The inverse hyperbolic cosine, of real or complex numbers.
#[unsafe(no_mangle)]
pub extern "C" fn af_acosh(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_acosh", Unary::Op(UnaryOp::Acosh), out, r#in)
}

/// The inverse hyperbolic tangent, of real or complex numbers.
#[unsafe(no_mangle)]
pub extern "C" fn af_atanh(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_atanh", Unary::Op(UnaryOp::Atanh), out, r#in)
}

/// Complex numbers with f32 or f64 `in` as their real part.
#[unsafe(no_mangle)]
pub extern "C" fn af_cplx(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_cplx", Unary::ToComplex, out, r#in)
}

/// The real part.
#[unsafe(no_mangle)]
pub extern "C" fn af_real(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_real", Unary::Real, out, r#in)
}

/// The imaginary part.
#[unsafe(no_mangle)]
pub extern "C" fn af_imag(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_imag", Unary::Imag, out, r#in)
}

/// The complex conjugate.
#[unsafe(no_mangle)]
pub extern "C" fn af_conjg(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_conjg", Unary::Conjugate, out, r#in)
}

/// 2 to the power `in`, in the type of `in`.
#[unsafe(no_mangle)]
pub extern "C" fn af_pow2(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_pow2", Unary::Pow2, out, r#in)
}

/// `1 / (1 + exp(-in))`.
#[unsafe(no_mangle)]
pub extern "C" fn af_sigmoid(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_sigmoid", Unary::Op(UnaryOp::Sigmoid), out, r#in)
}

/// The exponential, of real or complex numbers.
#[unsafe(no_mangle)]
pub extern "C" fn af_exp(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_exp", Unary::Op(UnaryOp::Exp), out, r#in)
}

/// `exp(in) - 1`, accurate near zero.
#[unsafe(no_mangle)]
pub extern "C" fn af_expm1(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_expm1", Unary::Op(UnaryOp::Expm1), out, r#in)
}

/// The error function.
#[unsafe(no_mangle)]
pub extern "C" fn af_erf(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_erf", Unary::Op(UnaryOp::Erf), out, r#in)
}

/// `1 - erf(in)`, accurate for large arguments.
#[unsafe(no_mangle)]
pub extern "C" fn af_erfc(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_erfc", Unary::Op(UnaryOp::Erfc), out, r#in)
}

/// The natural logarithm, of real or complex numbers.
#[unsafe(no_mangle)]
pub extern "C" fn af_log(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_log", Unary::Op(UnaryOp::Log), out, r#in)
}

/// `log(1 + in)`, accurate near zero.
#[unsafe(no_mangle)]
pub extern "C" fn af_log1p(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_log1p", Unary::Op(UnaryOp::Log1p), out, r#in)
}

/// The logarithm to base 10.
#[unsafe(no_mangle)]
pub extern "C" fn af_log10(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_log10", Unary::Op(UnaryOp::Log10), out, r#in)
}

/// The logarithm to base 2.
#[unsafe(no_mangle)]
pub extern "C" fn af_log2(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_log2", Unary::Op(UnaryOp::Log2), out, r#in)
}

/// The square root, of real or complex numbers.
#[unsafe(no_mangle)]
pub extern "C" fn af_sqrt(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_sqrt", Unary::Op(UnaryOp::Sqrt), out, r#in)
}

/// `1 / sqrt(in)`.
#[unsafe(no_mangle)]
pub extern "C" fn af_rsqrt(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_rsqrt", Unary::Op(UnaryOp::Rsqrt), out, r#in)
}

/// The cube root.
#[unsafe(no_mangle)]
pub extern "C" fn af_cbrt(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_cbrt", Unary::Op(UnaryOp::Cbrt), out, r#in)
}

/// `tgamma(in + 1)`.
#[unsafe(no_mangle)]
pub extern "C" fn af_factorial(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_factorial", Unary::Factorial, out, r#in)
}

/// The gamma function.
#[unsafe(no_mangle)]
pub extern "C" fn af_tgamma(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_tgamma", Unary::Op(UnaryOp::Tgamma), out, r#in)
}

/// The logarithm of the gamma function's magnitude.
#[unsafe(no_mangle)]
pub extern "C" fn af_lgamma(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_lgamma", Unary::Op(UnaryOp::Lgamma), out, r#in)
}

/// `in == 0`, as b8.
#[unsafe(no_mangle)]
pub extern "C" fn af_not(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_not", Unary::IsZero, out, r#in)
}

/// `~in`, of integers.
#[unsafe(no_mangle)]
pub extern "C" fn af_bitnot(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_bitnot", Unary::BitNot, out, r#in)
}

/// `in == 0`, as b8.
#[unsafe(no_mangle)]
pub extern "C" fn af_iszero(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_iszero", Unary::IsZero, out, r#in)
}

/// Whether a number, or either of its parts, is infinite, as b8.
#[unsafe(no_mangle)]
pub extern "C" fn af_isinf(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_isinf", Unary::IsInfinite, out, r#in)
}

/// Whether a number, or either of its parts, is NaN, as b8.
#[unsafe(no_mangle)]
pub extern "C" fn af_isnan(out: Out<af_array>, r#in: af_array) -> af_err {
    unary("af_isnan", Unary::IsNan, out, r#in)
}
