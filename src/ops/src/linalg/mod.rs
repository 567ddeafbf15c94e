//! Dense linear algebra.

mod eigen;
mod einsum;
mod factor;
mod norm;
mod product;
mod solve;
mod solver;
mod spectral;

pub use einsum::einsum;
pub use norm::{Norm, norm};
pub use product::{dot, dot_number, gemm, matmul};
pub(crate) use product::{matrices, operand};
pub use solver::Solver;
pub(crate) use solver::stack;
