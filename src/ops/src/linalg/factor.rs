//! LU, QR and Cholesky factors, and determinants.

use ferrofire_core::DType::{C64, F64, S32};
use ferrofire_core::{Array, ReduceOp, Result, Scalar};

use super::solver::{Solver, check_float, check_single, check_square, nothing, shorter_side, stack};
use crate::check::RANK;
use crate::data::{self, Triangle, coordinate, main_diagonal, part, triangle};
use crate::expr::{Expr, Formula};

impl Solver {
    /// Both factors in one matrix, and the swaps, on the worker.
    pub(super) fn packed_lu(&self, input: &Array) -> Result<[Array; 2]> {
        let (factors, swaps) = (self.fetch(input)?, self.room(S32, [shorter_side(input), 1], input)?);
        self.routines.lu(&stack(&factors)?, &stack(&swaps)?).map(|()| [factors, swaps])
    }

    /// The reflectors under R, and their scales, on the worker.
    pub(super) fn packed_qr(&self, input: &Array) -> Result<[Array; 2]> {
        let (factors, taus) = (self.fetch(input)?, self.room(input.dtype(), [shorter_side(input), 1], input)?);
        self.routines.qr(&stack(&factors)?, &stack(&taus)?).map(|()| [factors, taus])
    }

    /// The row of the input that each row of the product of the factors is.
    fn permutation(&self, swaps: &Array, rows: usize) -> Result<Array> {
        let numbers = data::range(self.worker, S32, swaps.shape().with(0, rows)?, 0)?.copy()?;
        self.routines.swap_rows(&stack(swaps)?, &stack(&numbers)?).map(|()| numbers)
    }

    pub fn lu(&self, input: &Array) -> Result<[Array; 3]> {
        check_float("in", input)?;
        if input.is_empty() {
            return nothing(input);
        }
        let solver = self.suited_to([input]);
        let ([factors, swaps], side) = (solver.packed_lu(input)?, shorter_side(input));
        let lower = triangle(Triangle::Lower, &part(&factors, 1, 0..side)?, true)?;
        let upper = triangle(Triangle::Upper, &part(&factors, 0, 0..side)?, false)?;
        solver.deliver([lower, upper, solver.permutation(&swaps, input.shape()[0])?])
    }

    /// Returns LAPACK's swaps, or else the permutation.
    pub fn lu_in_place(&self, target: &Array, as_swaps: bool) -> Result<[Array; 1]> {
        check_float("in", target)?;
        if target.is_empty() {
            return nothing(target);
        }
        let solver = self.suited_to([target]);
        let [factors, swaps] = solver.packed_lu(target)?;
        let pivots =
            solver.deliver([if as_swaps { swaps } else { solver.permutation(&swaps, target.shape()[0])? }])?;
        solver.write_back(target, factors).map(|()| pivots)
    }

    /// A square Q, R, and the reflectors' scales.
    pub fn qr(&self, input: &Array) -> Result<[Array; 3]> {
        if input.is_empty() {
            return nothing(input);
        }
        check_float("in", input)?;
        let solver = self.suited_to([input]);
        let [factors, taus] = solver.packed_qr(input)?;
        let q = data::identity(solver.worker, input.dtype(), input.shape().with(1, input.shape()[0])?)?.copy()?;
        solver.routines.apply_q(&stack(&factors)?, &stack(&taus)?, false, &stack(&q)?)?;
        solver.deliver([q, triangle(Triangle::Upper, &factors, false)?, taus])
    }

    pub fn qr_in_place(&self, target: &Array) -> Result<[Array; 1]> {
        check_float("in", target)?;
        if target.is_empty() {
            return nothing(target);
        }
        let solver = self.suited_to([target]);
        let [factors, taus] = solver.packed_qr(target)?;
        let taus = solver.deliver([taus])?;
        solver.write_back(target, factors).map(|()| taus)
    }

    /// The factor in one triangle, and the order of the first minor that is not positive, or 0. Of a stack, it is the
    /// largest such order.
    pub fn cholesky(&self, input: &Array, upper: bool) -> Result<(Array, i32)> {
        if input.is_empty() {
            return nothing(input).map(|[empty]| (empty, 0));
        }
        check_square("in", input)?;
        check_float("in", input)?;
        let solver = self.suited_to([input]);
        // An upper factor is the transpose of the transpose's lower one, which every library finds faster.
        let turned = |matrix: &Array| if upper { data::transpose(matrix, false) } else { Ok(matrix.clone()) };
        let (factor, failure) = (solver.fetch(&turned(input)?)?, solver.room(S32, [1, 1], input)?);
        solver.routines.cholesky(&stack(&factor)?, &stack(&failure)?)?;
        let mut factor = turned(&triangle(Triangle::Lower, &factor, false)?)?;
        if input.shape().rank() > 2 {
            // One number cannot say which matrices failed.
            factor = failure.expr().eq(0).select(&factor.expr(), f64::NAN).done()?;
        }
        let [factor] = solver.deliver([factor])?;
        Ok((factor, failure.expr().reduce(ReduceOp::Max, 0..RANK).done()?.first()?.get()))
    }

    /// Leaves the other triangle as it is.
    pub fn cholesky_in_place(&self, target: &Array, upper: bool) -> Result<i32> {
        if !target.is_empty() {
            check_float("in", target)?;
        }
        let (factor, failure) = self.cholesky(target, upper)?;
        if !target.is_empty() {
            let [row, column] = [0, 1].map(|dim| coordinate(target.device(), target.shape(), dim));
            let inside = if upper { row.le(column) } else { row.ge(column) };
            self.write_back(target, inside.select(&factor.expr(), target).done()?)?;
        }
        Ok(failure)
    }

    pub fn determinant(&self, input: &Array) -> Result<Scalar> {
        check_single("in", input)?;
        if input.shape()[0] > 0 {
            check_square("in", input)?;
        }
        check_float("in", input)?;
        if input.is_empty() {
            return Ok(Scalar::from_f64(F64, 1.0));
        }
        let solver = self.suited_to([input]);
        let [factors, swaps] = solver.packed_lu(input)?;
        let diagonal = Expr::from(main_diagonal(&factors));
        let stays = swaps.expr().eq(coordinate(solver.worker, swaps.shape(), 0) + 1);
        Ok(product(&stays.select(&diagonal, -&diagonal).done()?.to_scalars()?))
    }
}

/// As a double. Its exponent is kept apart on the way, so it overflows or vanishes only if the answer does.
fn product(factors: &[Scalar]) -> Scalar {
    let mut exponent = 0i32;
    let mut normalized = |parts: [f64; 2]| {
        let (_, shift) = libm::frexp(parts[0].abs().max(parts[1].abs()));
        exponent = exponent.saturating_add(shift);
        parts.map(|part| libm::ldexp(part, -shift))
    };
    let is_complex = factors[0].dtype().is_complex();
    let parts = factors.iter().fold([1.0, 0.0], |[a, b], factor| {
        let [c, d] = normalized(factor.parts());
        normalized(if is_complex { [a * c - b * d, a * d + b * c] } else { [a * c, 0.0] })
    });
    let [real, imaginary] = parts.map(|part| libm::ldexp(part, exponent));
    Scalar::from_parts(if is_complex { C64 } else { F64 }, real, imaginary)
}
