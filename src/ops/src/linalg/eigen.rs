//! Eigenvalues and eigenvectors.

use ferrofire_core::{Array, BinaryOp, EdgeRule, ReduceOp, Result, Shape, UnaryOp, ensure, error};

use super::solver::{Solver, check_float, check_square, is_small, nothing, scales, stack};
use super::spectral::Vectors;
use crate::check::RANK;
use crate::data::{coordinate, part, transpose};
use crate::expr::{Expr, Formula, epsilon};

fn all_finite(array: &Array) -> Result<bool> {
    Ok(array.expr().is_finite().reduce(ReduceOp::Min, 0..RANK).done()?.first()?.integer() != Some(0))
}

/// Each column, with length one.
fn unit(columns: &Expr) -> Expr {
    let scaled = columns / columns.abs().reduce(ReduceOp::Max, 0..1);
    &scaled / scaled.abs().square().sum(0..1).sqrt()
}

/// The matrices, each divided by a power of two that keeps its squares in range, and those powers.
fn normalized(input: &Expr) -> Result<(Expr, Expr)> {
    let [largest, scale] = scales(input);
    let [overall, _] = largest.reduce(ReduceOp::Max, 0..RANK).done()?.first()?.parts();
    ensure!(overall.is_finite(), Argument, "in holds NaN or an infinity, but must be finite");
    Ok((input / &scale, scale))
}

/// The complex vectors of a real matrix. LAPACK keeps the two parts of a conjugate pair in neighbouring columns.
fn unpacked(vectors: &Array, values: &Array) -> Expr {
    let [before, after] = [-1, 1].map(|step| Expr::from(vectors.window(vectors.shape(), &[0, step], EdgeRule::Clamp)));
    let side = Expr::from(transpose(values, false)).imag();
    let real = side.lt(0).select(&before, vectors);
    let imaginary = side.gt(0).select(&after, side.lt(0).select(&-vectors.expr(), 0));
    real.binary(BinaryOp::Complex, imaginary)
}

impl Solver {
    /// The ascending values of the Hermitian matrices with these lower triangles, and if wanted, their vectors.
    pub fn eigh(&self, input: &Array, wants_vectors: bool) -> Result<[Array; 2]> {
        check_square("in", input)?;
        check_float("in", input)?;
        if input.is_empty() {
            return Ok([Array::zeros(input.device(), input.dtype().real(), Shape::EMPTY), input.clone()]);
        }
        self.attempt(self.suited_to([input]), |solver| {
            solver.hermitian(&input.clone().on(solver.worker)?, wants_vectors)
        })
    }

    /// The complex values, in no order, and if wanted, right vectors of length one.
    pub fn eig(&self, input: &Array, wants_vectors: bool) -> Result<[Array; 2]> {
        check_square("in", input)?;
        check_float("in", input)?;
        if input.is_empty() {
            return nothing(&input.expr().cast(input.dtype().complex()).done()?);
        }
        // The host's threads share small matrices, which a device would take one by one.
        let first = if is_small(input) { *self } else { self.suited_to([input]) };
        self.attempt(first, |solver| solver.general(&input.clone().on(solver.worker)?, wants_vectors))
    }

    /// What `job` gives on `first`, or else on the host.
    fn attempt(&self, first: Self, job: impl Fn(&Self) -> Result<Option<[Array; 2]>>) -> Result<[Array; 2]> {
        let found = job(&first).transpose().or_else(|| job(self).transpose());
        self.deliver(found.unwrap_or_else(|| Err(error!(Internal, "no device finds eigenvalues")))?)
    }

    fn hermitian(&self, input: &Array, wants_vectors: bool) -> Result<Option<[Array; 2]>> {
        let [row, column] = [0, 1].map(|dim| coordinate(self.worker, input.shape(), dim));
        let lower =
            row.gt(&column).select(&input.expr(), row.eq(&column).select(&input.expr().real(), 0).cast(input.dtype()));
        let (lower, scale) = normalized(&lower)?;
        let a = lower.done()?.copy()?;
        let [values, vectors] = if is_small(input) {
            self.shifted_svd(&row.lt(&column).select(&transpose(&a, true)?.expr(), &a), row.eq(&column), wants_vectors)?
        } else {
            let values = self.room(a.dtype().real(), [a.shape()[0], 1], &a)?;
            if !self.routines.eigh(&stack(&a)?, &stack(&values)?, wants_vectors)? {
                return Ok(None);
            }
            [values, if wants_vectors { a } else { self.room(a.dtype(), [0, 0], &a)? }]
        };
        Ok(Some([(values.expr() * scale).done()?, vectors]))
    }

    /// A shift makes every eigenvalue a singular value, and those of small matrices come many at a time.
    fn shifted_svd(&self, a: &Expr, diagonal: Expr, wants_vectors: bool) -> Result<[Array; 2]> {
        let shift = a.abs().square().sum(0..2).sqrt().unary(UnaryOp::Ceil);
        // Singular values descend, so the negated matrix's are in the order of the eigenvalues.
        let shifted = (diagonal.select(&shift, 0) - a).done()?;
        let [_, values, v] = self.decompose(&shifted, if wants_vectors { Vectors::Thin } else { Vectors::None })?;
        Ok([(shift - values.expr()).done()?, v])
    }

    fn general(&self, input: &Array, wants_vectors: bool) -> Result<Option<[Array; 2]>> {
        let ((a, scale), side) = (normalized(&input.expr())?, input.shape()[0]);
        let (copy, values) = (a.clone().done()?.copy()?, self.room(input.dtype().complex(), [side, 1], input)?);
        let mut vectors = self.room(input.dtype(), [side, if wants_vectors { side } else { 0 }], input)?;
        if !self.routines.eig(&stack(&copy)?, &stack(&values)?, wants_vectors.then_some(&stack(&vectors)?))? {
            return Ok(None);
        }
        if wants_vectors {
            vectors =
                unit(&if input.dtype().is_complex() { vectors.expr() } else { unpacked(&vectors, &values) }).done()?;
            if !all_finite(&vectors)? {
                vectors = self.mended(&a, &values, vectors)?;
            }
        }
        Ok(Some([(values.expr() * scale).done()?, vectors]))
    }

    /// The vectors of a matrix far from normal can overflow. A step of inverse iteration replaces each that did, with
    /// noise at the level of rounding to bound its growth.
    fn mended(&self, a: &Expr, values: &Array, mut vectors: Array) -> Result<Array> {
        let (dtype, shape) = (values.dtype(), vectors.shape());
        let [row, column] = [0, 1].map(|dim| coordinate(self.worker, shape, dim).cast(dtype.real()));
        let epsilon = epsilon(dtype);
        let noise = ((&row + 1) * (&column + 2)).unary(UnaryOp::Sin) * epsilon;
        let start =
            ((&row + 1).square().unary(UnaryOp::Cos) * epsilon).cast(dtype).done()?.broadcast_to(values.shape())?;
        for j in 0..shape[1] {
            if !all_finite(&part(&vectors, 1, j..j + 1)?)? {
                let shifted = a.cast(dtype) - row.eq(&column).select(&part(values, 0, j..j + 1)?.expr(), 0) + &noise;
                let found = unit(&self.solve_square(&shifted.done()?, Some(&start))?.expr());
                let is_sound = vectors.expr().is_finite().reduce(ReduceOp::Min, 0..1);
                vectors =
                    column.eq(j as f64).select(&is_sound.select(&vectors.expr(), found), &vectors).done()?.copy()?;
            }
        }
        ensure!(all_finite(&vectors)?, Runtime, "the eigenvectors of in overflow");
        Ok(vectors)
    }
}
