//! The CPU device: SIMD loops over blocks, on a thread pool.
//!
//! A primitive makes a [`eval::Plan`] of its program, splits the work into [`parallel`] tasks, and reads the values
//! block by block. The loops that it runs on them are in `ferrofire_loops`.

mod compact;
mod device;
mod element;
mod eval;
mod fourier;
mod histogram;
mod info;
mod linear;
mod map;
mod parallel;
mod parts;
mod platform;
mod random;
mod recurrence;
mod reduce;
mod regions;
mod scan;
mod scatter;
mod sort;
#[cfg(test)]
mod tests;
mod transpose;
mod windows;

pub use device::device;
pub use platform::return_freed_memory;
