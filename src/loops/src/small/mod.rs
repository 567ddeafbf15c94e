//! Many small matrices at once, one in each lane of a vector, with LAPACK's conventions.

mod elimination;
mod lanes;
mod orthogonal;

use std::ops::Range;

use bytemuck::Pod;
use elimination::Swap;
use ferrofire_elements::DType;
pub use lanes::LANES;
use lanes::{Lanes, Tile};

use crate::simd::vectorized;

/// Packed matrices. The stacks of one call have as many each.
pub struct Stack {
    first: *mut u8,
    dtype: DType,
    rows: usize,
    columns: usize,
    count: usize,
}

impl Stack {
    /// # Safety
    /// So many matrices lie at `first`, and nothing else uses those that a call writes.
    pub unsafe fn new(first: *mut u8, dtype: DType, [rows, columns, count]: [usize; 3]) -> Self {
        Self { first, dtype, rows, columns, count }
    }
}

#[derive(Clone, Copy)]
pub struct Triangular {
    pub upper: bool,
    pub unit: bool,
    pub adjoint: bool,
}

/// The numbers of up to [`LANES`] matrices.
struct Group(Range<usize>);

impl Group {
    fn elements<T>(&self, stack: &Stack) -> *mut [T] {
        let len = stack.rows * stack.columns * stack.dtype.size() / size_of::<T>();
        assert!(self.0.end <= stack.count, "a matrix outside its stack");
        std::ptr::slice_from_raw_parts_mut(stack.first.cast::<T>().wrapping_add(self.0.start * len), self.0.len() * len)
    }

    fn read<T: Pod>(&self, stack: &Stack) -> &[T] {
        // SAFETY: the promise to `Stack::new`.
        unsafe { &*self.elements(stack) }
    }

    fn write<T: Pod>(&mut self, stack: &Stack) -> &mut [T] {
        // SAFETY: the promise to `Stack::new`.
        unsafe { &mut *self.elements(stack) }
    }
}

/// Runs `$body` for each group of `$a`'s matrices, with variables that the groups share.
macro_rules! for_each_group {
    ($a:expr, $group:ident $(, $name:ident = $value:expr)* => $body:block) => {
        match $a.dtype {
            DType::F32 => for_each_group!(@typed f32, 1, $a, $group, [$($name = $value),*], $body),
            DType::F64 => for_each_group!(@typed f64, 1, $a, $group, [$($name = $value),*], $body),
            DType::C32 => for_each_group!(@typed f32, 2, $a, $group, [$($name = $value),*], $body),
            _ => for_each_group!(@typed f64, 2, $a, $group, [$($name = $value),*], $body),
        }
    };
    (@typed $real:ty, $parts:literal, $a:expr, $group:ident, [$($name:ident = $value:expr),*], $body:block) => {{
        type Matrices = Tile<$real, $parts>;
        $(let $name = &mut $value;)*
        for first in (0..$a.count).step_by(LANES) {
            let $group = &mut Group(first..$a.count.min(first + LANES));
            vectorized(#[inline(always)] |_| $body);
        }
    }};
}

fn no_swaps(len: usize) -> Vec<Swap> {
    (0..len).map(|row| [row; LANES]).collect()
}

pub fn lu(a: &Stack, swaps: &Stack) {
    for_each_group!(a, group, lu = Matrices::like(a), rows = no_swaps(swaps.rows) => {
        lu.load(group, a);
        elimination::lu(lu, rows);
        lu.store(group, a);
        for (lane, own) in group.write::<i32>(swaps).chunks_mut(swaps.rows).enumerate() {
            own.iter_mut().zip(&*rows).for_each(|(swap, row)| *swap = row[lane] as i32 + 1);
        }
    })
}

pub fn solve_lu(lu: &Stack, swaps: &Stack, b: &Stack) {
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

pub fn solve(a: &Stack, b: Option<&Stack>, x: &Stack) {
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
}

pub fn solve_triangular(a: &Stack, triangular: Triangular, b: &Stack) {
    for_each_group!(a, group, triangles = Matrices::like(a), sides = Matrices::like(b) => {
        triangles.load(group, a);
        sides.load(group, b);
        elimination::substitute(triangles, triangular, sides);
        sides.store(group, b);
    })
}

pub fn qr(a: &Stack, taus: &Stack) {
    for_each_group!(a, group, qr = Matrices::like(a), scales = Matrices::like(taus) => {
        qr.load(group, a);
        orthogonal::qr(qr, &mut scales.cells);
        qr.store(group, a);
        scales.store(group, taus);
    })
}

pub fn apply_q(qr: &Stack, taus: &Stack, adjoint: bool, target: &Stack) {
    for_each_group!(qr, group, tiles = [qr, taus, target].map(Matrices::like) => {
        tiles.iter_mut().zip([qr, taus, target]).for_each(|(tile, stack)| tile.load(group, stack));
        let [reflectors, scales, sides] = tiles;
        orthogonal::apply_q(reflectors, &scales.cells, adjoint, sides);
        sides.store(group, target);
    })
}

pub fn cholesky(a: &Stack, failures: &Stack) {
    for_each_group!(a, group, factor = Matrices::like(a) => {
        factor.load(group, a);
        let found = elimination::cholesky(factor);
        factor.store(group, a);
        group.write::<i32>(failures).iter_mut().zip(found).for_each(|(failure, found)| *failure = found);
    })
}

pub fn svd(a: &Stack, values: &Stack, vectors: Option<[&Stack; 2]>) {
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
