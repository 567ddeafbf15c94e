//! The primitives that consume a [`Program`], so that their input is never stored.

use std::ops::Range;

use crate::{Buffer, DType, Program, ReduceOp, Result, Shape, View};

/// Running totals along a dimension, of a type of 4 bytes or more. The order of the operations is always the same.
#[derive(Clone, Copy, Debug)]
pub struct Scan {
    /// One that folds single values.
    pub op: ReduceOp,
    pub dim: usize,
    /// Whether an element's total includes the element.
    pub inclusive: bool,
}

/// Where the elements that a primitive makes go.
#[derive(Clone, Copy)]
pub enum Outlet<'a> {
    Memory(&'a Buffer),
    /// To a map, as its [`crate::Op::Given`]. The elements of both are in the same order.
    Map(&'a Program, &'a [View]),
}

impl<'a> Outlet<'a> {
    /// On a device that [takes no map](Fused::maps_in_primitives).
    pub fn memory(self) -> &'a Buffer {
        let Self::Memory(buffer) = self else { unreachable!("the device takes no map") };
        buffer
    }
}

/// No output overlaps memory that the program reads, except that a map may read the very element that it writes.
pub trait Fused {
    /// Lets a device that compiles kernels see the maps and reductions that are to come, without running them.
    ///
    /// Their memory need not exist yet.
    fn rehearse(&'static self, _passes: &mut dyn FnMut()) {}

    /// Whether an [`Outlet`] may be a map.
    fn maps_in_primitives(&self) -> bool {
        false
    }

    /// Writes each of the program's results to its output, which has the program's shape and any strides.
    fn map(&'static self, program: &Program, outputs: &[View]) -> Result<()>;

    /// Runs a program whose steps fold the neighbouring dimensions `dims`. Each output is packed, and has the program's
    /// shape, or an element for each line. A step uses a fold only if the device holds such lines, and no more than four folds lie on any way down.
    fn reduce(&'static self, program: &Program, dims: Range<usize>, outputs: &[View]) -> Result<()>;

    /// Whether a program can fold the lines along `dims` of elements of `size` bytes, and go on over them, in one pass.
    fn holds_lines(&self, shape: &Shape, dims: Range<usize>, size: usize) -> bool;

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

    /// Whether [`Fused::fold_at`] takes so many values, which are `F32`, `F64`, `S64` or `U64`, into `len` elements.
    fn folds_at(&self, op: ReduceOp, dtype: DType, len: usize, values: usize) -> bool;

    /// Folds each of the program's first results into the element of `output` that its second, an `S64`, numbers.
    ///
    /// Every number is below `len`. The totals are the same on every run, and extremes pass over NaN.
    fn fold_at(&'static self, program: &Program, op: ReduceOp, output: &Buffer, len: usize) -> Result<()>;
}
