//! The OpenCL driver.

use ferrofire_core::{DeviceRef, Result, error};

/// Every OpenCL device, fastest first.
pub fn devices() -> Result<Vec<DeviceRef>> {
    Err(error!(NoBackend, "this build has no OpenCL backend"))
}
