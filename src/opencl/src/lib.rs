//! The OpenCL driver. It is opened at run time, and needs OpenCL 1.2.

mod discovery;
mod driver;
mod status;

pub use discovery::devices;
