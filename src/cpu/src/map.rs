//! Stores a program's results.

use ferrofire_core::{Program, View};
use smallvec::SmallVec;

use crate::eval::{Plan, Stream};

pub fn map(program: &Program, outputs: &[View]) {
    let mut streams = SmallVec::<[Stream; 2]>::new();
    for (&result, output) in program.results.iter().zip(outputs) {
        streams.push(Stream::output(program.dtype(result), output));
    }
    // SAFETY: the outputs are those of the program and overlap nothing that it reads, and blocks are disjoint.
    Plan::writing(program, &streams).for_each_block(|evaluator, block| unsafe { evaluator.run_into(block, &streams) });
}
