//! Sharing streams and devices with clients' CUDA code.

use std::ffi::{c_int, c_int as cublasMath_t};

use ferrofire_core::device::Backend;
use ferrofire_core::{DeviceRef, Result, catch_up, ensure, error};
use ferrofire_cuda::{Cuda, Stream as cudaStream_t};
use ferrofire_gpu::Gpu;

use super::defines::af_err;
use crate::arg::Out;
use crate::call::{answer, entry};
use crate::registry;

fn driver(device: impl FnOnce() -> Result<DeviceRef>) -> Result<&'static Cuda> {
    registry::require(Backend::Cuda)?;
    Ok(Gpu::driver_of(device()?).expect("a CUDA device"))
}

/// Lends the stream on which a device does all its work, in its primary context.
#[unsafe(no_mangle)]
pub extern "C" fn afcu_get_stream(stream: Out<cudaStream_t>, id: c_int) -> af_err {
    answer("afcu_get_stream", stream, || {
        let cuda = driver(|| registry::numbered(id))?;
        catch_up(registry::numbered(id)?).and_then(|()| cuda.stream())
    })
}

/// CUDA's number for a device. Ours are sorted by speed.
#[unsafe(no_mangle)]
pub extern "C" fn afcu_get_native_id(nativeid: Out<c_int>, id: c_int) -> af_err {
    answer("afcu_get_native_id", nativeid, || Ok(driver(|| registry::numbered(id))?.ordinal))
}

/// Chooses this thread's device by CUDA's number for it.
#[unsafe(no_mangle)]
pub extern "C" fn afcu_set_native_id(nativeid: c_int) -> af_err {
    entry("afcu_set_native_id", || {
        registry::require(Backend::Cuda)?;
        let is_wanted = |&device: &DeviceRef| driver(|| Ok(device)).is_ok_and(|cuda| cuda.ordinal == nativeid);
        let number = registry::devices(Backend::Cuda)?.iter().position(is_wanted);
        let number =
            number.ok_or_else(|| error!(Argument, "nativeid is {nativeid}, which is no device that we can use"))?;
        registry::set_device(number as c_int).map(drop)
    })
}

/// Sets the mode of the active device's cuBLAS handle, which by default keeps f32 in full.
#[unsafe(no_mangle)]
pub extern "C" fn afcu_cublasSetMathMode(mode: cublasMath_t) -> af_err {
    entry("afcu_cublasSetMathMode", || {
        let cuda = driver(registry::device)?;
        // 16 is a flag, which forbids sums in reduced precision.
        ensure!(matches!(mode & !16, 0..=8), Argument, "mode is {mode}, which is no valid cublasMath_t");
        cuda.set_math_mode(mode)
    })
}
