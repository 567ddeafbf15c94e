//! Calls the driver, and turns its status codes into errors.
//!
//! cudarc lends only its declarations. It would open `libcuda.so`, which may be the toolkit's stub.

use std::ffi::{CStr, c_char, c_int};
use std::path::Path;
use std::sync::{LazyLock, OnceLock};

use cudarc::driver::sys::CUresult;
use ferrofire_core::{Error, ErrorKind, Result, error};

use crate::library::Library;

pub const DRIVER_FILE: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };
pub static DRIVER: LazyLock<Option<Library>> = LazyLock::new(|| Library::open(Path::new(DRIVER_FILE)));

/// Calls a function of the driver, and names it in the error.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {{
        static ADDRESS: std::sync::OnceLock<Option<usize>> = std::sync::OnceLock::new();
        let declared: unsafe fn($(call!(@infer $argument)),*) -> _ = cudarc::driver::sys::$function;
        match $crate::status::resolve(declared, stringify!($function), &ADDRESS) {
            Ok(function) => $crate::status::check(stringify!($function), function($($argument),*)),
            Err(error) => Err(error),
        }
    }};
    (@infer $argument:expr) => { _ };
}
pub(crate) use call;

/// The type of one of cudarc's wrappers.
pub trait Declaration {
    /// That of the driver's own function. A newer driver's status may be no member of cudarc's enumeration.
    type Function: Copy;
}

macro_rules! declarations {
    ($($first:ident $($rest:ident)*)?) => {
        impl<$($first, $($rest),*)?> Declaration for unsafe fn($($first, $($rest),*)?) -> CUresult {
            type Function = unsafe extern "C" fn($($first, $($rest),*)?) -> c_int;
        }
        $(declarations!($($rest)*);)?
    };
}
declarations!(A B C D E F G H I J K);

/// # Safety
/// The function called `name` is as declared, and `address` serves no other.
#[inline]
pub unsafe fn resolve<D: Declaration>(_: D, name: &str, address: &OnceLock<Option<usize>>) -> Result<D::Function> {
    // SAFETY: a function's address fits a `usize`.
    let found = address.get_or_init(|| unsafe { DRIVER.as_ref()?.function(name) });
    // SAFETY: the caller's promise.
    let function = found.as_ref().map(|address| unsafe { std::mem::transmute_copy(address) });
    function.ok_or_else(|| error!(Driver, "NVIDIA's driver has no {name}: it is too old"))
}

#[inline]
pub fn check(function: &str, status: c_int) -> Result<()> {
    if status == CUresult::CUDA_SUCCESS as c_int { Ok(()) } else { Err(failure(function, status)) }
}

#[cold]
fn failure(function: &str, status: c_int) -> Error {
    type Namer = unsafe extern "C" fn(c_int, *mut *const c_char) -> c_int;
    // SAFETY: the type is that of cuda.h, and on success the name is a static string.
    let name = DRIVER.as_ref().and_then(|driver| unsafe {
        let mut name = std::ptr::null();
        (driver.function::<Namer>("cuGetErrorName")?(status, &mut name) == 0).then(|| CStr::from_ptr(name))
    });
    let kind =
        if status == CUresult::CUDA_ERROR_OUT_OF_MEMORY as c_int { ErrorKind::NoMemory } else { ErrorKind::Driver };
    let name = name.map_or(format!("status {status}"), |name| name.to_string_lossy().into_owned());
    Error::new(kind, format!("{function} failed with {name}"))
}
