//! Products of matrices and vectors.

use std::ffi::c_void;

use ferrofire_core::device::Transform;
use ferrofire_core::{Array, Result, Scalar, error};
use ferrofire_ops::linalg;
use ferrofire_ops::sparse::Matrix;

use crate::af::defines::af_mat_prop::{self, *};
use crate::af::defines::{af_array, af_err};
use crate::arg::{self, Enum, Out, array};
use crate::call::{entry, produce, produce_into};
use crate::matrix;

fn transform(name: &str, option: Enum<af_mat_prop>) -> Result<Transform> {
    let known =
        [(AF_MAT_NONE, Transform::Plain), (AF_MAT_TRANS, Transform::Transposed), (AF_MAT_CTRANS, Transform::Adjoint)];
    let found = known.into_iter().find(|&(member, _)| member as i32 == option.0).map(|(_, transform)| transform);
    found.ok_or_else(|| {
        error!(NotSupported, "{name} is {}, but must be AF_MAT_NONE, AF_MAT_TRANS or AF_MAT_CTRANS", option.0)
    })
}

fn dot<T>(
    of: fn(&Array, &Array, [bool; 2]) -> Result<T>,
    [lhs, rhs]: [af_array; 2],
    [left, right]: [Enum<af_mat_prop>; 2],
) -> Result<T> {
    let conjugates = |name: &str, option: i32| match option {
        _ if option == AF_MAT_NONE as i32 || option == AF_MAT_CONJ as i32 => Ok(option != 0),
        _ => Err(error!(NotSupported, "{name} is {option}, but must be AF_MAT_NONE or AF_MAT_CONJ")),
    };
    of(&array("lhs", lhs)?, &array("rhs", rhs)?, [conjugates("optLhs", left.0)?, conjugates("optRhs", right.0)?])
}

/// The product of each pair of matrices, transposed as the options say. Batch dimensions of 1 stretch. s8 gives f32.
///
/// `lhs` may be sparse.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_matmul(
    out: Out<af_array>,
    lhs: af_array,
    rhs: af_array,
    optLhs: Enum<af_mat_prop>,
    optRhs: Enum<af_mat_prop>,
) -> af_err {
    produce("af_matmul", out, || {
        let transforms = [transform("optLhs", optLhs)?, transform("optRhs", optRhs)?];
        match matrix::input("lhs", lhs)? {
            Matrix::Dense(lhs) => linalg::matmul(&lhs, &array("rhs", rhs)?, transforms),
            Matrix::Sparse(lhs) => lhs.matmul(&array("rhs", rhs)?, transforms),
        }
    })
}

/// `alpha * A * B + beta * C`, where `alpha` and `beta` point to numbers of the result's type.
///
/// If `*C` is NULL, it receives a new array. Otherwise that array is written in place, through a view too. It must then
/// have the result's shape and type.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_gemm(
    C: Out<af_array>,
    opA: Enum<af_mat_prop>,
    opB: Enum<af_mat_prop>,
    alpha: *const c_void,
    A: af_array,
    B: af_array,
    beta: *const c_void,
) -> af_err {
    produce_into("af_gemm", C, |target| {
        let transforms = [transform("opA", opA)?, transform("opB", opB)?];
        linalg::gemm(target, &array("A", A)?, &array("B", B)?, transforms, |dtype| {
            // SAFETY: the caller passes a number of that type.
            let read = |name, number: *const c_void| unsafe { arg::slice(name, number.cast(), dtype.size()) };
            Ok([read("alpha", alpha)?, read("beta", beta)?].map(|bytes| Scalar::from_bytes(dtype, bytes)))
        })
    })
}

/// The sum of the products of two columns, each conjugated if its option is `AF_MAT_CONJ`.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_dot(
    out: Out<af_array>,
    lhs: af_array,
    rhs: af_array,
    optLhs: Enum<af_mat_prop>,
    optRhs: Enum<af_mat_prop>,
) -> af_err {
    produce("af_dot", out, || dot(linalg::dot, [lhs, rhs], [optLhs, optRhs]))
}

/// `af_dot`, on the host. `imag` may be NULL.
#[allow(non_snake_case)]
#[unsafe(no_mangle)]
pub extern "C" fn af_dot_all(
    real: Out<f64>,
    imag: Out<f64>,
    lhs: af_array,
    rhs: af_array,
    optLhs: Enum<af_mat_prop>,
    optRhs: Enum<af_mat_prop>,
) -> af_err {
    entry("af_dot_all", || {
        let (real, sum) = (real.require("real")?, dot(linalg::dot_number, [lhs, rhs], [optLhs, optRhs])?);
        [real, imag].into_iter().zip(sum.parts()).for_each(|(out, part)| out.set(part));
        Ok(())
    })
}
