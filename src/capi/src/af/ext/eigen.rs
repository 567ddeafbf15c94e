//! Eigenvalues and eigenvectors.

use ferrofire_core::{Array, Result};
use ferrofire_ops::linalg::Solver;

use crate::af::defines::{af_array, af_err};
use crate::arg::{Out, array};
use crate::call::produce_all;
use crate::registry::solver;

type Method = fn(&Solver, &Array, bool) -> Result<[Array; 2]>;

fn eigen(name: &str, values: Out<af_array>, vectors: Out<af_array>, input: af_array, method: Method) -> af_err {
    let solve = || method(&solver()?, &array("in", input)?, !vectors.is_null());
    if vectors.is_null() {
        return produce_all(name, [("values", values)], || solve().map(|[values, _]| [values]));
    }
    produce_all(name, [("values", values), ("vectors", vectors)], solve)
}

/// The real eigenvalues of each Hermitian or symmetric matrix, ascending, and orthonormal eigenvectors as columns.
///
/// Only the lower triangle is read, and it must be finite. `vectors` may be NULL, which saves time.
#[unsafe(no_mangle)]
pub extern "C" fn afx_eigh(values: Out<af_array>, vectors: Out<af_array>, r#in: af_array) -> af_err {
    eigen("afx_eigh", values, vectors, r#in, Solver::eigh)
}

/// The eigenvalues of each finite square matrix, in no order, and right eigenvectors of length one as columns.
///
/// Both are complex, even for a real matrix. `vectors` may be NULL, which saves time.
#[unsafe(no_mangle)]
pub extern "C" fn afx_eig(values: Out<af_array>, vectors: Out<af_array>, r#in: af_array) -> af_err {
    eigen("afx_eig", values, vectors, r#in, Solver::eig)
}
