//! Printing, array files, and facts about the library.

use std::ffi::{CStr, c_char, c_int, c_uint};
use std::sync::atomic::Ordering::Relaxed;

use ferrofire_core::Result;
use ferrofire_io::archive::{self, Reader};
use ferrofire_io::print::to_text;
use ferrofire_ops::example;
use ferrofire_ops::sparse::Matrix;

use super::defines::{af_array, af_dtype, af_err, af_someenum_t};
use crate::arg::{Enum, Flag, Out, Text, array, held, meanings};
use crate::call::{TRACES_ERRORS, answer, entry, produce};
use crate::{host, matrix, registry};

pub(crate) const REVISION: &CStr = c"ferrofire";
const DEFAULT_PRECISION: c_int = 4;

meanings!(af_someenum_t as (), else Argument; AF_ID => ());

fn text_of(name: &[u8], arr: af_array, precision: c_int, transpose: bool) -> Result<Vec<u8>> {
    let sparse = match matrix::held("arr", arr)? {
        Matrix::Dense(array) => return to_text(name, &array, precision, transpose),
        Matrix::Sparse(sparse) => sparse,
    };
    let format = format!("{:?}", sparse.format).to_uppercase();
    let mut text = [name, format!("\nStorage Format : AF_STORAGE_{format}\n{}\n", sparse.shape).as_bytes()].concat();
    for (part, array) in [b": Values", b": RowIdx", b": ColIdx"].into_iter().zip(sparse.parts()) {
        text.extend(to_text(&[name, part].concat(), array, precision, transpose)?);
    }
    Ok(text)
}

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
    entry("af_print_array", || text_of(b"No Name Array", arr, DEFAULT_PRECISION, true).map(|text| host::print(&text)))
}

/// Prints an array under the name `exp`, with `precision` decimals.
#[unsafe(no_mangle)]
pub extern "C" fn af_print_array_gen(exp: Text, arr: af_array, precision: c_int) -> af_err {
    entry("af_print_array_gen", || text_of(exp.get("exp")?, arr, precision, true).map(|text| host::print(&text)))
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
    answer("af_array_to_string", output, || host::string(&text_of(exp.get("exp")?, arr, precision, transpose.get())?))
}

/// Saves an array in a file under `key`, and gives its `index` there. Without `append`, it replaces the file's arrays.
///
/// If the call fails, the file keeps the arrays that it had. That failure is `AF_ERR_RUNTIME`. A file that is not empty
/// is replaced by renaming a new one, which needs permission to write in its folder. Nothing is appended to a damaged
/// file.
#[unsafe(no_mangle)]
pub extern "C" fn af_save_array(index: Out<c_int>, key: Text, arr: af_array, filename: Text, append: Flag) -> af_err {
    answer("af_save_array", index, || {
        let (key, path, array) = (key.get("key")?, &filename.path("filename")?, held("arr", arr)?);
        let index = if append.get() {
            archive::append(path, key, &array)?
        } else {
            archive::save(path, key, &array).map(|()| 0)?
        };
        Ok(index as c_int)
    })
}

/// Reads the array at `index` in a file, counting from 0. A truncated or corrupt file gives `AF_ERR_ARG`, though the
/// arrays before the damage can be read.
#[unsafe(no_mangle)]
pub extern "C" fn af_read_array_index(out: Out<af_array>, filename: Text, index: c_uint) -> af_err {
    produce("af_read_array_index", out, || {
        Reader::open(&filename.path("filename")?)?.read_index(index, registry::device()?)
    })
}

/// Reads the first array in a file that has this key.
#[unsafe(no_mangle)]
pub extern "C" fn af_read_array_key(out: Out<af_array>, filename: Text, key: Text) -> af_err {
    produce("af_read_array_key", out, || {
        Reader::open(&filename.path("filename")?)?.read_key(key.get("key")?, registry::device()?)
    })
}

/// The index of the first array in a file that has this key, or -1.
#[unsafe(no_mangle)]
pub extern "C" fn af_read_array_key_check(index: Out<c_int>, filename: Text, key: Text) -> af_err {
    answer("af_read_array_key_check", index, || {
        Ok(Reader::open(&filename.path("filename")?)?.find(key.get("key")?)?.map_or(-1, |index| index as c_int))
    })
}

/// Adds an array to itself: ArrayFire's example of how to write a function.
#[unsafe(no_mangle)]
pub extern "C" fn af_example_function(out: Out<af_array>, r#in: af_array, param: Enum<af_someenum_t>) -> af_err {
    produce("af_example_function", out, || param.get("param").and_then(|()| example::doubled(&array("in", r#in)?)))
}

/// Whether error messages, on every thread, end with the calls that led to them. At first they do not.
#[unsafe(no_mangle)]
pub extern "C" fn af_set_enable_stacktrace(is_enabled: c_int) -> af_err {
    TRACES_ERRORS.store(is_enabled != 0, Relaxed);
    af_err::AF_SUCCESS
}
