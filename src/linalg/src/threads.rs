//! Cuts matrices into pieces for the caller's threads.
//!
//! faer's own threads meet at spinning barriers, so one that loses its core to another library stalls them all. Here a
//! piece goes to whichever thread is free.

use std::sync::Mutex;

use faer::linalg::matmul::matmul_with_conj;
use faer::reborrow::Reborrow;
use faer::{Accum, Conj, MatMut, MatRef, Par};

use crate::Field;

/// The multiplications that are worth a piece.
const PIECE_WORK: usize = 1 << 20;
/// A piece that holds more elements than this gains nothing by it, and the threads end less evenly.
const PIECE_AREA: usize = 1 << 20;
/// Cuts fall between the tiles of faer's kernels, so that they change no rounding.
const GRAINS: [usize; 2] = [96, 16];

#[derive(Clone, Copy)]
pub struct Threads {
    pub count: usize,
    /// Calls a task with each number below a count.
    pub for_each: fn(usize, &(dyn Fn(usize) + Sync)),
}

/// Part of a matrix, and the row and column at which it starts.
pub(crate) type Piece<'a, T> = (MatMut<'a, T>, [usize; 2]);

impl Threads {
    pub const ONE: Self = Self { count: 1, for_each: |count, task| (0..count).for_each(task) };

    /// The calling thread takes the first item.
    pub(crate) fn each<I: Send>(self, items: impl IntoIterator<Item = I>, job: impl Fn(I) + Sync) {
        if self.count == 1 {
            return items.into_iter().for_each(job);
        }
        let items: Vec<_> = items.into_iter().map(|item| Mutex::new(Some(item))).collect();
        let take = |n: usize| items[n].lock().ok()?.take();
        (self.for_each)(items.len(), &|n| take(n).into_iter().for_each(&job));
    }

    /// Shares the columns of a matrix, each of whose elements takes `depth` multiplications.
    pub(crate) fn by_columns<T: Field>(self, matrix: MatMut<T>, depth: usize, job: impl Fn(MatMut<T>) + Sync) {
        self.by_pieces(matrix, depth, false, |(columns, _)| job(columns));
    }

    /// `c = alpha * a * b`, or `c +=` that.
    pub(crate) fn multiply<T: Field>(self, c: MatMut<T>, accum: Accum, [a, b]: [(MatRef<T>, Conj); 2], alpha: T) {
        self.by_pieces(c, b.0.nrows(), true, |(c, [top, left])| {
            let (rows, columns) = (a.0.subrows(top, c.nrows()), b.0.subcols(left, c.ncols()));
            matmul_with_conj(c, accum, rows, a.1, columns, b.1, alpha, Par::Seq);
        });
    }

    /// `c -= a * b`.
    pub(crate) fn subtract<T: Field>(self, c: MatMut<T>, a: MatRef<T>, b: MatRef<T>) {
        self.multiply(c, Accum::Add, [(a, Conj::No), (b, Conj::No)], -T::one_impl());
    }

    fn by_pieces<T: Field>(self, matrix: MatMut<T>, depth: usize, cuts_rows: bool, job: impl Fn(Piece<T>) + Sync) {
        let area = matrix.rb().nrows() * matrix.rb().ncols();
        let worthwhile = area.saturating_mul(depth.max(16)) / PIECE_WORK;
        if self.count.min(worthwhile) < 2 {
            return job((matrix, [0, 0]));
        }
        let mut pieces = Vec::new();
        cut(
            (matrix, [0, 0]),
            worthwhile.min(area.div_ceil(PIECE_AREA * self.count) * self.count),
            cuts_rows,
            &mut pieces,
        );
        self.each(pieces, job);
    }
}

/// Into at most `count` pieces, which are as square as they may be.
fn cut<'a, T>((matrix, start): Piece<'a, T>, count: usize, cuts_rows: bool, pieces: &mut Vec<Piece<'a, T>>) {
    let sides = [matrix.nrows(), matrix.ncols()];
    let dim = usize::from(!(cuts_rows && sides[0] >= 2 * sides[1].max(GRAINS[0])));
    let grains = sides[dim] / GRAINS[dim];
    if count < 2 || grains < 2 {
        return pieces.push((matrix, start));
    }
    let (share, mut next) = (count / 2, start);
    let len = (grains * share / count).max(1) * GRAINS[dim];
    let (first, second) = if dim == 0 { matrix.split_at_row_mut(len) } else { matrix.split_at_col_mut(len) };
    next[dim] += len;
    cut((first, start), share, cuts_rows, pieces);
    cut((second, next), count - share, cuts_rows, pieces);
}
