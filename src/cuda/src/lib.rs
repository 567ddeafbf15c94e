//! The CUDA driver. It is opened at run time, and needs only NVIDIA's driver and NVRTC.

mod discovery;
mod driver;
mod library;
mod math;
mod nvrtc;
mod status;
#[cfg(test)]
mod tests;

pub use cudarc::driver::sys::CUstream as Stream;
pub use discovery::devices;
pub use driver::Cuda;
