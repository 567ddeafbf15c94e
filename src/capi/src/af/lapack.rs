//! Factorizations, and systems of equations. `ext/stacks.rs` has more forms for stacks of matrices.

use std::ffi::{c_int, c_uint};

use ferrofire_core::device::Triangular;
use ferrofire_core::{Array, Error, ErrorKind, Result, ensure};
use ferrofire_ops::linalg::{self, Norm};

use super::algorithm::reduce::number;
use super::defines::af_mat_prop::{self, *};
use super::defines::{af_array, af_err, af_norm_type};
use crate::arg::{Enum, Flag, Out, array, held, meanings};
use crate::call::{answer, produce, produce_all};
use crate::registry::solver;

meanings! {
    af_norm_type as fn(f64, f64) -> Norm, else NotSupported;
    AF_NORM_VECTOR_1 => |_, _| Norm::Vector(1.0),
    AF_NORM_VECTOR_INF => |_, _| Norm::Vector(f64::INFINITY),
    AF_NORM_VECTOR_2 => |_, _| Norm::Vector(2.0),
    AF_NORM_VECTOR_P => |p, _| Norm::Vector(p),
    AF_NORM_MATRIX_1 => |_, _| Norm::Columns(1.0, f64::INFINITY),
    AF_NORM_MATRIX_INF => |_, _| Norm::Rows,
    AF_NORM_MATRIX_2 => |_, _| Norm::Spectral,
    AF_NORM_MATRIX_L_PQ => Norm::Columns,
}

fn no_options(options: Enum<af_mat_prop>) -> Result<()> {
    ensure!(options.0 == 0, NotSupported, "options is {}, but must be AF_MAT_NONE", options.0);
    Ok(())
}

/// Clients' tests rely on these refusals, each with its own code.
fn one_matrix(input: Array, refusal: ErrorKind, instead: &str) -> Result<Array> {
    let shape = input.shape();
    if shape.rank() > 2 {
        return Err(Error::new(refusal, format!("in is {shape}, but must be one matrix: {instead} takes a stack")));
    }
    Ok(input)
}

fn triangular(options: Enum<af_mat_prop>) -> Result<Option<Triangular>> {
    let has = |bit: af_mat_prop| options.0 & bit as c_int != 0;
    let is_triangle = (has(AF_MAT_UPPER) || has(AF_MAT_LOWER)) && !has(AF_MAT_TRANS) && !has(AF_MAT_CTRANS);
    ensure!(
        is_triangle || options.0 == 0,
        NotSupported,
        "options is {}, but must be AF_MAT_NONE or name a triangle",
        options.0
    );
    Ok(is_triangle.then_some(Triangular { upper: has(AF_MAT_UPPER), unit: has(AF_MAT_DIAG_UNIT), adjoint: false }))
}

/// The singular value decomposition `in = u * diag(s) * vt`, with square `u` and `vt`. A matrix that is not finite
/// gives NaN. The signs of the vectors need not be LAPACK's.
#[unsafe(no_mangle)]
pub extern "C" fn af_svd(u: Out<af_array>, s: Out<af_array>, vt: Out<af_array>, r#in: af_array) -> af_err {
    produce_all("af_svd", [("u", u), ("s", s), ("vt", vt)], || {
        solver()?.svd(&one_matrix(array("in", r#in)?, ErrorKind::Argument, "afx_svd")?, true)
    })
}

/// `af_svd` of a matrix that is not wider than it is tall, whose values the caller no longer needs.
#[unsafe(no_mangle)]
pub extern "C" fn af_svd_inplace(u: Out<af_array>, s: Out<af_array>, vt: Out<af_array>, r#in: af_array) -> af_err {
    produce_all("af_svd_inplace", [("u", u), ("s", s), ("vt", vt)], || {
        solver()?.svd(&one_matrix(array("in", r#in)?, ErrorKind::Argument, "afx_svd")?, false)
    })
}

/// Triangles whose product is the rows of `in` that `pivot` numbers. `lower` has ones on its diagonal.
#[unsafe(no_mangle)]
pub extern "C" fn af_lu(lower: Out<af_array>, upper: Out<af_array>, pivot: Out<af_array>, r#in: af_array) -> af_err {
    produce_all("af_lu", [("lower", lower), ("upper", upper), ("pivot", pivot)], || {
        solver()?.lu(&one_matrix(array("in", r#in)?, ErrorKind::Batch, "afx_lu")?)
    })
}

/// `af_lu` with both triangles in the input's memory. With `is_lapack_piv`, `pivot` holds the swaps that `af_solve_lu`
/// takes.
#[unsafe(no_mangle)]
pub extern "C" fn af_lu_inplace(pivot: Out<af_array>, r#in: af_array, is_lapack_piv: Flag) -> af_err {
    produce_all("af_lu_inplace", [("pivot", pivot)], || {
        solver()?.lu_in_place(&one_matrix(held("in", r#in)?, ErrorKind::Batch, "afx_lu_inplace")?, is_lapack_piv.get())
    })
}

/// A square unitary `q` and an upper triangle `r` whose product is the input, and the scales of the reflectors.
#[unsafe(no_mangle)]
pub extern "C" fn af_qr(q: Out<af_array>, r: Out<af_array>, tau: Out<af_array>, r#in: af_array) -> af_err {
    produce_all("af_qr", [("q", q), ("r", r), ("tau", tau)], || {
        solver()?.qr(&one_matrix(array("in", r#in)?, ErrorKind::Batch, "afx_qr")?)
    })
}

/// `af_qr` of each matrix, in LAPACK's packed form, in the input's memory.
#[unsafe(no_mangle)]
pub extern "C" fn af_qr_inplace(tau: Out<af_array>, r#in: af_array) -> af_err {
    produce_all("af_qr_inplace", [("tau", tau)], || solver()?.qr_in_place(&held("in", r#in)?))
}

/// The triangle whose product with its adjoint is the input. `info` is 0, or the order of the first minor that is not
/// positive. Of a stack it is the largest such order, and each matrix that failed is NaN.
#[unsafe(no_mangle)]
pub extern "C" fn af_cholesky(out: Out<af_array>, info: Out<c_int>, r#in: af_array, is_upper: Flag) -> af_err {
    produce("af_cholesky", out, || {
        info.require("info")?;
        let (factor, failure) = solver()?.cholesky(&array("in", r#in)?, is_upper.get())?;
        info.set(failure);
        Ok(factor)
    })
}

/// `af_cholesky` into that triangle of the input's memory.
#[unsafe(no_mangle)]
pub extern "C" fn af_cholesky_inplace(info: Out<c_int>, r#in: af_array, is_upper: Flag) -> af_err {
    answer("af_cholesky_inplace", info, || solver()?.cholesky_in_place(&held("in", r#in)?, is_upper.get()))
}

/// Solves `a * x = b` for each matrix of a batch: by least squares if `a` is tall, and for the shortest `x` if it is
/// wide or its columns depend on each other.
///
/// `options` may name a triangle, and a unit diagonal.
#[unsafe(no_mangle)]
pub extern "C" fn af_solve(x: Out<af_array>, a: af_array, b: af_array, options: Enum<af_mat_prop>) -> af_err {
    produce_all("af_solve", [("x", x)], || solver()?.solve(&array("a", a)?, &array("b", b)?, || triangular(options)))
}

/// `af_solve` with the factors and swaps from `af_lu_inplace` or `afx_lu_inplace`.
#[unsafe(no_mangle)]
pub extern "C" fn af_solve_lu(
    x: Out<af_array>,
    a: af_array,
    piv: af_array,
    b: af_array,
    options: Enum<af_mat_prop>,
) -> af_err {
    produce_all("af_solve_lu", [("x", x)], || {
        no_options(options).and(solver())?.solve_lu(&array("a", a)?, &array("piv", piv)?, &array("b", b)?)
    })
}

/// The inverse of a square matrix. A singular one gives infinities or NaN.
#[unsafe(no_mangle)]
pub extern "C" fn af_inverse(out: Out<af_array>, r#in: af_array, options: Enum<af_mat_prop>) -> af_err {
    produce_all("af_inverse", [("out", out)], || {
        let input = one_matrix(array("in", r#in)?, ErrorKind::Batch, "afx_inverse")?;
        no_options(options).and(solver())?.inverse(&input)
    })
}

/// The pseudo-inverse of each matrix. Singular values below `tol` times the longer side times the largest count as
/// zero.
#[unsafe(no_mangle)]
pub extern "C" fn af_pinverse(out: Out<af_array>, r#in: af_array, tol: f64, options: Enum<af_mat_prop>) -> af_err {
    produce_all("af_pinverse", [("out", out)], || no_options(options).and(solver())?.pinverse(&array("in", r#in)?, tol))
}

/// How many singular values exceed `tol`, and are more than rounding.
#[unsafe(no_mangle)]
pub extern "C" fn af_rank(rank: Out<c_uint>, r#in: af_array, tol: f64) -> af_err {
    answer("af_rank", rank, || solver()?.rank(&array("in", r#in)?, tol))
}

/// The determinant.
#[unsafe(no_mangle)]
pub extern "C" fn af_det(det_real: Out<f64>, det_imag: Out<f64>, r#in: af_array) -> af_err {
    number("af_det", det_real, det_imag, || solver()?.determinant(&array("in", r#in)?))
}

/// A norm of a vector or a matrix. `p` and `q` are the exponents of those that have any. The spectral norm is refused.
/// It neither overflows nor vanishes before its value does.
#[unsafe(no_mangle)]
pub extern "C" fn af_norm(out: Out<f64>, r#in: af_array, r#type: Enum<af_norm_type>, p: f64, q: f64) -> af_err {
    answer("af_norm", out, || linalg::norm(&array("in", r#in)?, r#type.get("type")?(p, q)))
}

/// True.
#[unsafe(no_mangle)]
pub extern "C" fn af_is_lapack_available(out: Out<bool>) -> af_err {
    answer("af_is_lapack_available", out, || Ok(true))
}
