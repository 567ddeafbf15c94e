//! Turns the driver's status codes into errors.

use cudarc::driver::sys::CUresult;
use ferrofire_core::{Error, ErrorKind, Result};

/// Calls a function of the driver, and names it in the error.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::status::check(stringify!($function), cudarc::driver::sys::$function($($argument),*))
    };
}
pub(crate) use call;

pub fn check(function: &str, status: CUresult) -> Result<()> {
    let kind = match status {
        CUresult::CUDA_SUCCESS => return Ok(()),
        CUresult::CUDA_ERROR_OUT_OF_MEMORY => ErrorKind::NoMemory,
        _ => ErrorKind::Driver,
    };
    Err(Error::new(kind, format!("{function} failed with {status:?}")))
}
