//! A sparse matrix times a dense one.

use std::sync::Arc;

use ferrofire_core::device::{Csr, Transform};
use ferrofire_core::{Array, Buffer, Result, Shape, ensure};

use super::convert::{compress, order, pick};
use super::{Format, Sparse};
use crate::check;
use crate::expr::Formula;
use crate::linalg::{matrices, operand};

/// The transpose. An iterative solver would otherwise sort the entries at every step.
#[derive(Clone)]
pub(super) struct Mirror {
    /// The memory of each part, and expressions that claim it, so that a write to a part moves it.
    sources: [(Arc<Buffer>, Array); 3],
    parts: [Array; 3],
    order: Array,
}

impl Sparse {
    /// The values, starts and columns of the transpose.
    fn mirrored(&self) -> Result<[Array; 3]> {
        let source = |part: &Array| Ok((part.stored()?.buffer, part.broadcast_to(part.shape())?));
        let sources = [source(&self.values)?, source(&self.rows)?, source(&self.columns)?];
        let is_current =
            |known: &Mirror, n: usize| Arc::ptr_eq(&known.sources[n].0, &sources[n].0) && !sources[n].0.is_exposed();
        let known = self.mirror.lock().clone();
        let [order, starts, columns] = match known.filter(|known| is_current(known, 1) && is_current(known, 2)) {
            Some(known) if is_current(&known, 0) => return Ok(known.parts),
            Some(Mirror { order, parts: [_, starts, columns], .. }) => [order, starts, columns],
            None => {
                let [rows, columns] = self.coordinates()?;
                let order = order(&columns)?;
                [order.clone(), compress(&columns, self.shape[1])?, pick(&rows, &order)?]
            }
        };
        let parts = [pick(&self.values, &order)?, starts, columns];
        Array::eval_all(&parts)?;
        self.mirror.replace(Some(Mirror { sources, parts: parts.clone(), order }));
        Ok(parts)
    }

    fn transformed(&self, transform: Transform) -> Result<Self> {
        if transform == Transform::Plain {
            return Ok(self.clone());
        }
        let [values, starts, columns] = self.mirrored()?;
        let values = if transform == Transform::Adjoint { values.expr().conj().done() } else { Ok(values) };
        Self::assemble(self.shape.permuted(&[1, 0]), Format::Csr, [values, Ok(starts), Ok(columns)])
    }

    /// Shows `work` a matrix in compressed rows as devices take it.
    pub(super) fn lend<T>(&self, work: impl FnOnce(&Csr) -> Result<T>) -> Result<T> {
        let [values, starts, columns] = self.parts().map(Array::stored);
        let [values, starts, columns] = [&values?.buffer, &starts?.buffer, &columns?.buffer];
        let (dtype, sizes) = (self.values.dtype(), [self.shape[0], self.shape[1]]);
        work(&Csr { dtype, sizes, stored: self.values.len(), starts, columns, values })
    }

    pub fn matmul(&self, rhs: &Array, [transform, rhs_transform]: [Transform; 2]) -> Result<Array> {
        ensure!(self.format == Format::Csr, Argument, "lhs is in {:?} format, but must be in Csr", self.format);
        ensure!(rhs_transform == Transform::Plain, NotSupported, "optRhs is {rhs_transform:?}, but lhs is sparse");
        ensure!(rhs.shape().rank() <= 2, Batch, "rhs is {}, but must be one matrix", rhs.shape());
        check::same_type(("lhs", &self.values), ("rhs", rhs))?;
        let is_plain = transform == Transform::Plain;
        let (rows, terms) = (self.shape[usize::from(!is_plain)], self.shape[usize::from(is_plain)]);
        let (device, dtype, [height, count, ..]) = (rhs.device(), rhs.dtype(), *rhs.shape());
        ensure!(terms == height, Size, "lhs has {terms} columns and rhs has {height} rows, but they must match");
        let shape = Shape::new(&[rows, count])?;
        if self.values.is_empty() || terms == 0 {
            return Ok(Array::zeros(device, dtype, shape));
        }
        Array::generate(device, dtype, shape, |output| {
            let view = operand(rhs)?;
            let dense = matrices(&view, Transform::Plain).expect("a packed operand");
            self.transformed(transform)?.lend(|sparse| device.sparse_product(sparse, dense, count, output))
        })
    }
}
