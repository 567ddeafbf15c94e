//! The four operations where an operand is sparse, and the product of two sparse matrices.

use ferrofire_core::BinaryOp::{self, Add, Div, Mul, Sub};
use ferrofire_core::DType::{S32, S64};
use ferrofire_core::device::Scan;
use ferrofire_core::{Array, Layout, ReduceOp, Result, Shape, ensure, error};

use super::convert::{compress, is_inside, locate, pick, places_in, summed, tally};
use super::{Format, Matrix, Sparse, check_size};
use crate::check;
use crate::data::{coordinate, join, part};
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
    from_entries(shape, &join(0, &[lhs.places()?, rhs.places()?])?, &join(0, &[lhs.values, rhs.values])?)
}

/// The matrix product: every product of an entry with those of the row that its column names, sorted and summed.
pub fn multiply(lhs: &Sparse, rhs: &Sparse) -> Result<Sparse> {
    check::same_type(("lhs", &lhs.values), ("rhs", &rhs.values))?;
    let ([height, terms, ..], [rows, width, ..]) = (*lhs.shape, *rhs.shape);
    ensure!(terms == rows, Size, "lhs has {terms} columns and rhs has {rows} rows, but they must match");
    let (device, shape) = (lhs.values.device(), Shape::new(&[height, width])?);
    let nothing = || {
        let parts = [(lhs.values.dtype(), 0), (S32, height + 1), (S32, 0)];
        Sparse::assemble(
            shape,
            Format::Csr,
            parts.map(|(dtype, len)| Ok(Array::zeros(device, dtype, Shape::new(&[len])?))),
        )
    };
    if lhs.values.is_empty() || rhs.values.is_empty() || shape.is_empty() {
        return nothing();
    }
    let ([rows, columns], rhs) = (lhs.coordinates()?, rhs.convert(Format::Csr)?);
    let start_of = |row: Expr| row.then(|row| pick(&rhs.rows, row)).cast(S64).clamp(0, rhs.values.len());
    let (start, end) = (start_of(columns.expr()), start_of(columns.expr() + 1));
    let counts = is_inside(lhs.shape, &rows, &columns).select(&(&end - start).max(0), 0).done()?;
    let ends = counts.scan(Scan { op: ReduceOp::Sum, dim: 0, inclusive: true }, None)?;
    let total = part(&ends, 0, ends.len() - 1..ends.len())?.first()?.get::<i64>();
    ensure!(total < i32::MAX.into(), Size, "lhs and rhs make {total} products, but the most is 2^31 - 2");
    if total == 0 {
        return nothing();
    }
    let own = tally(&ends.convert(S32)?, total as usize, true)?;
    let other = (coordinate(device, own.shape(), 0).cast(S64) + &pick(&(end - &ends).done()?, &own)?).done()?;
    let places = places_in(shape, &pick(&rows, &own)?, &pick(&rhs.columns, &other)?)?;
    from_entries(shape, &places, &(pick(&lhs.values, &own)?.expr() * &pick(&rhs.values, &other)?).done()?)
}

/// In compressed rows, from values and their [`Sparse::places`], which may repeat.
fn from_entries(shape: Shape, places: &Array, values: &Array) -> Result<Sparse> {
    let [places, sums, is_last] = summed(shape, places, values)?;
    let tails = is_last.compact()?;
    check_size(0, 0, tails.len() as i64)?;
    let places = Expr::from(pick(&places, &tails));
    let starts = compress(&(&places / shape[1]).cast(S32).done()?, shape[0]);
    Sparse::assemble(shape, Format::Csr, [pick(&sums, &tails), starts, (places % shape[1]).cast(S32).done()])
}
