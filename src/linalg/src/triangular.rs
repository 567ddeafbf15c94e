//! Triangular systems.

use faer::linalg::triangular_solve::*;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, Conj, MatMut, MatRef, Par};

use crate::{Field, Threads};

/// A larger system is halved, so that threads can share its rows too, however few its columns.
const WHOLE: usize = 256;

#[derive(Clone, Copy)]
pub struct Triangle {
    pub upper: bool,
    pub unit: bool,
    pub adjoint: bool,
}

pub(crate) fn solve<T: Field>(a: MatRef<T>, triangle: Triangle, b: MatMut<T>, threads: Threads) {
    let Triangle { upper, unit, adjoint } = triangle;
    let (turned, conj) = if adjoint { (a.transpose(), Conj::Yes) } else { (a, Conj::No) };
    let (side, is_upper) = (a.nrows(), upper != adjoint);
    if side <= WHOLE {
        return threads.by_columns(b, side, |b| match (is_upper, unit) {
            (true, true) => solve_unit_upper_triangular_in_place_with_conj(turned, conj, b, Par::Seq),
            (true, false) => solve_upper_triangular_in_place_with_conj(turned, conj, b, Par::Seq),
            (false, true) => solve_unit_lower_triangular_in_place_with_conj(turned, conj, b, Par::Seq),
            (false, false) => solve_lower_triangular_in_place_with_conj(turned, conj, b, Par::Seq),
        });
    }
    let half = (side / 2).next_multiple_of(16);
    let ((head, .., tail), (_, beside, below, _)) = (a.split_at(half, half), turned.split_at(half, half));
    let (top, bottom) = b.split_at_row_mut(half);
    let ((first, mut known), coupling, (second, mut rest)) =
        if is_upper { ((tail, bottom), beside, (head, top)) } else { ((head, top), below, (tail, bottom)) };
    solve(first, triangle, known.rb_mut(), threads);
    threads.multiply(rest.rb_mut(), Accum::Add, [(coupling, conj), (known.rb(), Conj::No)], -T::one_impl());
    solve(second, triangle, rest, threads);
}
