//! The outer loop of a factorization, which looks one panel ahead.

use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{MatMut, MatRef};

use crate::{Field, Threads};

/// The columns in a panel of a matrix whose shorter side is this long.
pub fn width(side: usize) -> usize {
    (side / 12).next_multiple_of(32).clamp(64, 256)
}

/// Factorizes `a` a panel at a time, and returns each panel's notes.
///
/// `factor` takes a panel from its diagonal down. `update` takes a finished panel, its notes, and some later columns
/// that start so many beyond it. One thread factorizes the next panel while the others are still updating.
pub fn by_panels<T: Field, Notes: Send + Sync>(
    mut a: MatMut<T>,
    width: usize,
    threads: Threads,
    factor: impl Fn(MatMut<T>, Threads) -> Notes + Sync,
    update: impl Fn(MatRef<T>, &Notes, MatMut<T>, usize) + Sync,
) -> Vec<Notes> {
    let next_width = |a: MatRef<T>| width.min(a.nrows()).min(a.ncols());
    let mut done = next_width(a.rb());
    let mut all = vec![factor(a.rb_mut().subcols_mut(0, done), threads)];
    while done < a.ncols() && done > 0 {
        let (panel, mut rest) = a.split_at_col_mut(done);
        let (ahead, mut found) = (next_width(rest.rb().split_at_row(done).1), None);
        let strip = width.max(rest.ncols() / 32);
        let (next, others) = rest.rb_mut().split_at_col_mut(ahead);
        let others =
            strips(others, strip).zip((ahead..).step_by(strip)).map(|(columns, beyond)| (columns, beyond, None));
        let next = (ahead > 0).then_some((next, 0, Some(&mut found)));
        threads.each(next.into_iter().chain(others), |(mut columns, beyond, found)| {
            update(panel.rb(), &all[all.len() - 1], columns.rb_mut(), beyond);
            if let Some(found) = found {
                *found = Some(factor(columns.split_at_row_mut(done).1, Threads::ONE));
            }
        });
        all.extend(found);
        (a, done) = (rest.split_at_row_mut(done).1, ahead);
    }
    all
}

pub fn strips<T>(matrix: MatMut<T>, width: usize) -> impl Iterator<Item = MatMut<T>> {
    let mut left = Some(matrix);
    std::iter::from_fn(move || {
        let all = left.take().filter(|all| all.ncols() > 0)?;
        let width = width.min(all.ncols());
        let (strip, rest) = all.split_at_col_mut(width);
        left = Some(rest);
        Some(strip)
    })
}
