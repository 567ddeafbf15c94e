//! The four operations, where an operand is sparse.

use ferrofire_core::BinaryOp::{self, Add, Div, Mul, Sub};
use ferrofire_core::DType::S32;
use ferrofire_core::{Array, Layout, Result, Shape, ensure, error};

use super::convert::{compress, locate, pick, summed};
use super::{Format, Matrix, Sparse, check_size};
use crate::data::join;
use crate::expr::{Expr, Formula, promote};

/// A sum with a dense matrix is dense. Every other result is sparse.
pub fn arithmetic(op: BinaryOp, lhs: &Matrix, rhs: &Matrix) -> Result<Matrix> {
    match (op, lhs, rhs) {
        (Add | Sub, Matrix::Sparse(lhs), Matrix::Sparse(rhs)) => merge(lhs, rhs, op == Sub).map(Matrix::Sparse),
        (Add | Sub | Mul | Div, Matrix::Sparse(sparse), Matrix::Dense(dense)) => {
            mix(sparse, dense, op, |sparse, dense| sparse.binary(op, dense))
        }
        (Add | Sub | Mul, Matrix::Dense(dense), Matrix::Sparse(sparse)) => {
            mix(sparse, dense, op, |sparse, dense| dense.binary(op, sparse))
        }
        _ => Err(error!(NotSupported, "rhs is sparse, which {op:?} does not support with such an lhs")),
    }
}

fn mix(sparse: &Sparse, dense: &Array, op: BinaryOp, apply: impl Fn(Expr, Expr) -> Expr) -> Result<Matrix> {
    let (shape, other) = (sparse.shape, dense.shape());
    ensure!(shape == other, Size, "the sparse operand is {shape} and the dense one is {other}, but they must match");
    if matches!(op, Add | Sub) {
        return apply(sparse.to_dense()?.expr(), dense.expr()).done().map(Matrix::Dense);
    }
    let [rows, columns] = sparse.coordinates()?;
    let met = dense.gather(|layout| locate(layout, &rows, &columns).done());
    sparse.with_values(apply(sparse.values.expr(), met.into()).done()).map(Matrix::Sparse)
}

/// Sorts the entries of both by their places, and sums those that meet.
fn merge(lhs: &Sparse, rhs: &Sparse, subtracts: bool) -> Result<Sparse> {
    let (shape, formats) = (lhs.shape, [lhs.format, rhs.format]);
    ensure!(formats == [Format::Csr; 2], Argument, "the operands' formats are {formats:?}, but both must be Csr");
    ensure!(shape == rhs.shape, Argument, "lhs is {shape} and rhs is {}, but they must match", rhs.shape);
    let dtype = promote(lhs.values.dtype(), rhs.values.dtype());
    let (left, right) = (lhs.values.expr().cast(dtype), rhs.values.expr().cast(dtype));
    let right = if subtracts { -right } else { right };
    if lhs.values.is_empty() || rhs.values.is_empty() {
        return if rhs.values.is_empty() { lhs.with_values(left.done()) } else { rhs.with_values(right.done()) };
    }
    let (lhs, rhs) = (lhs.with_values(left.done())?, rhs.with_values(right.done())?);
    if let Some(shortcuts) = lhs.values.device().shortcuts()
        && let Some(([values, starts, columns], stored)) = lhs.lend(|a| rhs.lend(|b| shortcuts.sparse_sum([a, b])))?
    {
        let column = |buffer, dtype, len| Array::from_buffer(buffer, dtype, Layout::packed(Shape::new(&[len])?));
        let parts = [column(values, dtype, stored), column(starts, S32, shape[0] + 1), column(columns, S32, stored)];
        return Sparse::assemble(shape, Format::Csr, parts);
    }
    let (places, values) = (join(0, &[lhs.places()?, rhs.places()?])?, join(0, &[lhs.values, rhs.values])?);
    let [places, sums, is_last] = summed(&places, &values)?;
    let tails = is_last.compact()?;
    check_size(0, 0, tails.len() as i64)?;
    let places = Expr::from(pick(&places, &tails));
    let starts = compress(&(&places / shape[1]).cast(S32).done()?, shape[0]);
    Sparse::assemble(shape, Format::Csr, [pick(&sums, &tails), starts, (places % shape[1]).cast(S32).done()])
}
