//! Finds two steps of float arithmetic that one loop can compute.

use ferrofire_core::{BinaryOp, Code, Op, Value};
use ferrofire_loops::kernel::Kernel;
use ferrofire_loops::pairs::{Outer, pair};

/// A step, and the operand that it computes along with it.
pub struct Pair {
    pub inner: Value,
    pub kernel: Kernel,
    pub operands: [Value; 3],
}

/// The pair that ends in `step`, if there is one. `is_spare` tells whether an operand is needed for nothing else.
pub fn ending_in(
    code: &Code,
    step: Value,
    is_spare: impl Fn(Value) -> bool,
    is_single: &dyn Fn(Value) -> bool,
) -> Option<Pair> {
    let (op, left, right) = arithmetic(code, step)?;
    [(left, right), (right, left)].into_iter().filter(|&(inner, _)| is_spare(inner)).find_map(|(inner, c)| {
        let (first, a, b) = match arithmetic(code, inner)? {
            (BinaryOp::Sub, a, _) if is_single(a) => return None,
            (first, a, b) if is_single(a) => (first, b, a),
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
        let singles = [b, c].map(is_single);
        let kernel = pair(code.steps[step as usize].dtype, first, outer, singles);
        Some(Pair { inner, kernel, operands: [a, b, c] })
    })
}

/// The step's operation and operands, if it is so quick that its loads and stores take most of its time.
fn arithmetic(code: &Code, step: Value) -> Option<(BinaryOp, Value, Value)> {
    let Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul), a, b) = code.steps[step as usize].op else {
        return None;
    };
    code.steps[step as usize].dtype.is_real_float().then_some((op, a, b))
}
