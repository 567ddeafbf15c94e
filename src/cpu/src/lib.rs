//! The CPU device: SIMD loops over blocks, on a thread pool.

pub mod math;
pub mod simd;
