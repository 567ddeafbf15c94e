//! Interpolation of samples on a uniform grid.

use ferrofire_core::DType::F32;
use ferrofire_core::{Array, Result, Shape, UnaryOp, ensure};

use crate::check::{self, RANK};
use crate::expr::{Expr, Formula, epsilon, promote};
use crate::interpolation::{Beyond, Method, sample};

/// No more of a step than this is put down to rounding.
const MOST_ROUNDING: f64 = 0.01;

/// Where values are wanted along dimension `dim`, whose samples lie at `start`, `start + step` and so on.
pub struct Positions {
    pub name: &'static str,
    pub array: Array,
    pub dim: i32,
    pub start: f64,
    pub step: f64,
}

impl Positions {
    /// In samples from the first. One that misses a sample only by rounding lies on it.
    fn coordinates(&self) -> Expr {
        let position = self.array.expr().cast(promote(self.array.dtype(), F32));
        if (self.start, self.step) == (0.0, 1.0) {
            return position;
        }
        let epsilon = epsilon(position.dtype());
        let rounding = ((position.abs() + self.start.abs()) * (2.0 * epsilon / self.step.abs())).min(MOST_ROUNDING);
        let at = (position - self.start) / self.step;
        let whole = at.unary(UnaryOp::Round);
        (&at - &whole).abs().le(rounding).select(&whole, at)
    }
}

/// The values at the positions along one or two dimensions, or `off_grid` where those lie outside the samples.
///
/// They are written into `target` if there is one. `method` is asked once the arrays have been checked.
pub fn approx(
    target: Option<Array>,
    input: &Array,
    axes: &[Positions],
    method: impl FnOnce() -> Result<Method>,
    off_grid: f32,
) -> Result<Array> {
    let (dims, method, dtype) = (checked_dims(input, axes)?, method()?, input.dtype());
    if input.is_empty() || axes[0].array.is_empty() {
        return Ok(target.filter(Array::is_empty).unwrap_or_else(|| Array::zeros(input.device(), dtype, Shape::EMPTY)));
    }
    let coordinate = |(&dim, axis): (&usize, &Positions)| (dim, axis.coordinates());
    let coordinates: Vec<_> = dims.iter().zip(axes).map(coordinate).collect();
    let is_within = coordinates.iter().map(|(dim, at)| at.ge(0) & at.le(input.shape()[*dim] - 1));
    let on_grid = is_within.reduce(|a, b| a & b).expect("an axis");
    let values = sample(input, &coordinates, method, Beyond::Edge)?;
    let result = on_grid.select(&values, f64::from(off_grid)).cast(dtype).done()?;

    let Some(target) = target else { return Ok(result) };
    check::output(&target, &result)?;
    target.assign(|whole| *whole, &result).map(|()| target)
}

fn checked_dims(input: &Array, axes: &[Positions]) -> Result<Vec<usize>> {
    let (dtype, first) = (input.dtype(), &axes[0]);
    ensure!(dtype.is_float(), Argument, "in is {dtype}, but must be a float");
    for Positions { name, array, .. } in axes {
        ensure!(array.dtype() == dtype.real(), Argument, "{name} is {}, but must be {}", array.dtype(), dtype.real());
    }
    axes.iter().try_for_each(|axis| check::same_shape((first.name, &first.array), (axis.name, &axis.array)))?;
    let dims = axes.iter().map(|axis| check::dim("interp_dim", axis.dim)).collect::<Result<Vec<_>>>()?;
    ensure!(!dims[1..].contains(&dims[0]), Argument, "interp_dim0 and interp_dim1 are both {}", dims[0]);
    ensure!(axes.iter().all(|axis| axis.step != 0.0), Argument, "idx_step is 0, but samples must lie apart");

    let (shape, wanted, name) = (input.shape(), first.array.shape(), first.name);
    let others = || (0..RANK).filter(|dim| !dims.contains(dim));
    let is_shared = dims.iter().map(|&dim| wanted[dim]).product::<usize>() == wanted.len();
    let fits = is_shared || others().all(|dim| wanted[dim] == shape[dim]);
    ensure!(fits, Size, "{name} is {wanted}, but apart from dimensions {dims:?} must be all ones or match in, {shape}");
    Ok(dims)
}
