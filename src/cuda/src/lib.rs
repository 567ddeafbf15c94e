//! The CUDA driver. It is opened at run time, and needs only NVIDIA's driver and NVRTC.

mod batch;
mod discovery;
mod driver;
mod launch;
mod library;
mod math;
mod nvrtc;
mod status;
#[cfg(test)]
mod tests;

pub use cudarc::driver::sys::CUstream as Stream;
pub use discovery::{devices, submit};
pub use driver::Cuda;
