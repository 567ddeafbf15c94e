//! Printing, and facts about the library.

use std::ffi::{CStr, c_char, c_int};

use ferrofire_io::print::to_text;

use super::defines::{af_array, af_dtype, af_err};
use crate::arg::{Enum, Flag, Out, Text, held};
use crate::call::{answer, entry};
use crate::host;

pub(crate) const REVISION: &CStr = c"ferrofire";
const DEFAULT_PRECISION: c_int = 4;

/// The name of this build, in static memory.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_revision() -> *const c_char {
    REVISION.as_ptr()
}

/// The version of ArrayFire whose interface this is: 3.10.0.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_version(major: Out<c_int>, minor: Out<c_int>, patch: Out<c_int>) -> af_err {
    entry("af_get_version", || {
        let outs = [major.require("major")?, minor.require("minor")?, patch.require("patch")?];
        outs.into_iter().zip([3, 10, 0]).for_each(|(out, number)| out.set(number));
        Ok(())
    })
}

/// The bytes of one element.
#[unsafe(no_mangle)]
pub extern "C" fn af_get_size_of(size: Out<usize>, r#type: Enum<af_dtype>) -> af_err {
    answer("af_get_size_of", size, || Ok(r#type.get("type")?.size()))
}

/// Prints an array to standard output, with four decimals.
#[unsafe(no_mangle)]
pub extern "C" fn af_print_array(arr: af_array) -> af_err {
    entry("af_print_array", || {
        to_text(b"No Name Array", &held("arr", arr)?, DEFAULT_PRECISION, true).map(|text| host::print(&text))
    })
}

/// Prints an array under the name `exp`, with `precision` decimals.
#[unsafe(no_mangle)]
pub extern "C" fn af_print_array_gen(exp: Text, arr: af_array, precision: c_int) -> af_err {
    entry("af_print_array_gen", || {
        to_text(exp.get("exp")?, &held("arr", arr)?, precision, true).map(|text| host::print(&text))
    })
}

/// What `af_print_array_gen` prints, to be freed with `af_free_host`. Without `transpose`, each line is a column.
#[unsafe(no_mangle)]
pub extern "C" fn af_array_to_string(
    output: Out<*mut c_char>,
    exp: Text,
    arr: af_array,
    precision: c_int,
    transpose: Flag,
) -> af_err {
    answer("af_array_to_string", output, || {
        host::string(&to_text(exp.get("exp")?, &held("arr", arr)?, precision, transpose.get())?)
    })
}
