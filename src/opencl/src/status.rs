//! Turns OpenCL's status codes into errors.

use ferrofire_core::{Error, ErrorKind, Result};
use opencl3::error_codes::{CL_INVALID_BUFFER_SIZE, CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_HOST_MEMORY, ClError};

pub trait Status<T> {
    /// Names the function that gave this result in its error.
    fn of(self, function: &str) -> Result<T>;
}

impl<T, E: Into<ClError>> Status<T> for Result<T, E> {
    fn of(self, function: &str) -> Result<T> {
        self.map_err(|status| {
            let status = status.into();
            let kind = match status.0 {
                CL_INVALID_BUFFER_SIZE | CL_MEM_OBJECT_ALLOCATION_FAILURE | CL_OUT_OF_HOST_MEMORY => {
                    ErrorKind::NoMemory
                }
                _ => ErrorKind::Driver,
            };
            Error::new(kind, format!("{function} failed with {status}"))
        })
    }
}
