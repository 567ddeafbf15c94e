//! Vector loops over plain memory, on one thread.
//!
//! They take most of the CPU device's time to compile, and know nothing of arrays or programs, so they are seldom
//! rebuilt. Each goes in [`simd::vectorized`], and [`with_type!`] picks its element type.

pub mod arithmetic;
pub mod bypass;
pub mod cast;
pub mod fold;
pub mod kernel;
pub mod math;
mod monoid;
pub mod pairs;
pub mod running;
pub mod runs;
pub mod simd;
pub mod small;
pub mod sort;
pub mod transpose;
mod types;

pub use ferrofire_elements::DType;
