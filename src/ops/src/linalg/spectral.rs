//! Singular values, and what follows from them.

use ferrofire_core::device::{SMALL_SIDE, Transform, Triangular};
use ferrofire_core::{Array, DType, EdgeRule, ReduceOp, Result, ensure};

use super::norm::{Norm, norm};
use super::product::matmul;
use super::solver::{Solver, check_float, check_single, nothing, scales, shorter_side, stack};
use crate::check;
use crate::data::{Triangle, coordinate, identity, part, transpose, triangle};
use crate::expr::{Expr, Formula, epsilon, promote, widest};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Vectors {
    None,
    Thin,
    Square,
}

impl Solver {
    /// `u`, the singular values and `v`, on the worker. All are NaN for a matrix that is not finite.
    pub(super) fn decompose(&self, input: &Array, vectors: Vectors) -> Result<[Array; 3]> {
        let [rows, columns, ..] = *input.shape();
        if rows < columns {
            return self.decompose(&transpose(input, true)?, vectors).map(|[u, values, v]| [v, values, u]);
        }
        let x = Expr::from(input.clone().on(self.worker));
        let [largest, scale] = scales(&x);
        let is_finite = largest.is_finite();
        let a = is_finite.select(&(x / &scale), 0).done()?.copy()?;
        let [u, values, v] = self.decompose_finite(a, vectors)?;
        let [u, values, v] =
            [u.expr(), values.expr() * scale, v.expr()].map(|part| is_finite.select(&part, f64::NAN).done());
        Ok([u?, values?, v?])
    }

    /// Overwrites `a`, which is not wide. A tall one has the values and `v` of its R, which is far smaller.
    fn decompose_finite(&self, a: Array, vectors: Vectors) -> Result<[Array; 3]> {
        let [rows, columns, ..] = *a.shape();
        let widths = match vectors {
            Vectors::None => [0, 0],
            Vectors::Thin => [columns, columns],
            Vectors::Square => [rows, columns],
        };
        if rows > (2 * columns).max(SMALL_SIDE) {
            let taus = self.room(a.dtype(), [columns, 1], &a)?;
            self.routines.qr(&stack(&a)?, &stack(&taus)?)?;
            let r = triangle(Triangle::Upper, &part(&a, 0, 0..columns)?, false)?.copy()?;
            let [u, values, v] = self.decompose_finite(r, vectors)?;
            if vectors == Vectors::None {
                return Ok([u, values, v]);
            }
            let shape = a.shape().with(1, widths[0])?;
            let (inner, outer) = (u.window(shape, &[], EdgeRule::Zero)?, identity(self.worker, a.dtype(), shape)?);
            let u = coordinate(self.worker, shape, 1).lt(columns).select(&inner.expr(), &outer).done()?.copy()?;
            return self.routines.apply_q(&stack(&a)?, &stack(&taus)?, false, &stack(&u)?).map(|()| [u, values, v]);
        }
        let (u, v) = (self.room(a.dtype(), [rows, widths[0]], &a)?, self.room(a.dtype(), [columns, widths[1]], &a)?);
        let (values, sides) = (self.room(a.dtype().real(), [columns, 1], &a)?, [stack(&u)?, stack(&v)?]);
        if self.routines.svd(&stack(&a)?, &stack(&values)?, (vectors != Vectors::None).then_some(sides.each_ref()))? {
            return Ok([u, values, v]);
        }
        let host = self.on_host()?;
        host.deliver(host.decompose_finite(host.fetch(&a)?, vectors)?)
    }

    fn singular_values(&self, input: &Array) -> Result<Vec<f64>> {
        let [_, values, _] = self.suited_to([input]).decompose(input, Vectors::None)?;
        Ok(values.to_scalars()?.iter().map(|value| value.parts()[0]).collect())
    }

    /// A square `u`, the values in descending order, and the adjoint of a square `v`.
    pub fn svd(&self, input: &Array, allows_wide: bool) -> Result<[Array; 3]> {
        let shape = input.shape();
        if input.is_empty() {
            return nothing(input);
        }
        ensure!(allows_wide || shape[0] >= shape[1], Size, "in is {shape}, but must not be wider than it is tall");
        check::dtype("in", input, |dtype| dtype.is_float() && dtype != DType::F16, "f32, f64, c32 or c64")?;
        let [u, values, v] = self.suited_to([input]).decompose(input, Vectors::Square)?;
        self.deliver([u, values, transpose(&v, true)?])
    }

    /// Singular values below `tolerance` times the longer side times the largest count as zero.
    pub fn pinverse(&self, input: &Array, tolerance: f64) -> Result<[Array; 1]> {
        check_float("in", input)?;
        ensure!(tolerance >= 0.0, Argument, "tol is {tolerance}, but must not be negative");
        if input.is_empty() {
            Ok([input.clone()])
        } else {
            self.deliver([self.suited_to([input]).pseudo_inverse(input, tolerance)?])
        }
    }

    pub(super) fn pseudo_inverse(&self, input: &Array, tolerance: f64) -> Result<Array> {
        let [u, values, v] = self.decompose(input, Vectors::Thin)?;
        let values = Expr::from(transpose(&values, false));
        let longer = input.shape()[0] + input.shape()[1] - shorter_side(input);
        let counts = values.ge(values.reduce(ReduceOp::Max, 1..2) * (tolerance * longer as f64)) & values.gt(0);
        matmul(&(v.expr() * counts.select(&(1.0 / &values), 0)).done()?, &u, [Transform::Plain, Transform::Adjoint])
    }

    /// Whether the least singular value is far above `tolerance` and rounding. The inverse of R bounds it, at a fifth
    /// of the cost of finding it.
    fn is_plainly_full(&self, input: &Array, tolerance: f64) -> Result<bool> {
        let tall = if input.shape()[0] < input.shape()[1] { transpose(input, true)? } else { input.clone() };
        let ([factors, _], [rows, columns, ..]) = (self.packed_qr(&tall)?, *tall.shape());
        let inverse = identity(self.worker, tall.dtype(), tall.shape().shortened(0, columns))?.copy()?;
        let r = triangle(Triangle::Upper, &part(&factors, 0, 0..columns)?, false)?.copy()?;
        let upper = Triangular { upper: true, unit: false, adjoint: false };
        self.routines.solve_triangular(&stack(&r)?, upper, &stack(&inverse)?)?;
        let rounding = norm(&r, Norm::Vector(2.0))? * epsilon(tall.dtype()) * (rows as f64).sqrt();
        Ok(1.0 / norm(&inverse, Norm::Vector(2.0))? > 2.0 * (tolerance.max(0.0) + rounding))
    }

    /// How many singular values exceed `tolerance`, and are more than rounding.
    pub fn rank(&self, input: &Array, tolerance: f64) -> Result<u32> {
        check_single("in", input)?;
        check_float("in", input)?;
        if input.is_empty() {
            return Ok(0);
        }
        let longer = input.shape()[0].max(input.shape()[1]) as f64;
        if self.suited_to([input]).is_plainly_full(input, tolerance)? {
            return Ok(shorter_side(input) as u32);
        }
        let values = self.singular_values(input)?;
        let count = |values: &[f64], least: f64| values.iter().filter(|&&value| value > least).count() as u32;
        let above = count(&values, tolerance);
        if count(&values, values[0] * longer * epsilon(input.dtype())) >= above {
            return Ok(above);
        }
        // Some may be the SVD's rounding, or belong to small rows or columns. Scaling those alike keeps the rank.
        let balanced = (0..2).fold(input.expr().cast(promote(input.dtype(), widest(input))), |matrix, dim| {
            let largest = matrix.abs().reduce(ReduceOp::Max, dim..dim + 1);
            matrix / largest.gt(0).select(&largest, 1)
        });
        let noise = epsilon(input.dtype()).max(longer * epsilon(balanced.dtype()));
        let values = self.singular_values(&balanced.done()?)?;
        Ok(above.min(count(&values, values[0] * noise)))
    }
}
