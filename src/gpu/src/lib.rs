//! The device for any GPU: code generation, kernels and launch plans.
//!
//! A [`Gpu`] implements every primitive once, over a [`Driver`] that only holds memory, compiles text and launches
//! kernels. `docs/gpu.md` explains how to add a kernel.
#![forbid(unsafe_code)]

mod device;
mod driver;
mod evaluator;
mod fused;
mod kernel;
mod random;
mod sort;

pub use device::Gpu;
pub use driver::{Capabilities, Dialect, Driver, Kernel};
pub use kernel::Arguments;
