//! Where factorizations run, and how matrices get there and back.

use ferrofire_core::device::{self, Factorizations, SMALL_SIDE, Stack};
use ferrofire_core::{Array, DType, DeviceRef, Layout, ReduceOp, Result, Shape, UnaryOp, ensure, error};

use crate::check;
use crate::expr::Expr;

/// Factorizes one device's matrices: on the host, unless [`Solver::suited_to`] finds that the device can.
#[derive(Clone, Copy)]
pub struct Solver {
    home: DeviceRef,
    host: DeviceRef,
    pub(super) worker: DeviceRef,
    pub(super) routines: &'static dyn Factorizations,
}

impl Solver {
    pub fn new(home: DeviceRef, host: DeviceRef) -> Result<Self> {
        let routines = host.factorizations(DType::C64).ok_or_else(|| error!(Internal, "the host cannot factorize"))?;
        Ok(Self { home, host, worker: host, routines })
    }

    /// The solver for these stacks.
    pub(super) fn suited_to<const N: usize>(&self, stacks: [&Array; N]) -> Self {
        let are_small = stacks.into_iter().all(is_small);
        let able = [self.home, self.host].into_iter().find_map(|worker| {
            let routines = are_small.then(|| worker.small_factorizations()).flatten();
            Some(Self { worker, routines: routines.or_else(|| worker.factorizations(stacks[0].dtype()))?, ..*self })
        });
        able.unwrap_or(*self)
    }

    pub(super) fn on_host(&self) -> Result<Self> {
        Self::new(self.home, self.host)
    }

    /// A packed array on the worker, not to be overwritten.
    pub(super) fn borrow(&self, array: &Array) -> Result<Array> {
        let near = array.clone().on(self.worker)?;
        if near.stored()?.layout == Layout::packed(near.shape()) { Ok(near) } else { near.copy() }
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
        target.assign(|whole| *whole, &result.on(target.device())?)
    }
}

/// What [`Solver::fetch`] or [`Solver::room`] made, as a device takes it.
pub(crate) fn stack(array: &Array) -> Result<Stack> {
    let [rows, columns, near, far, ..] = *array.shape();
    let fits = rows.max(columns).max(near * far) <= i32::MAX as usize;
    ensure!(fits, Size, "a matrix is {}, but its sides and the batch must each be below 2^31", array.shape());
    Ok(Stack { buffer: array.stored()?.buffer, dtype: array.dtype(), rows, columns, count: near * far })
}

/// Whether it holds several matrices that are better taken all at once.
pub(super) fn is_small(array: &Array) -> bool {
    array.shape().rank() > 2 && array.shape()[0].max(array.shape()[1]) <= SMALL_SIDE
}

/// For each matrix, its largest part, which is infinite for NaN too; and a power of two that keeps its squares in range.
pub(super) fn scales(input: &Expr) -> [Expr; 2] {
    let size = input.real().abs().max(input.imag().abs());
    let largest = input.is_finite().select(&size, f64::INFINITY).reduce(ReduceOp::Max, 0..2);
    let exponent = (largest.unary(UnaryOp::Log2) - 0.5).unary(UnaryOp::Trunc);
    let scale = largest.gt(0).select(&exponent.unary(UnaryOp::Exp2), 1);
    [largest, scale]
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
