//! One loop for two steps of float arithmetic, which saves storing the first. Each still rounds its own result.

use std::ops::{Add, Mul, Sub};

use ferrofire_elements::{BinaryOp, DType};

use crate::kernel::{Kernel, Single, binary_with, recall, ternary_with};
use crate::with_type;

/// What the second step makes of the first one's result.
#[derive(Clone, Copy)]
pub enum Outer {
    Plus,
    Minus,
    TakenFrom,
    Times,
    Squared,
}

/// `first` adds, subtracts or multiplies. `singles` tells which of the last two operands is a single element.
pub fn pair(dtype: DType, first: BinaryOp, outer: Outer, singles: [bool; 2]) -> Kernel {
    with_type!(dtype, T in float => match first {
        BinaryOp::Add => kernel(|a: T, b| a + b, outer, singles),
        BinaryOp::Sub => kernel(|a: T, b| a - b, outer, singles),
        _ => kernel(|a: T, b| a * b, outer, singles),
    })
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
