//! What a detector finds.

use ferrofire_core::DType::F32;
use ferrofire_core::{Array, DeviceRef, Result, Scalar, Shape};

use crate::expr::Formula;

/// Five `F32` columns of one length: x, y, score, orientation and size.
pub struct Features(pub [Array; 5]);

impl Features {
    pub fn zeros(device: DeviceRef, count: usize) -> Result<Self> {
        let shape = Shape::new(&[count])?;
        Ok(Self([(); 5].map(|()| Array::zeros(device, F32, shape))))
    }

    /// Upright, and of size 1. The columns are stored, so that they keep no image alive.
    pub(super) fn corners(x: &Array, y: &Array, score: &Array) -> Result<Self> {
        if x.is_empty() {
            return Self::zeros(x.device(), 0);
        }
        let [x, y, score] = [x, y, score].map(|column| column.expr().cast(F32).done());
        let columns = [x?, y?, score?];
        Array::eval_all(&columns)?;
        let [x, y, score] = columns;
        let [orientation, size] =
            [0.0, 1.0].map(|value| Array::full(x.device(), Scalar::from_f64(F32, value), x.shape()));
        Ok(Self([x, y, score, orientation, size]))
    }
}
