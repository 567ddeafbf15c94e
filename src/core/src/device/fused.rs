//! The primitives that consume a [`Program`], so that their input is never stored.

use std::ops::Range;

use crate::{Buffer, Program, Result, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReduceOp {
    /// Of any type of 4 bytes or more. Integers wrap. Floats are added blocked or pairwise, in an order that depends
    /// on nothing but the shape.
    Sum,
    /// As `Sum`.
    Product,
    /// Of any type but `F16`. NaN is skipped, and is what a fold of no numbers gives. Complex numbers compare by magnitude, and the first wins a tie.
    Min,
    /// As `Min`.
    Max,
    /// Of pairs: a rank of 4 or 8 bytes, and an unsigned label of the same size. The lowest rank wins, and of those the
    /// lowest label. NaN is skipped, so nothing but NaN gives infinity and the highest label.
    Least,
    /// Of triples of `F32` or `F64`: a mean, the weighted sum of squared distances from it, and the weight. They merge
    /// as in Chan, Golub and LeVeque (1979), so that nothing cancels however large the mean is.
    Moments,
}

/// The most results that are folded together.
pub const MAX_FOLDED: usize = 3;

/// Running totals along a dimension, of a type of 4 bytes or more. The order of the operations is always the same.
#[derive(Clone, Copy, Debug)]
pub struct Scan {
    /// One that folds single values.
    pub op: ReduceOp,
    pub dim: usize,
    /// Whether an element's total includes the element.
    pub inclusive: bool,
}

/// No output overlaps memory that the program reads.
pub trait Fused {
    /// Writes each of the program's results to its output, which has the program's shape and any strides.
    fn map(&'static self, program: &Program, outputs: &[View]) -> Result<()>;

    /// Folds the program's results over the neighbouring dimensions `dims`, into packed elements of the same types.
    fn reduce(&'static self, program: &Program, op: ReduceOp, dims: Range<usize>, outputs: &[&Buffer]) -> Result<()>;

    /// For each slice after `rank` dimensions, counts in `bins` of `U32` how often the one `S32` result has each value.
    fn histogram(&'static self, program: &Program, rank: usize, bins: usize, output: &Buffer) -> Result<()>;

    /// Writes the running totals of the program's first result, packed.
    ///
    /// A second result, a `B8`, marks where they begin anew. It marks coordinate 0 too, and is there whenever some
    /// dimension after the scan's is longer than 1.
    fn scan(&'static self, program: &Program, scan: Scan, output: &Buffer) -> Result<()>;

    /// The numbers, as `U32` and in order, of the elements whose one `B8` result is not zero; and how many there are.
    fn compact(&'static self, program: &Program) -> Result<(Buffer, usize)>;

    /// Writes the program's first result to the elements of `output` that its second, an `S32` or `S64`, numbers.
    /// Numbers outside the buffer are skipped. Of several values for one element, any one is written.
    fn scatter(&'static self, program: &Program, output: &Buffer) -> Result<()>;
}
