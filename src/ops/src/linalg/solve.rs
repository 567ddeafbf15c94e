//! Systems of linear equations.

use ferrofire_core::device::{Transform, Triangular};
use ferrofire_core::{Array, DType, EdgeRule, ReduceOp, Result, ensure};

use super::product::matmul;
use super::solver::{Solver, check_float, check_square, is_small, nothing, stack};
use crate::check::{self, RANK};
use crate::data::{self, main_diagonal, part, transpose};
use crate::expr::{Expr, epsilon};

fn check_system(a: &Array, b: &Array) -> Result<()> {
    let float = |name, array: &Array| if array.dtype() == DType::F16 { Ok(()) } else { check_float(name, array) };
    float("a", a)?;
    float("b", b)?;
    check::same_type(("a", a), ("b", b))?;
    let fits = a.shape().collapsed(1..2) == b.shape().collapsed(1..2);
    ensure!(fits, Size, "a is {} and b is {}, but their rows and batches must match", a.shape(), b.shape());
    Ok(())
}

impl Solver {
    /// With more equations than unknowns, the least squares; with fewer, or where columns depend on each other, the
    /// shortest such solution.
    pub fn solve(
        &self,
        a: &Array,
        b: &Array,
        triangular: impl FnOnce() -> Result<Option<Triangular>>,
    ) -> Result<[Array; 1]> {
        check_system(a, b)?;
        if a.is_empty() || b.is_empty() {
            return nothing(a);
        }
        let triangular = triangular()?;
        if triangular.is_some() {
            check_square("a", a)?;
        }
        check_float("a", a)?;
        let solver = self.suited_to([a, b]);
        let solution = match triangular {
            Some(triangular) => {
                let x = solver.fetch(b)?;
                solver.routines.solve_triangular(&stack(&solver.borrow(a)?)?, triangular, &stack(&x)?).map(|()| x)
            }
            None if a.shape()[0] == a.shape()[1] => solver.solve_square(a, Some(b)),
            None => solver.least_squares(&a.clone().on(solver.worker)?, &b.clone().on(solver.worker)?),
        };
        solver.deliver([solution?])
    }

    /// With the factors and LAPACK's swaps from [`Solver::lu_in_place`].
    pub fn solve_lu(&self, factors: &Array, swaps: &Array, b: &Array) -> Result<[Array; 1]> {
        if factors.is_empty() || b.is_empty() {
            return nothing(factors);
        }
        check_system(factors, b)?;
        ensure!(swaps.dtype() == DType::S32, DifferentTypes, "piv is {}, but must be s32", swaps.dtype());
        check_square("a", factors)?;
        check_float("a", factors)?;
        let rows = factors.shape()[0];
        let columns = factors.shape().collapsed(1..2);
        ensure!(swaps.len() == columns.len(), Size, "piv is {}, but a is {}", swaps.shape(), factors.shape());
        let swaps = Expr::from(swaps.reshape(columns)).clamp(1, rows).done()?;
        let solver = self.suited_to([factors, b]);
        solver.deliver([solver.substitute([solver.borrow(factors)?, solver.fetch(&swaps)?], b)?])
    }

    pub fn inverse(&self, input: &Array) -> Result<[Array; 1]> {
        check_square("in", input)?;
        check_float("in", input)?;
        if input.is_empty() {
            return Ok([input.clone()]);
        }
        let solver = self.suited_to([input]);
        solver.deliver([solver.solve_square(input, None)?])
    }

    /// With no `b`, the inverse.
    pub(super) fn solve_square(&self, a: &Array, b: Option<&Array>) -> Result<Array> {
        if is_small(a) && b.is_none_or(is_small) {
            let x = Array::uninitialized(self.worker, a.dtype(), b.unwrap_or(a).shape())?;
            let sides = b.map(|b| stack(&self.borrow(b)?)).transpose()?;
            if self.routines.solve(&stack(&self.borrow(a)?)?, sides.as_ref(), &stack(&x)?)? {
                return Ok(x);
            }
        }
        let b = b.map_or_else(|| data::identity(self.worker, a.dtype(), a.shape()), |b| Ok(b.clone()))?;
        self.substitute(self.packed_lu(a)?, &b)
    }

    fn substitute(&self, [factors, swaps]: [Array; 2], b: &Array) -> Result<Array> {
        let x = self.fetch(b)?;
        self.routines.solve_lu(&stack(&factors)?, &stack(&swaps)?, &stack(&x)?).map(|()| x)
    }

    fn least_squares(&self, a: &Array, b: &Array) -> Result<Array> {
        let [rows, columns, ..] = *a.shape();
        let is_wide = rows < columns;
        let [factors, taus] = self.packed_qr(&if is_wide { transpose(a, true)? } else { a.clone() })?;

        let longer = rows.max(columns) as f64;
        let noise = epsilon(a.dtype()) * longer.sqrt() * 8.0;
        let pivots = Expr::from(main_diagonal(&factors)).abs();
        let negligible = pivots.le(pivots.reduce(ReduceOp::Max, 0..1) * noise);
        if negligible.reduce(ReduceOp::Max, 0..RANK).done()?.first()?.integer() != Some(0) {
            return matmul(&self.pseudo_inverse(a, epsilon(a.dtype()).min(noise / longer))?, b, [Transform::Plain; 2]);
        }

        let x = b.window(b.shape().with(0, rows.max(columns))?, &[], EdgeRule::Zero)?.copy()?;
        let [factors, taus, sides] = [stack(&factors)?, stack(&taus)?, stack(&x)?];
        if !is_wide {
            self.routines.apply_q(&factors, &taus, true, &sides)?;
        }
        self.routines.solve_triangular(&factors, Triangular { upper: true, unit: false, adjoint: is_wide }, &sides)?;
        if is_wide {
            self.routines.apply_q(&factors, &taus, false, &sides).map(|()| x)
        } else {
            part(&x, 0, 0..columns)
        }
    }
}
