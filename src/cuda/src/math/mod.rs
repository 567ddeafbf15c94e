//! NVIDIA's mathematical libraries. Each is opened on first use, and works on the device's stream.

mod blas;
mod fft;
mod installed;
mod layers;
mod solver;

use std::collections::HashMap;
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

pub use blas::Cublas;
use cudarc::driver::sys::CUstream;
use ferrofire_core::{Buffer, DType, Lock, Result, ensure, error};
pub use fft::Cufft;
pub use installed::Installed;
pub use layers::Cudnn;
pub use solver::Cusolver;

use crate::driver::Cuda;
use crate::library::Library;

/// Calls a function of a [`Vendor`]'s library, whose parameters have exactly the types of the arguments.
macro_rules! invoke {
    ($vendor:expr, $name:expr; $($argument:expr),* $(,)?) => {{
        let (vendor, name): (&$crate::math::Vendor, &str) = (&$vendor, &$name);
        vendor.function(name).and_then(|address| {
            let function: unsafe extern "C" fn($(invoke!(@infer $argument)),*) -> std::ffi::c_int = std::mem::transmute(address);
            vendor.check(name, function($($argument),*))
        })
    }};
    (@infer $argument:expr) => { _ };
}
pub(crate) use invoke;

/// One library, for one device.
pub struct Vendor {
    cuda: &'static Cuda,
    library: &'static Library,
    /// The status with which it says that memory ran out.
    out_of_memory: c_int,
    functions: Lock<HashMap<String, usize>>,
    /// Its handle, which one thread uses at a time.
    handle: Lock<usize>,
}

impl Vendor {
    pub fn new(cuda: &'static Cuda, (library, _): &'static (Library, c_int), out_of_memory: c_int) -> Self {
        Self { cuda, library, out_of_memory, functions: Lock::default(), handle: Lock::default() }
    }

    /// Makes its handle with `create`, and gives that our stream with `set_stream`.
    pub fn started(self, create: &str, set_stream: &str) -> Option<Self> {
        let mut handle: *mut c_void = null_mut();
        // SAFETY: every library's two functions have these parameters.
        let start = |stream: CUstream| unsafe {
            invoke!(self, create; &raw mut handle)?;
            invoke!(self, set_stream; handle, stream)
        };
        self.cuda.with_stream(start).ok()?;
        self.handle.replace(handle as usize);
        Some(self)
    }

    /// Lends `work` the handle, with the device's context current.
    pub fn with_handle<T>(&self, work: impl FnOnce(usize) -> Result<T>) -> Result<T> {
        let handle = self.handle.lock();
        self.cuda.with_stream(|_| work(*handle))
    }

    pub fn function(&self, name: &str) -> Result<usize> {
        let mut known = self.functions.lock();
        if let Some(&address) = known.get(name) {
            return Ok(address);
        }
        // SAFETY: a function's address fits a `usize`.
        let found = unsafe { self.library.function(name) };
        let address = found.ok_or_else(|| error!(Driver, "NVIDIA's library has no {name}: it is too old"))?;
        Ok(*known.entry(name.into()).or_insert(address))
    }

    pub fn check(&self, name: &str, status: c_int) -> Result<()> {
        ensure!(status != self.out_of_memory, NoMemory, "{name} ran out of memory");
        ensure!(status == 0, Driver, "{name} failed with status {status}");
        Ok(())
    }
}

/// The device address of element number `offset`.
pub fn at(buffer: &Buffer, offset: usize, dtype: DType) -> usize {
    buffer.address().0 + offset * dtype.size()
}

/// Its `cudaDataType`.
pub fn data_type(dtype: DType) -> c_int {
    match dtype {
        DType::F32 => 0,
        DType::F64 => 1,
        DType::F16 => 2,
        DType::C32 => 4,
        DType::C64 => 5,
        _ => unreachable!("a library call on {dtype}"),
    }
}
