//! Describing, choosing and waiting for devices.

use std::ffi::{c_char, c_int};
use std::fmt::Write;

use ferrofire_core::Result;
use ferrofire_cuda::Cuda;
use ferrofire_gpu::Gpu;

use crate::af::defines::af_err;
use crate::af::util::REVISION;
use crate::arg::{Flag, Out, non_null};
use crate::call::{answer, entry};
use crate::{host, registry};

/// In ArrayFire's layout, which applications parse.
fn description() -> Result<String> {
    let (backend, active) = (registry::backend(), registry::device_number());
    let (devices, revision) = (registry::devices(backend)?, REVISION.to_string_lossy());
    let system = match std::env::consts::OS {
        "windows" => "Windows",
        "macos" => "Mac OSX",
        _ => "Linux",
    };
    let mut text = format!("ArrayFire v3.10.0 ({backend}, 64-bit {system}, build {revision})\n");
    if let Some(preamble) = &devices[0].info().preamble {
        _ = writeln!(text, "{preamble}");
    }
    for (number, device) in devices.iter().enumerate() {
        let [open, close] = if number == active { ['[', ']'] } else { ['-', '-'] };
        _ = writeln!(text, "{open}{number}{close} {}", device.info().summary);
    }
    if let Some(cuda) = Gpu::driver_of::<Cuda>(devices[active]) {
        _ = writeln!(text, "Libraries: {}", cuda.libraries());
    }
    let preferred = registry::BACKENDS.into_iter().take_while(|&other| other != backend && registry::is_unified());
    for absence in preferred.filter_map(|other| registry::devices(other).err()) {
        _ = writeln!(text, "{absence}");
    }
    Ok(text)
}

/// Starts this thread's device, which the first array would otherwise do.
#[unsafe(no_mangle)]
pub extern "C" fn af_init() -> af_err {
    entry("af_init", || registry::device().map(drop))
}

/// Prints the version, the backend's devices with the active one in brackets, and why a faster backend is absent.
#[unsafe(no_mangle)]
pub extern "C" fn af_info() -> af_err {
    entry("af_info", || description().map(|text| host::print(text.as_bytes())))
}

/// What `af_info` prints, to be freed with `af_free_host`. `verbose` changes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn af_info_string(str: Out<*mut c_char>, verbose: Flag) -> af_err {
    _ = verbose;
    answer("af_info_string", str, || host::string(description()?.as_bytes()))
}

/// The active device's name, platform, toolkit and compute version, in buffers of 64, 10, 64 and 10 bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_device_info(
    d_name: *mut c_char,
    d_platform: *mut c_char,
    d_toolkit: *mut c_char,
    d_compute: *mut c_char,
) -> af_err {
    entry("af_device_info", || {
        let info = registry::described_device()?.info();
        let fields = [
            (non_null("d_name", d_name)?, 64, &info.name),
            (non_null("d_platform", d_platform)?, 10, &info.backend.to_string()),
            (non_null("d_toolkit", d_toolkit)?, 64, &info.toolkit),
            (non_null("d_compute", d_compute)?, 10, &info.compute),
        ];
        for (buffer, capacity, text) in fields {
            // SAFETY: the caller's buffers have these sizes.
            unsafe { host::copy_text(buffer, capacity, &text.as_bytes()[..text.floor_char_boundary(capacity - 1)]) };
        }
        Ok(())
    })
}

/// How many devices the backend has. None is started.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_device_count(num_of_devices: Out<c_int>) -> af_err {
    answer("af_get_device_count", num_of_devices, || {
        Ok(registry::devices(registry::backend()).map_or(0, <[_]>::len) as c_int)
    })
}

/// Whether a device computes in f64.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_dbl_support(available: Out<bool>, device: c_int) -> af_err {
    answer("af_get_dbl_support", available, || Ok(registry::numbered(device)?.info().has_f64))
}

/// Whether a device takes f16 arrays, which all do.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_half_support(available: Out<bool>, device: c_int) -> af_err {
    answer("af_get_half_support", available, || registry::numbered(device).map(|_| true))
}

/// Chooses this thread's device. The CPU backend has only device 0.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_device(device: c_int) -> af_err {
    entry("af_set_device", || registry::set_device(device).map(drop))
}

/// This thread's device.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_device(device: Out<c_int>) -> af_err {
    answer("af_get_device", device, || Ok(registry::device_number() as c_int))
}

/// Waits for a device's queued work; -1 is the active device.
#[unsafe(no_mangle)]
pub extern "C" fn af_sync(device: c_int) -> af_err {
    entry("af_sync", || {
        let device = if device == -1 { registry::device() } else { registry::numbered(device) }?;
        ferrofire_core::catch_up(device).and_then(|()| device.synchronize())
    })
}
