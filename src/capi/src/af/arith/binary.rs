//! Functions of two or three arrays.

use ferrofire_core::BinaryOp;
use ferrofire_ops::elementwise::{self, Binary};
use ferrofire_ops::sparse;

use super::lazily;
use crate::af::defines::{af_array, af_err};
use crate::arg::{Flag, Out, array};
use crate::call::answer;
use crate::handle::SPARSE;
use crate::matrix;

fn binary(name: &str, function: Binary, out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    lazily(name, out, || elementwise::binary(function, &array("lhs", lhs)?, &array("rhs", rhs)?, batch.get()))
}

fn arithmetic(name: &str, op: BinaryOp, out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    if !SPARSE.is_kind_of(lhs) && !SPARSE.is_kind_of(rhs) {
        return binary(name, Binary::Op(op), out, lhs, rhs, batch);
    }
    answer(name, out, || {
        sparse::arithmetic(op, &matrix::input("lhs", lhs)?, &matrix::input("rhs", rhs)?).map(matrix::publish)
    })
}

/// `lhs + rhs`.
///
/// In every function of two arrays the operands are converted to the wider type, and a dimension of 1 stretches to the
/// other operand's. Arithmetic on integers wraps.
///
/// Two matrices in CSR can be added and subtracted. So can a sparse and a dense one, which gives a dense one; their
/// product, and the quotient of sparse by dense, are sparse.
#[unsafe(no_mangle)]
pub extern "C" fn af_add(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    arithmetic("af_add", BinaryOp::Add, out, lhs, rhs, batch)
}

/// `lhs - rhs`.
#[unsafe(no_mangle)]
pub extern "C" fn af_sub(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    arithmetic("af_sub", BinaryOp::Sub, out, lhs, rhs, batch)
}

/// `lhs * rhs`.
#[unsafe(no_mangle)]
pub extern "C" fn af_mul(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    arithmetic("af_mul", BinaryOp::Mul, out, lhs, rhs, batch)
}

/// `lhs / rhs`. An integer divided by zero is zero.
#[unsafe(no_mangle)]
pub extern "C" fn af_div(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    arithmetic("af_div", BinaryOp::Div, out, lhs, rhs, batch)
}

/// `lhs < rhs`, as b8. Complex numbers are ordered by magnitude, here and below.
#[unsafe(no_mangle)]
pub extern "C" fn af_lt(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    binary("af_lt", Binary::Op(BinaryOp::Lt), out, lhs, rhs, batch)
}

/// `lhs > rhs`, as b8.
#[unsafe(no_mangle)]
pub extern "C" fn af_gt(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    binary("af_gt", Binary::Gt, out, lhs, rhs, batch)
}

/// `lhs <= rhs`, as b8.
#[unsafe(no_mangle)]
pub extern "C" fn af_le(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    binary("af_le", Binary::Op(BinaryOp::Le), out, lhs, rhs, batch)
}

/// `lhs >= rhs`, as b8.
#[unsafe(no_mangle)]
pub extern "C" fn af_ge(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    binary("af_ge", Binary::Ge, out, lhs, rhs, batch)
}

/// `lhs == rhs`, as b8.
#[unsafe(no_mangle)]
pub extern "C" fn af_eq(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    binary("af_eq", Binary::Op(BinaryOp::Eq), out, lhs, rhs, batch)
}

/// `lhs != rhs`, as b8.
#[unsafe(no_mangle)]
pub extern "C" fn af_neq(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    binary("af_neq", Binary::Op(BinaryOp::Ne), out, lhs, rhs, batch)
}

/// Whether neither is zero, as b8.
#[unsafe(no_mangle)]
pub extern "C" fn af_and(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    binary("af_and", Binary::LogicalAnd, out, lhs, rhs, batch)
}

/// Whether either is not zero, as b8.
#[unsafe(no_mangle)]
pub extern "C" fn af_or(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    binary("af_or", Binary::LogicalOr, out, lhs, rhs, batch)
}

/// `lhs & rhs`, of integers.
#[unsafe(no_mangle)]
pub extern "C" fn af_bitand(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    binary("af_bitand", Binary::Op(BinaryOp::And), out, lhs, rhs, batch)
}

/// `lhs | rhs`, of integers.
#[unsafe(no_mangle)]
pub extern "C" fn af_bitor(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    binary("af_bitor", Binary::Op(BinaryOp::Or), out, lhs, rhs, batch)
}

/// `lhs ^ rhs`, of integers.
#[unsafe(no_mangle)]
pub extern "C" fn af_bitxor(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    binary("af_bitxor", Binary::Op(BinaryOp::Xor), out, lhs, rhs, batch)
}

/// `lhs << rhs`, of integers. A count outside the type's width shifts every bit out. Unlike the other functions of two
/// arrays, the shifts stretch a dimension of 1 only with `batch`.
#[unsafe(no_mangle)]
pub extern "C" fn af_bitshiftl(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    binary("af_bitshiftl", Binary::Op(BinaryOp::Shl), out, lhs, rhs, batch)
}

/// `lhs >> rhs`, of integers. Signed types keep their sign.
#[unsafe(no_mangle)]
pub extern "C" fn af_bitshiftr(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    binary("af_bitshiftr", Binary::Op(BinaryOp::Shr), out, lhs, rhs, batch)
}

/// The smaller of each pair.
#[unsafe(no_mangle)]
pub extern "C" fn af_minof(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    binary("af_minof", Binary::Op(BinaryOp::Min), out, lhs, rhs, batch)
}

/// The larger of each pair.
#[unsafe(no_mangle)]
pub extern "C" fn af_maxof(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    binary("af_maxof", Binary::Op(BinaryOp::Max), out, lhs, rhs, batch)
}

/// IEEE 754's remainder of floats, whose quotient is rounded to nearest; `%` of integers.
#[unsafe(no_mangle)]
pub extern "C" fn af_rem(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    binary("af_rem", Binary::Op(BinaryOp::Remainder), out, lhs, rhs, batch)
}

/// `fmod` of floats, and `%` of integers. An integer modulo zero is zero.
#[unsafe(no_mangle)]
pub extern "C" fn af_mod(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    binary("af_mod", Binary::Op(BinaryOp::Mod), out, lhs, rhs, batch)
}

/// `sqrt(lhs^2 + rhs^2)`, without overflow.
#[unsafe(no_mangle)]
pub extern "C" fn af_hypot(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    binary("af_hypot", Binary::Op(BinaryOp::Hypot), out, lhs, rhs, batch)
}

/// The angle of the point (`rhs`, `lhs`), from -pi to pi.
#[unsafe(no_mangle)]
pub extern "C" fn af_atan2(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    binary("af_atan2", Binary::Op(BinaryOp::Atan2), out, lhs, rhs, batch)
}

/// The `lhs`-th root of `rhs`. Of integers, it loses its fraction.
#[unsafe(no_mangle)]
pub extern "C" fn af_root(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    binary("af_root", Binary::Root, out, lhs, rhs, batch)
}

/// `lhs` to the power `rhs`; exact for integers.
#[unsafe(no_mangle)]
pub extern "C" fn af_pow(out: Out<af_array>, lhs: af_array, rhs: af_array, batch: Flag) -> af_err {
    binary("af_pow", Binary::Op(BinaryOp::Pow), out, lhs, rhs, batch)
}

/// Complex numbers from their parts: c64 if either is f64, else c32.
#[unsafe(no_mangle)]
pub extern "C" fn af_cplx2(out: Out<af_array>, real: af_array, imag: af_array, batch: Flag) -> af_err {
    binary("af_cplx2", Binary::Op(BinaryOp::Complex), out, real, imag, batch)
}

/// `in`, kept between `lo` and `hi`.
#[unsafe(no_mangle)]
pub extern "C" fn af_clamp(out: Out<af_array>, r#in: af_array, lo: af_array, hi: af_array, batch: Flag) -> af_err {
    lazily("af_clamp", out, || {
        elementwise::clamp(&array("in", r#in)?, &array("lo", lo)?, &array("hi", hi)?, batch.get())
    })
}
