//! From a condition on each pixel to a list of pixels.

use ferrofire_core::DType::{self, U32};
use ferrofire_core::{Array, EdgeRule, Result, Shape};

use crate::data::part;
use crate::expr::{Expr, Formula};
use crate::index::{lookup, nonzero};
use crate::sort::sort_index;

/// The pixels of an image within its margins. There may be none.
pub struct Interior {
    margin: usize,
    shape: Shape,
}

impl Interior {
    /// Leaves out `before` rows and columns at the start, and `after` at the end.
    pub fn new(image: &Array, before: usize, after: usize) -> Self {
        let shrunk = |shape: Shape, dim: usize| shape.shortened(dim, shape[dim].saturating_sub(before + after));
        Self { margin: before, shape: (0..2).fold(image.shape(), shrunk) }
    }

    pub fn is_empty(&self) -> bool {
        self.shape.is_empty()
    }

    /// For each pixel, the one of `image` that lies `down` rows and `right` columns from it.
    pub fn read(&self, image: &Array, down: isize, right: isize) -> Expr {
        image.window(self.shape, &[down, right].map(|step| self.margin as isize + step), EdgeRule::Zero).into()
    }

    /// The eight pixels around each, column by column.
    pub fn neighbours(&self, image: &Array) -> impl Iterator<Item = Expr> {
        (0..9).filter(|&n| n != 4).map(|n| self.read(image, n % 3 - 1, n / 3 - 1))
    }

    /// Whether each pixel exceeds all its neighbours.
    pub fn is_peak(&self, image: &Array) -> Expr {
        self.read(image, 0, 0).gt(self.neighbours(image).reduce(|a, b| a.max(b)).expect("a neighbour"))
    }

    /// Those where `condition` holds, column by column.
    pub fn find(&self, condition: Expr) -> Result<Points> {
        let numbers = nonzero(&condition.done()?)?.expr();
        Points::new(&numbers % self.shape[0] + self.margin, numbers / self.shape[0] + self.margin)
    }
}

/// Pixels, as two stored `U32` columns.
pub struct Points {
    pub rows: Array,
    pub columns: Array,
}

impl Points {
    fn new(rows: Expr, columns: Expr) -> Result<Self> {
        let both = [rows.done()?, columns.done()?];
        if !both[0].is_empty() {
            Array::eval_all(&both)?;
        }
        let [rows, columns] = both;
        Ok(Self { rows, columns })
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Their places in the buffer of `image`.
    pub fn positions(&self, image: &Array) -> Result<Expr> {
        let view = image.stored()?;
        let (layout, index) = (view.layout, DType::index_for(view.buffer.bytes() / image.dtype().size()));
        let [down, right] = [&self.rows, &self.columns].map(|coordinates| coordinates.expr().cast(index));
        Ok(down * layout.strides[0] + right * layout.strides[1] + layout.offset)
    }

    /// Their values in `image`.
    pub fn read(&self, image: &Array) -> Result<Array> {
        image.gather(|_| self.positions(image)?.done())
    }

    /// Those where `condition` holds.
    pub fn filter(&self, condition: Expr) -> Result<Self> {
        self.pick(&nonzero(&condition.done()?)?)
    }

    /// In the order of `keys`. Equal ones keep their order.
    pub fn sorted_by(&self, keys: &Array, descending: bool) -> Result<Self> {
        let [_, order] = sort_index(keys, 0, descending)?;
        self.pick(&order.expr().cast(U32).done()?)
    }

    /// No more than the first `count`.
    pub fn take(self, count: usize) -> Result<Self> {
        if self.len() <= count {
            return Ok(self);
        }
        Self::new(part(&self.rows, 0, 0..count).into(), part(&self.columns, 0, 0..count).into())
    }

    fn pick(&self, numbers: &Array) -> Result<Self> {
        Self::new(lookup(&self.rows, numbers, 0).into(), lookup(&self.columns, numbers, 0).into())
    }
}
