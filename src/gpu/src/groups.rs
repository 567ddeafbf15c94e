//! How many threads a group has. Some drivers allow a kernel fewer than its device, and say so only once it is built.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ferrofire_core::Result;

const PREFERRED: usize = 256;

/// A power of two, which only ever shrinks.
pub struct GroupSize(AtomicUsize);

/// A primitive plans all its launches with one size, whatever other threads find meanwhile.
#[derive(Clone, Copy)]
struct Attempt {
    size: usize,
    has_launched: bool,
}

thread_local!(static ATTEMPT: Cell<Option<Attempt>> = const { Cell::new(None) });

impl GroupSize {
    pub fn new(most: usize) -> Self {
        let size = Self(AtomicUsize::new(PREFERRED));
        size.limit(most);
        size
    }

    pub fn get(&self) -> usize {
        ATTEMPT.get().map_or_else(|| self.0.load(Relaxed), |attempt| attempt.size)
    }

    pub fn limit(&self, most: usize) {
        self.0.fetch_min(1 << most.max(1).ilog2(), Relaxed);
    }

    pub fn note_launch(&self) {
        ATTEMPT.set(ATTEMPT.get().map(|attempt| Attempt { has_launched: true, ..attempt }));
    }

    /// Runs a primitive, and again if one of its kernels needs smaller groups.
    #[inline]
    pub fn fit<T>(&self, primitive: impl Fn() -> Result<T>) -> Result<T> {
        self.attempt(true, primitive)
    }

    /// The same for one that may overwrite its input, and so cannot begin again once a kernel has run.
    #[inline]
    pub fn fit_in_place<T>(&self, primitive: impl Fn() -> Result<T>) -> Result<T> {
        self.attempt(false, primitive)
    }

    #[inline]
    fn attempt<T>(&self, is_repeatable: bool, primitive: impl Fn() -> Result<T>) -> Result<T> {
        loop {
            let size = self.0.load(Relaxed);
            let outer = ATTEMPT.replace(Some(Attempt { size, has_launched: false }));
            let outcome = primitive();
            let has_launched = ATTEMPT.replace(outer).is_some_and(|own| own.has_launched);
            if has_launched {
                self.note_launch();
            }
            if outcome.is_ok() || self.0.load(Relaxed) == size || has_launched && !is_repeatable {
                return outcome;
            }
        }
    }
}
