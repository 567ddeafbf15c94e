//! The four operations, where an operand is sparse.

use ferrofire_core::BinaryOp::{self, Add, Div, Mul, Sub};
use ferrofire_core::DType::{S32, S64};
use ferrofire_core::device::{ReduceOp, Scan};
use ferrofire_core::{Array, Result, ensure, error};

use super::convert::{compress, locate, pick};
use super::{Format, Matrix, Sparse, check_size};
use crate::data::{coordinate, join};
use crate::expr::{Expr, Formula, promote};
use crate::reduce::changes;
use crate::sort::sort_by_key;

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
    let coordinates = sparse.coordinates()?;
    let met = dense.gather(|layout| locate(layout, &coordinates[0], &coordinates[1]).done());
    let values = apply(sparse.values.expr(), met.into()).done()?;
    if matches!(op, Mul | Div) {
        return sparse.with_values(Ok(values)).map(Matrix::Sparse);
    }
    let result = apply(Array::zeros(dense.device(), values.dtype(), shape).expr(), dense.expr()).done()?.copy()?;
    sparse.scatter(&result, &coordinates, &values).map(|()| Matrix::Dense(result))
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
    let places = |sparse: &Sparse| {
        let [rows, columns] = sparse.coordinates()?;
        sparse.is_inside(&rows, &columns).select(&(rows.expr().cast(S64) * shape[1] + &columns), shape.len()).done()
    };
    let (places, values) = (join(0, &[places(lhs)?, places(rhs)?])?, join(0, &[left.done()?, right.done()?])?);
    let [places, values] = sort_by_key(&places, &values, 0, false)?;
    let heads = changes(&places, 0, -1).done()?;
    let sums = values.scan(Scan { op: ReduceOp::Sum, dim: 0, inclusive: true }, Some(&heads))?;
    let is_last = coordinate(places.device(), places.shape(), 0).eq(places.len() - 1);
    let tails = (changes(&places, 0, 1) | is_last).done()?.compact()?;
    check_size(0, 0, tails.len() as i64)?;
    let places = Expr::from(pick(&places, &tails));
    let starts = compress(&(&places / shape[1]).cast(S32).done()?, shape[0]);
    Sparse::assemble(shape, Format::Csr, [pick(&sums, &tails), starts, (places % shape[1]).cast(S32).done()])
}
