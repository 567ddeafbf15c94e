//! Runs a program that folds some dimensions, in an order that depends on nothing but the shape.
//!
//! The elements form an `inner` × `count` × `outer` box, whose lines run along `count`.

mod stages;
mod totals;

use std::ops::Range;

use ferrofire_core::{Program, Result, Shape, View};
pub use stages::{Stages, holds_lines};

use crate::eval::Prepared;

pub fn reduce(program: &Program, dims: Range<usize>, outputs: &[View]) -> Result<()> {
    match Prepared::of(program).stages.get_or_init(|| Stages::of(program, dims.clone(), outputs)) {
        Some(stages) => stages.run(program, dims, outputs),
        None => totals::fold(program, program.shape.split(dims.clone()), inner(&program.shape, &dims), outputs),
    }
}

fn inner(shape: &Shape, dims: &Range<usize>) -> usize {
    shape[..dims.start].iter().product()
}
