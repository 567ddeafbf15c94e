//! Choosing a backend.

use std::ffi::{c_int, c_uint};

use ferrofire_core::device::Backend;
use ferrofire_core::{ErrorKind, error};

use super::defines::{af_array, af_backend, af_err};
use crate::arg::{Enum, Out, meanings};
use crate::call::{answer, entry};
use crate::matrix;
use crate::registry::{self, BACKENDS};

meanings! {
    af_backend as Option<Backend>, else NoBackend;
    AF_BACKEND_DEFAULT => None,
    AF_BACKEND_CPU => Some(Backend::Cpu),
    AF_BACKEND_CUDA => Some(Backend::Cuda),
    AF_BACKEND_OPENCL => Some(Backend::OpenCl),
    AF_BACKEND_ONEAPI => Some(Backend::OneApi),
}

fn name(backend: Backend) -> af_backend {
    match backend {
        Backend::Cpu => af_backend::AF_BACKEND_CPU,
        Backend::Cuda => af_backend::AF_BACKEND_CUDA,
        Backend::OpenCl => af_backend::AF_BACKEND_OPENCL,
        Backend::OneApi => af_backend::AF_BACKEND_ONEAPI,
    }
}

fn available() -> impl Iterator<Item = Backend> {
    let is_own = |backend| registry::offered() == backend as usize;
    BACKENDS.into_iter().filter(move |&backend| is_own(backend) || registry::devices(backend).is_ok())
}

/// Chooses this thread's backend. If it cannot run, the message says why.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_backend(bknd: Enum<af_backend>) -> af_err {
    entry("af_set_backend", || {
        let chosen = bknd
            .get("bknd")
            .and_then(|backend| registry::set_backend(backend.unwrap_or_else(registry::default_backend)));
        chosen.map_err(|refusal| match refusal.kind() {
            ErrorKind::NoBackend if !registry::is_unified() => error!(Argument, "{refusal}"),
            _ => refusal,
        })
    })
}

/// How many backends can run.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_backend_count(num_backends: Out<c_uint>) -> af_err {
    answer("af_get_backend_count", num_backends, || Ok(available().count() as c_uint))
}

/// The backends that can run, as a mask of `af_backend` values.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_available_backends(backends: Out<c_int>) -> af_err {
    answer("af_get_available_backends", backends, || Ok(available().map(|backend| backend as c_int).sum()))
}

/// The backend that made an array.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_backend_id(backend: Out<af_backend>, r#in: af_array) -> af_err {
    answer("af_get_backend_id", backend, || Ok(name(matrix::any("in", r#in)?.values().device().info().backend)))
}

/// This thread's backend.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_active_backend(backend: Out<af_backend>) -> af_err {
    answer("af_get_active_backend", backend, || Ok(name(registry::backend())))
}

/// The device that holds an array.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_device_id(device: Out<c_int>, r#in: af_array) -> af_err {
    answer("af_get_device_id", device, || {
        let own = matrix::any("in", r#in)?.values().device();
        let number =
            registry::number_of(own).ok_or_else(|| error!(WrongDevice, "in is on a device that was deleted"))?;
        Ok(number as c_int)
    })
}
