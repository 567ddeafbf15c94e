//! What went wrong.

use std::ffi::{CStr, c_char, c_int};
use std::ptr::null_mut;

use super::defines::af_err::{self, *};
use super::defines::dim_t;
use crate::arg::{Enum, Out};
use crate::{call, host};

const DESCRIPTIONS: &[(af_err, &CStr)] = &[
    (AF_SUCCESS, c"Success"),
    (AF_ERR_NO_MEM, c"Device out of memory"),
    (AF_ERR_DRIVER, c"Driver not available or incompatible"),
    (AF_ERR_RUNTIME, c"Runtime error"),
    (AF_ERR_INVALID_ARRAY, c"Invalid array"),
    (AF_ERR_ARG, c"Invalid input argument"),
    (AF_ERR_SIZE, c"Invalid input size"),
    (AF_ERR_TYPE, c"Function does not support this data type"),
    (AF_ERR_DIFF_TYPE, c"Input types are not the same"),
    (AF_ERR_BATCH, c"Invalid batch configuration"),
    (AF_ERR_DEVICE, c"The array is on another device"),
    (AF_ERR_NOT_SUPPORTED, c"Function not supported"),
    (AF_ERR_NOT_CONFIGURED, c"Not in this build"),
    (AF_ERR_NONFREE, c"Not in this build, for its licence"),
    (AF_ERR_NO_DBL, c"The device has no double precision"),
    (AF_ERR_NO_GFX, c"Graphics are unavailable"),
    (AF_ERR_NO_HALF, c"The device has no half precision"),
    (AF_ERR_LOAD_LIB, c"The backend cannot be loaded"),
    (AF_ERR_LOAD_SYM, c"A symbol cannot be loaded"),
    (AF_ERR_ARR_BKND_MISMATCH, c"The array belongs to another backend"),
    (AF_ERR_INTERNAL, c"Internal error"),
];

fn described(code: c_int) -> Option<(af_err, &'static CStr)> {
    DESCRIPTIONS.iter().copied().find(|&(known, _)| known as c_int == code)
}

/// Clients rely on getting only members of the enumeration.
pub(crate) fn known(code: c_int) -> Option<af_err> {
    described(code).map(|(known, _)| known)
}

/// The message of this thread's last failure, to be freed with `af_free_host`; it is then forgotten.
///
/// With no message, `*msg` is NULL and `*len` is 0; or, if `len` is NULL, `*msg` is an empty string.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_last_error(msg: Out<*mut c_char>, len: Out<dim_t>) {
    if msg.is_null() {
        return;
    }
    let message = call::take_last_error();
    let text = if message.is_empty() && !len.is_null() { None } else { host::string(&message).ok() };
    msg.set(text.unwrap_or(null_mut()));
    len.set(text.map_or(0, |_| message.len() as dim_t));
}

/// A few words for any code, in static memory.
#[unsafe(no_mangle)]
pub extern "C" fn af_err_to_string(err: Enum<af_err>) -> *const c_char {
    described(err.0).map_or(c"Unknown error", |(_, words)| words).as_ptr()
}
