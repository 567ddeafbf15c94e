//! The elements that a list of indices picks from an array.

use ferrofire_core::{Array, DType, Layout, Result, Shape, ensure};

use super::seq::{Run, Seq};
use crate::check::RANK;
use crate::expr::{Expr, Formula};

/// What picks along one dimension.
#[derive(Clone)]
pub enum Index {
    Seq(Seq),
    /// Coordinates, of any real type but `B8` and any shape.
    Array(Array),
}

pub struct Selection {
    pub shape: Shape,
    /// For a dimension that a list picks from, a run that stays at coordinate 0.
    runs: [Run; RANK],
    pub lists: Vec<(usize, Array)>,
}

impl Selection {
    /// Dimensions past the last index are taken whole.
    #[inline(always)]
    pub fn new(source: Shape, indices: &[Index]) -> Result<Self> {
        let mut runs = std::array::from_fn(|dim| Run::whole(source[dim]));
        let mut lists = Vec::new();
        for (dim, index) in indices.iter().enumerate() {
            runs[dim] = match index {
                Index::Seq(seq) => seq.resolve(dim, source[dim])?,
                Index::Array(list) => {
                    let dtype = list.dtype();
                    let is_number = !dtype.is_complex() && dtype != DType::B8;
                    ensure!(is_number, Argument, "index {dim} is {dtype}, but must hold real numbers");
                    lists.push((dim, list.clone()));
                    Run { start: 0, step: 0, len: list.len() }
                }
            };
        }
        Ok(Self { shape: Shape::new(&runs.map(|run| run.len))?, runs, lists })
    }

    /// Whether ArrayFire gives a view, which clients can tell from a copy.
    pub fn is_view(&self) -> bool {
        self.runs[0].step == 1 && self.runs.iter().all(|run| run.step > 0)
    }

    /// Where the elements lie, if there are no lists.
    #[inline]
    pub fn slice(&self, source: &Layout) -> Layout {
        source.sliced(self.shape, &self.runs.map(|run| run.start), &self.runs.map(|run| run.step))
    }

    /// The number in the buffer of each element. There must be a list.
    pub fn positions(&self, source: &Layout) -> Result<Array> {
        let reach = source.shape.iter().zip(source.strides).map(|(&extent, stride)| extent * stride.unsigned_abs());
        let dtype = DType::index_for(source.offset + reach.max().unwrap_or(0).saturating_mul(RANK));
        let mut positions = Array::positions(self.lists[0].1.device(), dtype, &self.slice(source)).expr();
        for (dim, list) in &self.lists {
            let coordinates = list.reshape(Shape::SCALAR.with(*dim, list.len())?)?.expr().cast(dtype);
            positions = positions + folded(coordinates, source.shape[*dim]) * source.strides[*dim];
        }
        positions.done()
    }
}

/// ArrayFire's rule for coordinates outside a dimension: they are reflected at the nearer end, then repeat.
pub(super) fn folded(coordinates: Expr, extent: usize) -> Expr {
    let phase = coordinates.max(&coordinates ^ -1) % extent;
    coordinates.lt(extent).select(&phase, (extent - 1) as f64 - &phase)
}
