//! The CUDA driver.

use ferrofire_core::{DeviceRef, Result, error};

/// Every CUDA device, fastest first.
pub fn devices() -> Result<Vec<DeviceRef>> {
    Err(error!(NoBackend, "this build has no CUDA backend"))
}
