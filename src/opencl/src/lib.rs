//! The OpenCL driver. It is opened at run time, and needs OpenCL 1.2.

mod discovery;
mod driver;
mod session;
mod status;

pub use discovery::{borrow, devices, oneapi_devices};
pub use driver::OpenCl;
pub use opencl3::types::{cl_command_queue, cl_context, cl_device_id};
