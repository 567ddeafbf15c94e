//! Many small matrices at once, one in each lane of a vector.

mod elimination;
mod lanes;
mod orthogonal;

use elimination::Swap;
use ferrofire_core::device::{Factorizations, Stack, Triangular};
use ferrofire_core::{DType, Result};
use lanes::{Group, LANES, Lanes, Tile};

use super::TASK_WORK;
use crate::parallel::{self, piece};
use crate::simd::vectorized;

pub struct Small;

/// Runs `$body` for each group of `$a`'s matrices, with the variables that each task makes for itself.
macro_rules! for_each_group {
    ($a:expr, $group:ident $(, $name:ident = $value:expr)* => $body:block) => {{
        match $a.dtype {
            DType::F32 => for_each_group!(@typed f32, 1, $a, $group, [$($name = $value),*], $body),
            DType::F64 => for_each_group!(@typed f64, 1, $a, $group, [$($name = $value),*], $body),
            DType::C32 => for_each_group!(@typed f32, 2, $a, $group, [$($name = $value),*], $body),
            _ => for_each_group!(@typed f64, 2, $a, $group, [$($name = $value),*], $body),
        }
        Ok(())
    }};
    (@typed $real:ty, $parts:literal, $a:expr, $group:ident, [$($name:ident = $value:expr),*], $body:block) => {{
        type Matrices = Tile<$real, $parts>;
        let per_task = TASK_WORK.div_ceil(($a.rows * $a.columns * $a.columns).max(1 << 8)).next_multiple_of(LANES);
        parallel::for_each($a.count.div_ceil(per_task), |task| {
            $(let $name = &mut $value;)*
            let own = piece(task, per_task, $a.count);
            for first in own.clone().step_by(LANES) {
                // SAFETY: the stacks are the caller's own, and each matrix belongs to one group.
                let $group = &mut unsafe { Group::new(first..own.end.min(first + LANES)) };
                vectorized(#[inline(always)] |_| $body);
            }
        })
    }};
}

fn no_swaps(len: usize) -> Vec<Swap> {
    (0..len).map(|row| [row; LANES]).collect()
}

impl Factorizations for Small {
    fn lu(&self, a: &Stack, swaps: &Stack) -> Result<()> {
        for_each_group!(a, group, lu = Matrices::like(a), rows = no_swaps(swaps.rows) => {
            lu.load(group, a);
            elimination::lu(lu, rows);
            lu.store(group, a);
            for (lane, own) in group.write::<i32>(swaps).chunks_mut(swaps.rows).enumerate() {
                own.iter_mut().zip(&*rows).for_each(|(swap, row)| *swap = row[lane] as i32 + 1);
            }
        })
    }

    fn solve_lu(&self, lu: &Stack, swaps: &Stack, b: &Stack) -> Result<()> {
        for_each_group!(lu, group, factors = Matrices::like(lu), sides = Matrices::like(b), rows = no_swaps(lu.rows) => {
            factors.load(group, lu);
            sides.load(group, b);
            for (lane, own) in group.read::<i32>(swaps).chunks(swaps.rows).enumerate() {
                own.iter().zip(&mut *rows).for_each(|(&swap, row)| row[lane] = swap as usize - 1);
            }
            elimination::solve_lu(factors, rows, sides);
            sides.store(group, b);
        })
    }

    fn solve(&self, a: &Stack, b: Option<&Stack>, x: &Stack) -> Result<bool> {
        for_each_group!(a, group, lu = Matrices::like(a), sides = Matrices::like(x), rows = no_swaps(a.rows) => {
            lu.load(group, a);
            match b {
                Some(b) => sides.load(group, b),
                None => sides.set_identity(),
            }
            elimination::lu(lu, rows);
            elimination::solve_lu(lu, rows, sides);
            sides.store(group, x);
        })
        .map(|()| true)
    }

    fn swap_rows(&self, swaps: &Stack, numbers: &Stack) -> Result<()> {
        crate::device().factorizations().expect("the host factorizes").swap_rows(swaps, numbers)
    }

    fn solve_triangular(&self, a: &Stack, triangular: Triangular, b: &Stack) -> Result<()> {
        for_each_group!(a, group, triangles = Matrices::like(a), sides = Matrices::like(b) => {
            triangles.load(group, a);
            sides.load(group, b);
            elimination::substitute(triangles, triangular, sides);
            sides.store(group, b);
        })
    }

    fn qr(&self, a: &Stack, taus: &Stack) -> Result<()> {
        for_each_group!(a, group, qr = Matrices::like(a), scales = Matrices::like(taus) => {
            qr.load(group, a);
            orthogonal::qr(qr, &mut scales.cells);
            qr.store(group, a);
            scales.store(group, taus);
        })
    }

    fn apply_q(&self, qr: &Stack, taus: &Stack, adjoint: bool, target: &Stack) -> Result<()> {
        for_each_group!(qr, group, tiles = [qr, taus, target].map(Matrices::like) => {
            tiles.iter_mut().zip([qr, taus, target]).for_each(|(tile, stack)| tile.load(group, stack));
            let [reflectors, scales, sides] = tiles;
            orthogonal::apply_q(reflectors, &scales.cells, adjoint, sides);
            sides.store(group, target);
        })
    }

    fn cholesky(&self, a: &Stack, upper: bool, failures: &Stack) -> Result<()> {
        for_each_group!(a, group, factor = Matrices::like(a) => {
            factor.load(group, a);
            let found = elimination::cholesky(factor, upper);
            factor.store(group, a);
            group.write::<i32>(failures).iter_mut().zip(found).for_each(|(failure, found)| *failure = found);
        })
    }

    fn svd(&self, a: &Stack, values: &Stack, vectors: Option<[&Stack; 2]>) -> Result<()> {
        for_each_group!(a, group, columns = Matrices::like(a), lengths = Tile::like(values),
            taus = vec![Lanes::splat(0.0); a.columns], sides = vectors.map(|both| both.map(Matrices::like)) => {
            columns.load(group, a);
            sides.iter_mut().for_each(|[_, right]| right.set_identity());
            orthogonal::singular_values(columns, &mut lengths.cells, sides.as_mut().map(|[_, right]| right));
            lengths.store(group, values);
            if let Some(([left, right], [u, v])) = sides.as_mut().zip(vectors) {
                orthogonal::directions(columns, taus, left);
                left.store(group, u);
                right.store(group, v);
            }
        })
    }
}
