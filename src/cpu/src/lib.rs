//! The CPU device: SIMD loops over blocks, on a thread pool.
//!
//! A primitive makes a [`eval::Plan`] of its program, splits the work into [`parallel`] tasks, and reads the values
//! block by block. Its own loops go in [`simd::vectorized`], and [`with_type!`] picks their element type.

mod compact;
mod device;
pub mod element;
pub mod eval;
mod fourier;
mod histogram;
mod info;
mod linear;
mod map;
pub mod math;
mod monoid;
pub mod parallel;
mod platform;
mod random;
mod recurrence;
mod reduce;
mod regions;
mod scan;
mod scatter;
pub mod simd;
mod sort;
#[cfg(test)]
mod tests;
mod transpose;
mod windows;

pub use device::device;
