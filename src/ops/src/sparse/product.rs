//! A sparse matrix times a dense one.

use std::sync::Arc;

use ferrofire_core::device::{Csr, Transform};
use ferrofire_core::{Array, Buffer, Result, Shape, ensure};

use super::convert::{compress, order, pick};
use super::{Format, Sparse};
use crate::check;
use crate::expr::Expr;
use crate::linalg::{matrices, operand};

/// Where the transpose has its entries. An iterative solver would otherwise sort them at every step.
#[derive(Clone)]
pub(super) struct Mirror {
    /// The indices' memory, and expressions that claim it, so that a write to the indices moves them.
    sources: [(Arc<Buffer>, Array); 2],
    starts: Array,
    columns: Array,
    order: Array,
}

impl Sparse {
    fn mirror(&self) -> Result<Mirror> {
        let source = |index: &Array| Ok((index.stored()?.buffer, index.broadcast_to(index.shape())?));
        let sources = [source(&self.rows)?, source(&self.columns)?];
        let is_current = |known: &Mirror| {
            known.sources.iter().zip(&sources).all(|((old, _), (new, _))| Arc::ptr_eq(old, new) && !new.is_exposed())
        };
        let known = self.mirror.lock().clone();
        if let Some(known) = known.filter(is_current) {
            return Ok(known);
        }
        let [rows, columns] = self.coordinates()?;
        let order = order(&columns)?;
        let mirror =
            Mirror { sources, starts: compress(&columns, self.shape[1])?, columns: pick(&rows, &order)?, order };
        mirror.columns.eval()?;
        self.mirror.replace(Some(mirror.clone()));
        Ok(mirror)
    }

    fn transformed(&self, transform: Transform) -> Result<Self> {
        if transform == Transform::Plain {
            return Ok(self.clone());
        }
        let Mirror { starts, columns, order, .. } = self.mirror()?;
        let values = Expr::from(pick(&self.values, &order));
        let values = if transform == Transform::Adjoint { values.conj() } else { values };
        Self::assemble(self.shape.permuted(&[1, 0]), Format::Csr, [values.done(), Ok(starts), Ok(columns)])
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
            let [values, starts, columns] = self.transformed(transform)?.parts().map(Array::stored);
            let [values, starts, columns] = [&values?.buffer, &starts?.buffer, &columns?.buffer];
            let sparse = Csr { dtype, sizes: [rows, terms], stored: self.values.len(), starts, columns, values };
            let dense = operand(rhs)?;
            device.sparse_product(&sparse, matrices(&dense, Transform::Plain).expect("a packed operand"), count, output)
        })
    }
}
