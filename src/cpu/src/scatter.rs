//! Writes a program's values to the places that it computes.

use std::ops::Range;

use ferrofire_core::{Buffer, DType, Program};

use crate::eval::{Evaluator, Plan};
use ferrofire_loops::with_type;

pub fn scatter(program: &Program, output: &Buffer) {
    let (dtype, index) = (program.result_dtype(), program.dtype(program.results[1]));
    let (address, len) = (output.address().0, output.bytes() / dtype.size());
    let write = |evaluator: &mut Evaluator, block: Range<usize>| {
        let evaluator = evaluator.run(block);
        with_type!(dtype, T in bits => with_type!(index, I in index => {
            for (&value, &position) in evaluator.result::<T>(0).iter().zip(evaluator.result::<I>(1)) {
                if (position as usize) < len {
                    // SAFETY: it is inside the buffer, which nothing reads. Of racing stores, one lands whole.
                    unsafe { (address as *mut T).add(position as usize).write_volatile(value) };
                }
            }
        }));
    };
    let plan = Plan::new(program);
    if dtype != DType::C64 {
        return plan.for_each_block(write);
    }
    // An element takes two stores, which threads could interleave.
    Evaluator::with(&plan, &mut |evaluator| {
        plan.blocks(0..program.shape.len()).for_each(|block| write(evaluator, block));
    });
}
