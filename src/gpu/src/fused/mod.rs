//! The primitives that consume a program.

mod add_at;
mod compact;
mod histogram;
pub(crate) mod map;
mod reduce;
mod scan;
mod transpose;

use std::ops::Range;

use ferrofire_core::device::{Fused, Scan};
use ferrofire_core::{Buffer, DType, Program, ReduceOp, Result, Shape, View};

use crate::Gpu;

impl Fused for Gpu {
    fn map(&'static self, program: &Program, outputs: &[View]) -> Result<()> {
        self.groups.fit(|| {
            if let [output] = outputs
                && let Some(transposition) = program.transposition(output)
            {
                return transpose::transpose(self, program.result_dtype(), &transposition, output);
            }
            map::map(self, program, outputs)
        })
    }

    fn reduce(&'static self, program: &Program, dims: Range<usize>, outputs: &[View]) -> Result<()> {
        self.groups.fit(|| reduce::reduce(self, program, dims.clone(), outputs))
    }

    fn rehearse(&'static self, passes: &mut dyn FnMut()) {
        Gpu::rehearse(self, passes);
    }

    fn maps_in_primitives(&self) -> bool {
        true
    }

    fn holds_lines(&self, shape: &Shape, dims: Range<usize>, size: usize) -> bool {
        reduce::holds_lines(self, shape, dims, size)
    }

    fn histogram(&'static self, program: &Program, rank: usize, bins: usize, output: &Buffer) -> Result<()> {
        self.groups.fit(|| histogram::histogram(self, program, rank, bins, output))
    }

    fn scan(&'static self, program: &Program, scan: Scan, output: &Buffer) -> Result<()> {
        self.groups.fit(|| scan::scan(self, program, scan, output))
    }

    fn compact(&'static self, program: &Program) -> Result<(Buffer, usize)> {
        self.groups.fit(|| compact::compact(self, program))
    }

    fn scatter(&'static self, program: &Program, output: &Buffer) -> Result<()> {
        self.groups.fit(|| map::scatter(self, program, output))
    }

    fn folds_at(&self, op: ReduceOp, dtype: DType, len: usize, values: usize) -> bool {
        op == ReduceOp::Sum && add_at::suits(self, dtype, len, values)
    }

    fn fold_at(&'static self, program: &Program, _: ReduceOp, output: &Buffer, len: usize) -> Result<()> {
        self.groups.fit(|| add_at::add_at(self, program, output, len))
    }
}
