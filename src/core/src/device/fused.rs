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
    /// Of any type but `F16`. NaN is skipped, so nothing but NaN gives infinity (for `Max`, minus infinity, or complex
    /// zero). Complex numbers compare by magnitude, and the first wins a tie.
    Min,
    /// As `Min`.
    Max,
}

/// No output overlaps memory that the program reads.
pub trait Fused {
    /// Writes each of the program's results to its output, which has the program's shape and any strides.
    fn map(&'static self, program: &Program, outputs: &[View]) -> Result<()>;

    /// Folds the program's one result over the neighbouring dimensions `dims`, into packed elements of the same type.
    fn reduce(&'static self, program: &Program, op: ReduceOp, dims: Range<usize>, output: &Buffer) -> Result<()>;

    /// Writes the program's first result to the elements of `output` that its second, an `S32` or `S64`, numbers.
    /// Numbers outside the buffer are skipped. Of several values for one element, any one is written.
    fn scatter(&'static self, program: &Program, output: &Buffer) -> Result<()>;
}
