//! Being a good guest: the process survives running out of memory, and forking while other threads are in a call.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use ferrofire_core::{Latch, Latched, Lock, Result, ensure};
use memmap2::MmapMut;

/// The sizes that the reserve may have, best first. It is never touched, so it takes only addresses.
const RESERVES: [usize; 3] = [16 << 20, 4 << 20, 1 << 20];

static RESERVE: Lock<Option<MmapMut>> = Lock::new(None);
static IS_SHORT: AtomicBool = AtomicBool::new(true);

/// Frees the reserve when an allocation fails, so that the call which made it can end. The next one is refused.
struct Cushioned;

#[global_allocator]
static ALLOCATOR: Cushioned = Cushioned;

#[inline(always)]
fn cushioned(bytes: usize, allocate: impl Fn() -> *mut u8) -> *mut u8 {
    let memory = allocate();
    // Whoever asks for more than the reserve is ready for a refusal.
    if !memory.is_null() || bytes > RESERVES[0] {
        return memory;
    }
    replace_reserve(None);
    allocate()
}

#[cold]
fn replace_reserve(memory: Option<MmapMut>) {
    let mut reserve = RESERVE.lock();
    IS_SHORT.store(memory.as_ref().is_none_or(|memory| memory.len() < RESERVES[0]), Relaxed);
    *reserve = memory;
}

// SAFETY: each method is the system's, and a failed call may be made again.
unsafe impl GlobalAlloc for Cushioned {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        cushioned(layout.size(), || unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        cushioned(layout.size(), || unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: the caller's promise.
        cushioned(bytes, || unsafe { System.realloc(memory, layout, bytes) })
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(memory, layout) }
    }
}

/// Refuses new work while there is no reserve. Calls that free memory do not ask.
#[inline]
pub fn check_reserve() -> Result<()> {
    #[cold]
    fn restore() -> Result<()> {
        replace_reserve(None);
        let host = ferrofire_cpu::device();
        host.pool().making_room(host, || {
            let found = RESERVES.into_iter().find_map(|bytes| MmapMut::map_anon(bytes).ok());
            ensure!(found.is_some(), NoMemory, "the host has no memory left");
            replace_reserve(found);
            Ok(())
        })
    }
    if IS_SHORT.load(Relaxed) { restore() } else { Ok(()) }
}

/// A call holds one, and a fork takes all. So a child finds every lock free, and no work half done.
#[repr(align(128))]
struct Gate(Latch<()>);

static GATES: [Gate; 1024] = [const { Gate(Latch::new(())) }; _];
/// A fork holds the lock, and calls queue for it while the flag is up, or busy threads would never let go of their gates.
static FORK: Lock<()> = Lock::new(());
static IS_FORKING: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// The gate that it last found free.
    static GATE: Cell<Option<&'static Gate>> = const { Cell::new(None) };
    static IS_IN_CALL: Cell<bool> = const { Cell::new(false) };
}

/// Holds back forks until it is dropped.
pub struct Passage(#[expect(dead_code)] Option<Latched<'static, ()>>);

impl Passage {
    /// `None` within another call. GPU drivers do not survive a fork, and may make one while we wait for them.
    #[inline]
    pub fn enter(is_on_gpu: bool) -> Option<Self> {
        if IS_IN_CALL.replace(true) {
            return None;
        }
        let usual = || GATE.get().filter(|_| !IS_FORKING.load(Relaxed))?.0.try_lock();
        Some(Self((!is_on_gpu).then(|| usual().unwrap_or_else(find_gate))))
    }
}

impl Drop for Passage {
    #[inline]
    fn drop(&mut self) {
        IS_IN_CALL.set(false);
    }
}

#[cold]
fn find_gate() -> Latched<'static, ()> {
    static SETTLED: Once = Once::new();
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    SETTLED.call_once(settle_in);
    loop {
        let (_no_fork, gate) = (FORK.lock(), &GATES[NEXT.fetch_add(1, Relaxed) % GATES.len()]);
        if let Some(held) = gate.0.try_lock() {
            GATE.set(Some(gate));
            return held;
        }
    }
}

/// Watches for forks.
#[cfg(unix)]
fn settle_in() {
    type Closed = (Vec<Latched<'static, ()>>, std::sync::MutexGuard<'static, ()>);
    thread_local!(static CLOSED: Cell<Option<std::mem::ManuallyDrop<Closed>>> = const { Cell::new(None) });
    extern "C" fn close() {
        // A driver or a callback that forks would wait for its own call.
        if !IS_IN_CALL.get() {
            let fork = FORK.lock();
            IS_FORKING.store(true, Relaxed);
            CLOSED.set(Some(std::mem::ManuallyDrop::new((GATES.iter().map(|gate| gate.0.lock()).collect(), fork))));
            IS_FORKING.store(false, Relaxed);
        }
    }
    extern "C" fn open() {
        drop(CLOSED.take().map(std::mem::ManuallyDrop::into_inner));
    }
    // SAFETY: the handlers last as long as the process, since the library is never unloaded.
    unsafe { libc::pthread_atfork(Some(close), Some(open), Some(open)) };
}

/// Our threads outlive `FreeLibrary`, so the library stays. Elsewhere the linker sees to that.
#[cfg(windows)]
fn settle_in() {
    use windows_sys::Win32::System::LibraryLoader::*;
    let (flags, mut module) =
        (GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, std::ptr::null_mut());
    // SAFETY: with these flags, the name is any address in the library.
    unsafe { GetModuleHandleExW(flags, (&raw const GATES).cast(), &mut module) };
}
