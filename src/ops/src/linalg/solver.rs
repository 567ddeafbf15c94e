//! Where factorizations run, and how matrices get there and back.

use ferrofire_core::device::{self, Factorizations, Stack};
use ferrofire_core::{Array, DType, DeviceRef, Result, Shape, Sharing, ensure, error};

use crate::check;

/// Factorizes one device's matrices: on that device if it can, else on the host.
pub struct Solver {
    home: DeviceRef,
    pub(super) worker: DeviceRef,
    pub(super) routines: &'static dyn Factorizations,
}

impl Solver {
    pub fn new(home: DeviceRef, host: DeviceRef) -> Result<Self> {
        let able =
            [home, host].into_iter().find_map(|worker| Some(Self { home, worker, routines: worker.factorizations()? }));
        able.ok_or_else(|| error!(Internal, "no device can factorize"))
    }

    /// A packed copy on the worker, to be overwritten.
    pub(super) fn fetch(&self, array: &Array) -> Result<Array> {
        let is_near = device::same(array.device(), self.worker) || array.constant().is_some();
        if is_near { array.clone().on(self.worker)?.copy() } else { array.clone().on(self.worker) }
    }

    /// Room on the worker for `rows` by `columns` elements, for each matrix of `like`.
    pub(super) fn room(&self, dtype: DType, [rows, columns]: [usize; 2], like: &Array) -> Result<Array> {
        Array::uninitialized(self.worker, dtype, like.shape().collapsed(0..2).with(0, rows)?.with(1, columns)?)
    }

    pub(super) fn deliver<const N: usize>(&self, mut arrays: [Array; N]) -> Result<[Array; N]> {
        for array in &mut arrays {
            array.eval()?;
            *array = array.clone().on(self.home)?;
        }
        Ok(arrays)
    }

    /// Every array on the target's memory sees the change.
    pub(super) fn write_back(&self, target: &Array, result: Array) -> Result<()> {
        target.assign(Sharing::Shared, |whole| *whole, &result.on(target.device())?)
    }
}

/// What [`Solver::fetch`] or [`Solver::room`] made, as a device takes it.
pub(super) fn stack(array: &Array) -> Result<Stack> {
    let [rows, columns, near, far, ..] = *array.shape();
    let fits = rows.max(columns).max(near * far) <= i32::MAX as usize;
    ensure!(fits, Size, "a matrix is {}, but its sides and the batch must each be below 2^31", array.shape());
    Ok(Stack { buffer: array.stored()?.buffer, dtype: array.dtype(), rows, columns, count: near * far })
}

pub(super) fn check_float(name: &str, array: &Array) -> Result<()> {
    ensure!(array.dtype().is_float(), Argument, "{name} is {}, but must be a float", array.dtype());
    check::dtype(name, array, |dtype| dtype != DType::F16 || array.is_empty(), "f32, f64, c32 or c64")
}

pub(super) fn check_single(name: &str, array: &Array) -> Result<()> {
    ensure!(array.shape().rank() <= 2, Batch, "{name} is {}, but must be one matrix", array.shape());
    Ok(())
}

pub(super) fn check_square(name: &str, array: &Array) -> Result<()> {
    ensure!(array.shape()[0] == array.shape()[1], Size, "{name} is {}, but must be square", array.shape());
    Ok(())
}

/// What ArrayFire gives for each result of an empty matrix.
pub(super) fn nothing<const N: usize>(like: &Array) -> Result<[Array; N]> {
    Ok([(); N].map(|()| Array::zeros(like.device(), like.dtype(), Shape::EMPTY)))
}

pub(super) fn shorter_side(array: &Array) -> usize {
    array.shape()[0].min(array.shape()[1])
}
