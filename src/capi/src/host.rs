//! Host memory and output that belong to the client's C runtime.

use std::ffi::{c_char, c_void};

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
