//! What the CPU backend asks of the operating system.

use std::collections::HashMap;
use std::ffi::c_void;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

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

/// Hands the system the freed memory that the C library has kept.
pub fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches only free memory.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Bytes of physical memory, or of the container's share.
#[cfg(unix)]
pub fn memory() -> usize {
    // SAFETY: `sysconf` only returns numbers.
    let [pages, page] = [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    (pages as usize).saturating_mul(page as usize).min(group_limit(&groups, Path::new("/sys/fs/cgroup")))
}

/// The least limit on memory of these control groups and their parents, in either version's files.
#[cfg(unix)]
fn group_limit(groups: &str, root: &Path) -> usize {
    let limits = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (mount, file) = match controllers {
            "" => ("", "memory.max"),
            _ => controllers.split(',').any(|name| name == "memory").then_some(("memory", "memory.limit_in_bytes"))?,
        };
        Path::new(group).ancestors().filter_map(|group| number_in(&root.join(mount).join(group).join(file))).min()
    });
    limits.min().unwrap_or(usize::MAX)
}

/// At least the bytes of the last-level caches of all processors together.
pub static LAST_LEVEL_CACHE: LazyLock<usize> = LazyLock::new(|| {
    const UNKNOWN: usize = 32 << 20;
    let caches = fs::read_dir("/sys/devices/system/cpu").into_iter().flatten().flatten().filter_map(|processor| {
        let folder = processor.path().join("cache/index3");
        Some((fs::read(folder.join("shared_cpu_list")).ok()?, number_in(&folder.join("size"))? << 10))
    });
    caches.collect::<HashMap<_, _>>().into_values().reduce(usize::saturating_add).unwrap_or(UNKNOWN)
});

/// Whether a pass that writes so much, and mostly reads as much again, would leave little of it in the caches.
#[inline]
pub fn outruns_caches(bytes: usize) -> bool {
    const LEAST: usize = 2 << 20;
    cfg!(target_arch = "x86_64") && bytes > LEAST && bytes > *LAST_LEVEL_CACHE / 3
}

fn number_in(file: &Path) -> Option<usize> {
    fs::read_to_string(file).ok()?.trim_end_matches(['K', '\n']).parse().ok()
}

#[cfg(windows)]
pub fn memory() -> usize {
    use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};
    let mut status = MEMORYSTATUSEX { dwLength: size_of::<MEMORYSTATUSEX>() as u32, ..Default::default() };
    // SAFETY: the structure states its own size.
    unsafe { GlobalMemoryStatusEx(&mut status) };
    status.ullTotalPhys as usize
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_of_a_group_and_its_parents_counts() -> std::io::Result<()> {
        let root = tempfile::tempdir()?;
        for (file, text) in
            [("a/b/memory.max", "max\n"), ("a/memory.max", "5000\n"), ("memory/memory.limit_in_bytes", "700\n")]
        {
            fs::create_dir_all(root.path().join(file).parent().unwrap())?;
            fs::write(root.path().join(file), text)?;
        }
        assert_eq!(group_limit("0::/a/b\n", root.path()), 5000);
        assert_eq!(group_limit("3:cpu:/a\n4:memory:/outside/the/container\n0::/\n", root.path()), 700);
        assert_eq!(group_limit("0::/\n", root.path()), usize::MAX);
        Ok(())
    }
}
