//! Between the formats, and to and from dense matrices.

use ferrofire_core::DType::{S32, S64, U32};
use ferrofire_core::device::Scan;
use ferrofire_core::{Array, Layout, ReduceOp, Result, Shape, ensure};

use super::{Format, Sparse, check_size, check_type};
use crate::data::{part, transpose};
use crate::expr::{Expr, Formula};
use crate::index::nonzero;
use crate::reduce::{changes, ends_of_runs};
use crate::sort::{by_low_bits, sort_index};

/// The elements of a column that `numbers` name.
pub(super) fn pick(column: &Array, numbers: &Array) -> Result<Array> {
    column.gather(|layout| (numbers.expr().cast(S64) * layout.strides[0] + layout.offset).done())
}

pub(super) fn is_inside(shape: Shape, rows: &Array, columns: &Array) -> Expr {
    rows.expr().cast(U32).lt(shape[0]) & columns.expr().cast(U32).lt(shape[1])
}

/// Each entry's number in row-major order, as `S64`. One outside the matrix has the number after the last.
pub(super) fn places_in(shape: Shape, rows: &Array, columns: &Array) -> Result<Array> {
    is_inside(shape, rows, columns).select(&(rows.expr().cast(S64) * shape[1] + columns), shape.len()).done()
}

/// The running count of the numbers that are each of 0, 1, 2, ...
pub(super) fn tally(numbers: &Array, len: usize, inclusive: bool) -> Result<Array> {
    if numbers.is_empty() || len == 0 {
        return Ok(Array::zeros(numbers.device(), S32, Shape::new(&[len])?));
    }
    numbers.histogram(1, len)?.convert(S32)?.scan(Scan { op: ReduceOp::Sum, dim: 0, inclusive }, None)
}

/// Where each of `count` lines starts, and the last one ends, among entries that are sorted by line.
pub(super) fn compress(lines: &Array, count: usize) -> Result<Array> {
    tally(lines, count + 1, false)
}

/// The order that sorts entries by their lines, and keeps that of each line. Negative lines come last.
pub(super) fn order(lines: &Array) -> Result<Array> {
    if lines.is_empty() {
        Ok(lines.clone())
    } else {
        sort_index(&lines.convert(U32)?, 0, false).map(|[_, order]| order)
    }
}

/// Sorts entries by their places. Gives those, the running sum at each place, and whether an entry is its last.
pub(super) fn summed(shape: Shape, places: &Array, values: &Array) -> Result<[Array; 3]> {
    let [places, values] = by_low_bits(places, shape.len().max(1).ilog2() as usize + 1, values, 0, false)?;
    let heads = changes(&places, 0, -1).done()?;
    let sums = values.scan(Scan { op: ReduceOp::Sum, dim: 0, inclusive: true }, Some(&heads))?;
    let is_last = ends_of_runs(&places, 0).done()?;
    Ok([places, sums, is_last])
}

impl Sparse {
    pub fn from_dense(dense: &Array, format: Format) -> Result<Self> {
        let shape = dense.shape();
        ensure!(shape.rank() == 2, Size, "dense is {shape}, but must have two dimensions");
        check_type("dense", dense.dtype())?;
        ensure!(format != Format::Csc, Argument, "stype is AF_STORAGE_CSC, which no conversion gives");
        let by_rows = format == Format::Csr;
        let numbers = nonzero(&if by_rows { transpose(dense, false)? } else { dense.clone() })?;
        check_size(shape[0] as i64, shape[1] as i64, numbers.len() as i64)?;
        let (numbers, len) = (numbers.expr(), shape[usize::from(by_rows)]);
        let [line, within] = [&numbers / len, &numbers % len].map(|index| index.cast(S32).done());
        let (rows, columns) = if by_rows { (line?, within?) } else { (within?, line?) };
        let values = dense.gather(|layout| locate(layout, &rows, &columns).done());
        Self::assemble(shape, format, [values, if by_rows { compress(&rows, shape[0]) } else { Ok(rows) }, Ok(columns)])
    }

    /// The row and the column of each entry.
    pub(super) fn coordinates(&self) -> Result<[Array; 2]> {
        let expand = |starts: &Array| tally(&part(starts, 0, 1..starts.len())?, self.values.len(), true);
        Ok(match self.format {
            Format::Csr => [expand(&self.rows)?, self.columns.clone()],
            Format::Csc => [self.rows.clone(), expand(&self.columns)?],
            Format::Coo => [self.rows.clone(), self.columns.clone()],
        })
    }

    pub(super) fn places(&self) -> Result<Array> {
        let [rows, columns] = self.coordinates()?;
        places_in(self.shape, &rows, &columns)
    }

    pub fn to_dense(&self) -> Result<Array> {
        let (dense, width) =
            (Array::zeros(self.values.device(), self.values.dtype(), self.shape).copy()?, self.shape[1]);
        if dense.is_empty() || self.values.is_empty() {
            return Ok(dense);
        }
        let [places, sums, is_last] = summed(self.shape, &self.places()?, &self.values)?;
        let (place, is_wanted) = (places.expr(), places.expr().lt(dense.len()) & &is_last);
        let transposed = is_wanted.select(&(&place % width * self.shape[0] + &place / width), -1);
        dense.scatter(|_| transposed.clone().done(), &sums).map(|()| dense)
    }

    /// Coordinates come sorted by column.
    pub fn convert(&self, format: Format) -> Result<Self> {
        ensure!(format != Format::Csc, Argument, "destStorage is AF_STORAGE_CSC, which no conversion gives");
        if format == self.format {
            return Ok(self.retain());
        }
        let ([rows, columns], by_rows) = (self.coordinates()?, format == Format::Csr);
        let order = order(if by_rows { &rows } else { &columns })?;
        let rows = if by_rows { compress(&rows, self.shape[0]) } else { pick(&rows, &order) };
        Self::assemble(self.shape, format, [pick(&self.values, &order), rows, pick(&columns, &order)])
    }
}

pub(super) fn locate(layout: &Layout, rows: &Array, columns: &Array) -> Expr {
    rows.expr().cast(S64) * layout.strides[0] + columns.expr().cast(S64) * layout.strides[1] + layout.offset
}
