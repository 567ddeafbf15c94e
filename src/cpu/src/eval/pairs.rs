//! Finds two steps of float arithmetic that one loop can compute.

use ferrofire_core::{BinaryOp, Op, Program, Value};
use ferrofire_loops::kernel::Kernel;
use ferrofire_loops::pairs::{Outer, pair};

/// A step, and the operand that it computes along with it.
pub struct Pair {
    pub inner: Value,
    pub kernel: Kernel,
    pub operands: [Value; 3],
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
        let kernel = pair(program.dtype(step), first, outer, singles);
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
