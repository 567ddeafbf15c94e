//! The primitives that consume a program.

mod map;
mod reduce;

use std::ops::Range;

use ferrofire_core::device::{Fused, ReduceOp};
use ferrofire_core::{Buffer, Program, Result, View};

use crate::Gpu;

impl Fused for Gpu {
    fn map(&'static self, program: &Program, outputs: &[View]) -> Result<()> {
        map::map(self, program, outputs)
    }

    fn reduce(&'static self, program: &Program, op: ReduceOp, dims: Range<usize>, output: &Buffer) -> Result<()> {
        reduce::reduce(self, program, op, dims, output)
    }

    fn scatter(&'static self, program: &Program, output: &Buffer) -> Result<()> {
        map::scatter(self, program, output)
    }
}
