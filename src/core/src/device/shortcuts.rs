//! What operations compose on a GPU, but a CPU does more than twice as fast with a loop of its own.

use super::{Csr, Slide, Stack, Taps};
use crate::{Buffer, Program, Result};

/// What is summed over a window of real floats, from each element and its tap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    AbsoluteDifference,
    SquaredDifference,
    /// The mean, weighted by two to the power of the tap plus `falloff` times the squared distance from the centre.
    Bilateral {
        falloff: f64,
    },
}

pub trait Shortcuts {
    fn compare(&self, slide: &Slide, taps: Taps, comparison: Comparison, output: &Buffer) -> Result<()>;

    /// For each row of `known` and each column of `queries`, the sum of their absolute or squared differences.
    ///
    /// Those are of real floats. Of `U32` or `U64`, it is the count of the bits that differ.
    fn distances(&self, known: &Stack, queries: &Stack, is_squared: bool, output: &Buffer) -> Result<()>;

    /// Gives each matrix of a program a box of `bins`, and shares each of its first results among the eight bins around
    /// the place that the other three name. All are `F32`. A place is from 0 to the count of bins, which is bin 0 again.
    fn spread(&self, program: &Program, bins: [usize; 3], output: &Buffer);

    /// The values, starts and columns of the sum, and its entries. `None` unless each row's columns ascend.
    fn sparse_sum(&self, terms: [&Csr; 2]) -> Result<Option<([Buffer; 3], usize)>>;
}
