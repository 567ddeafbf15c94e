//! One loop for two steps of float arithmetic, which saves storing the first. Each still rounds its own result.

use std::ops::{Add, Mul, Sub};

use ferrofire_core::{BinaryOp, Op, Program, Value};

use super::kernel::{Kernel, Single, binary_with, recall, ternary_with};
use crate::with_type;

/// A step, and the operand that it computes along with it.
pub struct Pair {
    pub inner: Value,
    pub kernel: Kernel,
    pub operands: [Value; 3],
}

/// What the second step makes of the first one's result.
#[derive(Clone, Copy)]
enum Outer {
    Plus,
    Minus,
    TakenFrom,
    Times,
    Squared,
}

/// The pair that ends in `step`, if there is one. `is_spare` tells whether an operand is needed for nothing else.
pub fn ending_in(program: &Program, step: Value, is_spare: impl Fn(Value) -> bool) -> Option<Pair> {
    let (op, left, right) = arithmetic(program, step)?;
    [(left, right), (right, left)].into_iter().filter(|&(inner, _)| is_spare(inner)).find_map(|(inner, c)| {
        let (first, a, b) = match arithmetic(program, inner)? {
            (BinaryOp::Sub, a, _) if program.is_scalar(a) => return None,
            (first, a, b) if program.is_scalar(a) => (first, b, a),
            plain => plain,
        };
        let (outer, c) = match op {
            BinaryOp::Mul if c == inner => (Outer::Squared, b),
            _ if c == inner => return None,
            BinaryOp::Add => (Outer::Plus, c),
            BinaryOp::Mul => (Outer::Times, c),
            _ if inner == left => (Outer::Minus, c),
            _ => (Outer::TakenFrom, c),
        };
        let singles = [b, c].map(|value| program.is_scalar(value));
        let kernel = with_type!(program.dtype(step), T in float => match first {
            BinaryOp::Add => kernel(|a: T, b| a + b, outer, singles),
            BinaryOp::Sub => kernel(|a: T, b| a - b, outer, singles),
            _ => kernel(|a: T, b| a * b, outer, singles),
        });
        Some(Pair { inner, kernel, operands: [a, b, c] })
    })
}

/// The step's operation and operands, if it is so quick that its loads and stores take most of its time.
fn arithmetic(program: &Program, step: Value) -> Option<(BinaryOp, Value, Value)> {
    let Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul), a, b) = program.steps[step as usize].op else {
        return None;
    };
    program.dtype(step).is_real_float().then_some((op, a, b))
}

fn kernel<T, F: Fn(T, T) -> T + Copy>(_: F, outer: Outer, singles: [bool; 2]) -> Kernel
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
{
    match outer {
        Outer::Plus => ternary_with(singles, |a, b, c| recall::<F>()(a, b) + c),
        Outer::Minus => ternary_with(singles, |a, b, c| recall::<F>()(a, b) - c),
        Outer::TakenFrom => ternary_with(singles, |a, b, c| c - recall::<F>()(a, b)),
        Outer::Times => ternary_with(singles, |a, b, c| recall::<F>()(a, b) * c),
        Outer::Squared => {
            let single = if singles[0] { Single::Right } else { Single::Neither };
            binary_with(single, |a, b| recall::<F>()(a, b) * recall::<F>()(a, b))
        }
    }
}
