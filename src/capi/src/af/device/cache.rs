//! Where compiled kernels are kept.

use std::ffi::{c_char, c_int};

use ferrofire_core::ensure;

use crate::af::defines::af_err;
use crate::arg::{self, Text};
use crate::call::entry;

/// Chooses the folder. Unless `override_env`, `AF_JIT_KERNEL_CACHE_DIRECTORY` comes first.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_kernel_cache_directory(path: Text, override_env: c_int) -> af_err {
    entry("af_set_kernel_cache_directory", || {
        path.path("path").map(|path| ferrofire_gpu::set_cache_folder(&path, override_env != 0))
    })
}

/// With a NULL `path`, gives the name's length. Otherwise copies the name, with no NUL, to `*length` bytes at `path`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn af_get_kernel_cache_directory(length: *mut usize, path: *mut c_char) -> af_err {
    entry("af_get_kernel_cache_directory", || {
        let name = crate::host::name_of(&ferrofire_gpu::cache_folder());
        // SAFETY: the caller passes one length.
        let length = unsafe { &mut *arg::non_null("length", length)? };
        if path.is_null() {
            *length = name.len();
            return Ok(());
        }
        ensure!(*length >= name.len(), Size, "length is {length}, but the name has {} bytes", name.len());
        // SAFETY: the caller's buffer has `length` bytes.
        unsafe { arg::slice_mut("path", path.cast(), name.len()) }.map(|target| target.copy_from_slice(&name))
    })
}
