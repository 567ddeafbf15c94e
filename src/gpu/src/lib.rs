//! The device for any GPU: code generation, kernels and launch plans.
//!
//! A [`Gpu`] implements every primitive once, over a [`Driver`] that only holds memory, compiles text and launches
//! kernels. `docs/gpu.md` explains how to add a kernel.
#![forbid(unsafe_code)]

mod device;
mod driver;
mod evaluator;
mod factor;
mod fourier;
mod fused;
mod groups;
mod kernel;
mod products;
mod random;
mod recurrence;
mod regions;
mod sort;
mod staging;
mod windows;

pub use device::Gpu;
pub use driver::{Blas, Capabilities, Dialect, Driver, FftLibrary, Kernel, Lapack, Layers};
pub use kernel::{Arguments, cache_folder, set_cache_folder};
pub use staging::Staged;
