//! Stores a program's results.

use std::slice::{from_raw_parts, from_raw_parts_mut};

use ferrofire_core::{Op, Program, Step, View};
use smallvec::SmallVec;

use crate::eval::{Plan, Stream};
use crate::parallel::copy;
use crate::transpose::transpose;

/// A program that is one load may be a plain copy, which needs no plan.
#[inline]
fn only_load(program: &Program) -> Option<Stream<'_>> {
    let [Step { dtype, op: Op::Load { buffer, access } }] = program.steps[..] else { return None };
    let (buffer, access) = (&program.buffers[buffer as usize], &program.accesses[access as usize]);
    Some(Stream::input(&program.shape, dtype, Some(buffer), access))
}

pub fn map(program: &Program, outputs: &[View]) {
    if let (Some(from), [output]) = (only_load(program), outputs) {
        let (whole, size) = (0..program.shape.len(), program.result_dtype().size());
        let to = Stream::output(program.result_dtype(), output);
        if let Some((from, to)) = from.contiguous(&whole).zip(to.contiguous(&whole)) {
            // SAFETY: both are whole stretches of their buffers, and the output overlaps nothing that is read.
            return unsafe { copy(from_raw_parts_mut(to, whole.end * size), from_raw_parts(from, whole.end * size)) };
        }
    }
    if let [output] = outputs
        && let Some(transposition) = program.transposition(output)
    {
        return transpose(program.result_dtype(), &transposition, output);
    }
    let mut streams = SmallVec::<[Stream; 2]>::new();
    for (&result, output) in program.results.iter().zip(outputs) {
        streams.push(Stream::output(program.dtype(result), output));
    }
    // SAFETY: the outputs are those of the program and overlap nothing that it reads, and blocks are disjoint.
    Plan::writing(program, &streams).for_each_block(|evaluator, block| unsafe { evaluator.run_into(block, &streams) });
}
