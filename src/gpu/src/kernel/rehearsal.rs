//! Compiles the kernels of several passes side by side. The passes are first run with their launches only noted.

use std::cell::RefCell;
use std::thread;

use ferrofire_core::{Lock, host};

use super::cache::Slot;
use crate::Gpu;

/// The stack and the heap that a compiler may take on a thread, and cannot do without.
const STACK_BYTES: usize = 16 << 20;
const HEAP_BYTES: usize = 256 << 20;

/// A kernel that has yet to be compiled: its slot, its name and its text.
pub type Missing = (&'static Slot, &'static str, String);

thread_local!(static MISSING: RefCell<Option<Vec<Missing>>> = const { RefCell::new(None) });

/// If this thread is rehearsing, notes the kernel of `slot` and returns true.
#[inline]
pub fn notes(slot: &'static Slot, name: &'static str, text: impl FnOnce() -> String) -> bool {
    let note = |missing: &mut Vec<Missing>| {
        if missing.iter().all(|(other, ..)| !std::ptr::eq(*other, slot)) && slot.lock().is_none() {
            missing.push((slot, name, text()));
        }
    };
    MISSING.try_with(|missing| missing.borrow_mut().as_mut().map(note).is_some()).unwrap_or(false)
}

/// Ends the rehearsal, even by a panic.
struct Rehearsal;

impl Drop for Rehearsal {
    fn drop(&mut self) {
        MISSING.set(None);
    }
}

impl Gpu {
    /// A kernel that fails here fails again when it is really launched, and that is reported.
    pub(crate) fn rehearse(&'static self, passes: &mut dyn FnMut()) {
        if MISSING.try_with(|missing| missing.replace(Some(Vec::new()))).is_err() {
            return;
        }
        let rehearsal = Rehearsal;
        passes();
        let missing = MISSING.take().unwrap_or_default();
        drop(rehearsal);
        let threads = thread::available_parallelism().map_or(1, usize::from).min(missing.len());
        if threads < 2 || host::ensure_room(threads * (STACK_BYTES + HEAP_BYTES)).is_err() {
            return;
        }
        let left = Lock::new(missing.into_iter());
        let compile = || {
            for (slot, name, text) in std::iter::from_fn(|| left.lock().next()) {
                _ = self.kernels.fill(slot, || self.load_or_build(name, &text));
            }
        };
        thread::scope(|scope| {
            (1..threads).for_each(|_| _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, compile));
            compile();
        });
    }
}
