//! Locks that survive a caught panic, and a light shared pointer.
//!
//! A call on a small array spends most of its time in atomic operations, so the types on its path use as few as can be.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use spin::mutex::{SpinMutex, SpinMutexGuard};

/// An `Arc` with no weak count, which saves an atomic operation when it is freed or found to be unique.
pub(crate) type Counted<T> = triomphe::Arc<T>;

/// The standard mutex without poisoning. It keeps no process-wide table, so a forked child can go on using it.
#[derive(Debug, Default)]
pub struct Lock<T>(Mutex<T>);

impl<T> Lock<T> {
    pub const fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Stores `value` and returns the old one, so that the caller drops it after the lock is released.
    pub fn replace(&self, value: T) -> T {
        std::mem::replace(&mut self.lock(), value)
    }
}

/// A [`Lock`] that is released by a plain store. Waiters poll, so it is never held across a device's or client's code.
#[derive(Default)]
pub struct Latch<T>(SpinMutex<T>);

impl<T> Latch<T> {
    const SPINS: usize = 128;
    const NAP: Duration = Duration::from_micros(20);

    #[inline]
    pub const fn new(value: T) -> Self {
        Self(SpinMutex::new(value))
    }

    #[inline]
    pub fn lock(&self) -> SpinMutexGuard<'_, T> {
        self.0.try_lock().unwrap_or_else(|| self.wait())
    }

    #[cold]
    fn wait(&self) -> SpinMutexGuard<'_, T> {
        loop {
            for _ in 0..Self::SPINS {
                std::hint::spin_loop();
                if !self.0.is_locked()
                    && let Some(guard) = self.0.try_lock()
                {
                    return guard;
                }
            }
            // The holder has lost its core. Yielding would not give ours to a thread of lower priority.
            std::thread::sleep(Self::NAP);
        }
    }

    pub fn get_mut(&mut self) -> &mut T {
        self.0.get_mut()
    }

    /// As [`Lock::replace`].
    pub fn replace(&self, value: T) -> T {
        std::mem::replace(&mut self.lock(), value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_latch_admits_one_thread_however_long_it_is_held() {
        let count = Latch::new(0);
        let add = |n: usize| {
            let mut count = count.lock();
            let seen = *count;
            if n.is_multiple_of(5000) {
                std::thread::sleep(Duration::from_millis(1));
            }
            *count = seen + 1;
        };
        std::thread::scope(|scope| (0..8).for_each(|_| _ = scope.spawn(|| (0..20_000).for_each(add))));
        assert_eq!(*count.lock(), 160_000);
    }

    #[test]
    fn a_panic_releases_a_latch() {
        let latch = Latch::new(7);
        std::thread::scope(|scope| assert!(scope.spawn(|| assert_eq!(*latch.lock(), 0)).join().is_err()));
        assert_eq!(latch.replace(8), 7);
    }
}
