//! Factorizations of a matrix for each position in dimensions 2 and 3, where the `af_` function must refuse that.

use crate::af::defines::{af_array, af_err};
use crate::arg::{Flag, Out, array, held};
use crate::call::produce_all;
use crate::registry::solver;

/// `af_inverse` of each matrix of a stack. A singular one spoils only its own result.
#[unsafe(no_mangle)]
pub extern "C" fn afx_inverse(out: Out<af_array>, r#in: af_array) -> af_err {
    produce_all("afx_inverse", [("out", out)], || solver()?.inverse(&array("in", r#in)?))
}

/// `af_lu` of each matrix of a stack.
#[unsafe(no_mangle)]
pub extern "C" fn afx_lu(lower: Out<af_array>, upper: Out<af_array>, pivot: Out<af_array>, r#in: af_array) -> af_err {
    produce_all("afx_lu", [("lower", lower), ("upper", upper), ("pivot", pivot)], || solver()?.lu(&array("in", r#in)?))
}

/// `af_lu_inplace` of each matrix of a stack.
#[unsafe(no_mangle)]
pub extern "C" fn afx_lu_inplace(pivot: Out<af_array>, r#in: af_array, is_lapack_piv: Flag) -> af_err {
    produce_all("afx_lu_inplace", [("pivot", pivot)], || solver()?.lu_in_place(&held("in", r#in)?, is_lapack_piv.get()))
}

/// `af_qr` of each matrix of a stack.
#[unsafe(no_mangle)]
pub extern "C" fn afx_qr(q: Out<af_array>, r: Out<af_array>, tau: Out<af_array>, r#in: af_array) -> af_err {
    produce_all("afx_qr", [("q", q), ("r", r), ("tau", tau)], || solver()?.qr(&array("in", r#in)?))
}

/// `af_svd` of each matrix of a stack.
#[unsafe(no_mangle)]
pub extern "C" fn afx_svd(u: Out<af_array>, s: Out<af_array>, vt: Out<af_array>, r#in: af_array) -> af_err {
    produce_all("afx_svd", [("u", u), ("s", s), ("vt", vt)], || solver()?.svd(&array("in", r#in)?, true))
}
