//! A lock that survives a caught panic, and a light shared pointer.
//!
//! A call on a small array spends most of its time in atomic operations, so the types on its path use as few as can be.

use std::sync::{Mutex, MutexGuard, PoisonError};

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
