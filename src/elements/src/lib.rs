//! The types of elements, and the operations on single ones.
#![forbid(unsafe_code)]

mod dtype;
mod op;
mod scalar;

pub use dtype::DType;
pub use op::{BinaryOp, ReduceOp, UnaryOp};
pub use scalar::Scalar;
