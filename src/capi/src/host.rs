//! Host memory, names of files and output, which belong to the client's C runtime.

use std::ffi::{c_char, c_void};
use std::path::{Path, PathBuf};

use ferrofire_core::{Result, ensure};

/// Memory that the client frees with `af_free_host`.
pub fn allocate(bytes: usize) -> Result<*mut c_void> {
    // SAFETY: any size may be asked for.
    let memory = unsafe { libc::malloc(bytes.max(1)) };
    ensure!(!memory.is_null(), NoMemory, "no host memory for {bytes} bytes");
    Ok(memory)
}

/// A copy of `text` that ends in NUL, from [`allocate`].
pub fn string(text: &[u8]) -> Result<*mut c_char> {
    let memory = allocate(text.len() + 1)?.cast();
    // SAFETY: the memory has room for the text and the NUL.
    unsafe { copy_text(memory, text.len() + 1, text) };
    Ok(memory)
}

/// Copies as much of `text` as fits before a NUL.
///
/// # Safety
/// `target` addresses `capacity` writable bytes, and at least one.
pub unsafe fn copy_text(target: *mut c_char, capacity: usize, text: &[u8]) {
    let len = text.len().min(capacity - 1);
    // SAFETY: the caller's promise.
    unsafe {
        target.copy_from_nonoverlapping(text.as_ptr().cast(), len);
        target.add(len).write(0);
    }
}

/// Writes to C's standard output, so that the text keeps its place among the client's own.
pub fn print(text: &[u8]) {
    for part in text.chunks(i32::MAX as usize) {
        // SAFETY: the format takes a length and that many bytes.
        unsafe { libc::printf(c"%.*s".as_ptr(), part.len() as i32, part.as_ptr()) };
    }
    // SAFETY: null stands for every stream.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}

/// The file that `fopen` would take the name for.
#[cfg(unix)]
pub fn path_named(name: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name).into()
}

#[cfg(unix)]
pub fn name_of(path: &Path) -> Vec<u8> {
    path.as_os_str().as_encoded_bytes().into()
}

/// Names are in the process's code page, which is UTF-8 if its manifest says so.
#[cfg(windows)]
pub fn path_named(name: &[u8]) -> PathBuf {
    use windows_sys::Win32::Globalization::{CP_ACP, MultiByteToWideChar};
    let (mut wide, len) = (vec![0; name.len()], name.len() as i32);
    // SAFETY: both have `len` elements.
    let count = unsafe { MultiByteToWideChar(CP_ACP, 0, name.as_ptr(), len, wide.as_mut_ptr(), len) };
    <std::ffi::OsString as std::os::windows::ffi::OsStringExt>::from_wide(&wide[..count as usize]).into()
}

#[cfg(windows)]
pub fn name_of(path: &Path) -> Vec<u8> {
    use std::ptr::{null, null_mut};

    use windows_sys::Win32::Globalization::{CP_ACP, WideCharToMultiByte};
    let wide: Vec<u16> = std::os::windows::ffi::OsStrExt::encode_wide(path.as_os_str()).collect();
    let (mut name, len) = (vec![0; 4 * wide.len()], wide.len() as i32);
    // SAFETY: each has as many elements as is said.
    let count =
        unsafe { WideCharToMultiByte(CP_ACP, 0, wide.as_ptr(), len, name.as_mut_ptr(), 4 * len, null(), null_mut()) };
    name.truncate(count as usize);
    name
}
