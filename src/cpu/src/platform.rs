//! What the CPU backend asks of the operating system.

use std::ffi::c_void;

/// Memory that C's `free` takes, since clients' own memory is freed in the same way. Null if there is none.
#[cfg(unix)]
pub fn allocate(bytes: usize) -> *mut c_void {
    const CACHE_LINE: usize = 64;
    const HUGE_PAGE: usize = 2 << 20;
    let (is_huge, mut memory) = (bytes >= 2 * HUGE_PAGE, std::ptr::null_mut());
    // SAFETY: both alignments are powers of two and multiples of a pointer's size.
    if unsafe { libc::posix_memalign(&mut memory, if is_huge { HUGE_PAGE } else { CACHE_LINE }, bytes) } != 0 {
        return std::ptr::null_mut();
    }
    #[cfg(target_os = "linux")]
    if is_huge {
        // SAFETY: the range was just allocated. The advice changes no contents, and may be refused.
        unsafe { libc::madvise(memory, bytes, libc::MADV_HUGEPAGE) };
    }
    memory
}

#[cfg(windows)]
pub fn allocate(bytes: usize) -> *mut c_void {
    // SAFETY: any size may be asked for.
    unsafe { libc::malloc(bytes) }
}

/// Bytes of physical memory.
#[cfg(unix)]
pub fn memory() -> usize {
    // SAFETY: `sysconf` only returns numbers.
    let [pages, page] = [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
    (pages as usize).saturating_mul(page as usize)
}

#[cfg(windows)]
pub fn memory() -> usize {
    use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};
    let mut status = MEMORYSTATUSEX { dwLength: size_of::<MEMORYSTATUSEX>() as u32, ..Default::default() };
    // SAFETY: the structure states its own size.
    unsafe { GlobalMemoryStatusEx(&mut status) };
    status.ullTotalPhys as usize
}
