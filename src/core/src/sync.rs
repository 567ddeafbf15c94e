//! Locks that survive a caught panic, and a light shared pointer.
//!
//! A call on a small array spends most of its time in atomic operations, so the types on its path use as few as can be.

use std::cell::Cell;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

/// An `Arc` with no weak count, which saves an atomic operation when it is freed or found to be unique.
pub type Counted<T> = triomphe::Arc<T>;

/// The standard mutex without poisoning. It keeps no process-wide table, so a forked child can go on using it.
#[derive(Debug, Default)]
pub struct Lock<T>(Mutex<T>);

impl<T> Lock<T> {
    pub const fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Stores `value` and returns the old one, so that the caller drops it after the lock is released.
    #[inline]
    pub fn replace(&self, value: T) -> T {
        std::mem::replace(&mut self.lock(), value)
    }
}

/// A lock for a moment's work. Nobody sleeps on it, so a plain store opens it, and it costs half of what [`Lock`] does.
pub type Latch<T> = spin::mutex::SpinMutex<T, Patience>;
pub type Latched<'a, T> = spin::mutex::SpinMutexGuard<'a, T, Patience>;

/// A `OnceLock` that waits in the same way, and costs nothing when it is made with its value.
pub type Once<T> = spin::once::Once<T, Patience>;

/// How a thread waits for a [`Latch`].
pub struct Patience;

impl spin::RelaxStrategy for Patience {
    #[cold]
    fn relax() {
        thread_local!(static TRIES: Cell<u8> = const { Cell::new(0) });
        // Yielding never lets a holder of a lower priority run.
        match TRIES.replace(TRIES.get().wrapping_add(1)) {
            u8::MAX => thread::sleep(Duration::from_micros(1)),
            _ => thread::yield_now(),
        }
    }
}
