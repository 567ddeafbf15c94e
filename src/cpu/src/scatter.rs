//! Writes a program's values to the places that it computes.

use std::ops::Range;

use bytemuck::Pod;
use ferrofire_core::{Buffer, DType, Program, ReduceOp, Result};

use crate::element::Elements;
use crate::eval::{Evaluator, Plan};
use crate::parallel::piece;
use ferrofire_loops::with_type;

/// Where so many positions follow each other, as in whole columns, their values are copied together.
const STRETCH: usize = 16;

pub fn scatter(program: &Program, output: &Buffer) {
    let (dtype, index) = (program.result_dtype(), program.dtype(program.results[1]));
    let (address, len) = (output.address().0, output.bytes() / dtype.size());
    let write = |evaluator: &mut Evaluator, block: Range<usize>| {
        let evaluator = evaluator.run(block);
        with_type!(dtype, T in bits => with_type!(index, I in index => {
            let (values, positions) = (evaluator.result::<T>(0), evaluator.result::<I>(1));
            for (values, positions) in values.chunks(STRETCH).zip(positions.chunks(STRETCH)) {
                let first = positions[0] as usize;
                let follows = |(n, &position): (I, &I)| position.wrapping_sub(n) == positions[0];
                let is_run = first < len.saturating_sub(STRETCH)
                    && positions.get(STRETCH - 1).is_some_and(|last| follows((STRETCH as I - 1, last)))
                    && (0..).zip(&positions[..STRETCH]).fold(true, |all, own| all & follows(own));
                if is_run {
                    // SAFETY: as below.
                    unsafe { (address as *mut T).add(first).copy_from_nonoverlapping(values.as_ptr(), STRETCH) };
                    continue;
                }
                for (&value, &position) in values.iter().zip(positions).filter(|own| (*own.1 as usize) < len) {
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

pub fn fold_at(program: &Program, op: ReduceOp, output: &Buffer, len: usize) -> Result<()> {
    let job = Job { program, output, len };
    match (program.result_dtype(), op) {
        (DType::F64, ReduceOp::Sum) => job.fold(-0.0, |a: f64, b| a + b),
        (DType::F64, ReduceOp::Product) => job.fold(1.0, |a: f64, b| a * b),
        (DType::F64, ReduceOp::Min) => job.fold(f64::NAN, f64::min),
        (DType::F64, _) => job.fold(f64::NAN, f64::max),
        (_, ReduceOp::Sum) => job.fold(0, u64::wrapping_add),
        (_, ReduceOp::Product) => job.fold(1, u64::wrapping_mul),
        (DType::S64, ReduceOp::Min) => job.fold(i64::MAX, i64::min),
        (DType::S64, _) => job.fold(i64::MIN, i64::max),
        (_, ReduceOp::Min) => job.fold(u64::MAX, u64::min),
        (_, _) => job.fold(0, u64::max),
    }
}

struct Job<'a> {
    program: &'a Program,
    output: &'a Buffer,
    len: usize,
}

impl Job<'_> {
    /// A part has enough values to pay for a thread, and for totals of its own.
    const LEAST_PART: usize = 1 << 15;
    const VALUES_PER_TOTAL: usize = 4;
    const MAX_PARTS: usize = 16;

    /// The sizes alone decide the parts, so neither a race nor the number of threads changes the order.
    fn fold<T: Pod + Send + Sync>(&self, neutral: T, combine: impl Fn(T, T) -> T + Sync) -> Result<()> {
        let (&Self { program, output, len }, count) = (self, self.program.shape.len());
        let parts = (count / (Self::VALUES_PER_TOTAL * len).max(Self::LEAST_PART)).clamp(1, Self::MAX_PARTS);
        let (plan, spare) = (Plan::new(program), Buffer::scratch(output.device(), (parts - 1) * len * size_of::<T>())?);
        // SAFETY: the program reads neither buffer, and each part's totals are borrowed once at a time.
        let totals_of = |part: usize| unsafe {
            match part {
                0 => Elements::<T>::of(output).slice_mut(0..len),
                _ => Elements::of(&spare).slice_mut((part - 1) * len..part * len),
            }
        };
        plan.for_each_task(parts, |evaluator, part| {
            let totals = totals_of(part);
            if part > 0 {
                totals.fill(neutral);
            }
            for block in plan.blocks(piece(part, count.div_ceil(parts), count)) {
                let evaluator = evaluator.run(block);
                for (&value, &position) in evaluator.result::<T>(0).iter().zip(evaluator.result::<i64>(1)) {
                    totals[position as usize] = combine(totals[position as usize], value);
                }
            }
        });
        for part in 1..parts {
            totals_of(0).iter_mut().zip(totals_of(part)).for_each(|(total, other)| *total = combine(*total, *other));
        }
        Ok(())
    }
}
