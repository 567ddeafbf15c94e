//! Writes a program's values to the places that it computes.

use std::ops::Range;

use bytemuck::Pod;
use ferrofire_core::{Buffer, DType, Program, ReduceOp};

use crate::element::Elements;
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

pub fn fold_at(program: &Program, op: ReduceOp, output: &Buffer) {
    match (program.result_dtype(), op) {
        (DType::F64, ReduceOp::Sum) => fold_in_order(program, output, |a: f64, b| a + b),
        (DType::F64, ReduceOp::Product) => fold_in_order(program, output, |a: f64, b| a * b),
        (DType::F64, ReduceOp::Min) => fold_in_order(program, output, f64::min),
        (DType::F64, _) => fold_in_order(program, output, f64::max),
        (_, ReduceOp::Sum) => fold_in_order(program, output, u64::wrapping_add),
        (_, ReduceOp::Product) => fold_in_order(program, output, u64::wrapping_mul),
        (DType::S64, ReduceOp::Min) => fold_in_order(program, output, i64::min),
        (DType::S64, _) => fold_in_order(program, output, i64::max),
        (_, ReduceOp::Min) => fold_in_order(program, output, u64::min),
        (_, _) => fold_in_order(program, output, u64::max),
    }
}

/// On one thread, so that no race decides the order.
fn fold_in_order<T: Pod>(program: &Program, output: &Buffer, combine: impl Fn(T, T) -> T) {
    // SAFETY: the output is this call's to write, and the program does not read it.
    let totals = unsafe { Elements::<T>::of(output).slice_mut(0..output.bytes() / size_of::<T>()) };
    let plan = Plan::new(program);
    Evaluator::with(&plan, &mut |evaluator| {
        for block in plan.blocks(0..program.shape.len()) {
            let evaluator = evaluator.run(block);
            for (&value, &position) in evaluator.result::<T>(0).iter().zip(evaluator.result::<i64>(1)) {
                totals[position as usize] = combine(totals[position as usize], value);
            }
        }
    });
}
