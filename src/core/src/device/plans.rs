//! A bounded cache for the plans of Fourier transforms.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::{Lock, Result};

static LIMIT: AtomicUsize = AtomicUsize::new(16);
/// The bytes that a cache keeps besides its newest plan.
const MAX_BYTES: usize = 128 << 20;
/// Plans up to this size take longer to make than their memory is worth.
const SMALL_BYTES: usize = 256 << 10;

/// Sets how many plans each cache keeps. One that holds more drops them when it is next used.
pub fn limit_plans(count: usize) {
    LIMIT.store(count, Relaxed);
}

/// The most recently used plans, newest first. None is made or dropped under the lock, since both may touch the pool.
pub struct Plans<K, V>(Lock<Vec<(K, Arc<V>, usize)>>);

impl<K, V> Default for Plans<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K, V> Plans<K, V> {
    pub const fn new() -> Self {
        Self(Lock::new(Vec::new()))
    }

    pub fn clear(&self) {
        self.0.replace(Vec::new());
    }

    /// Drops all but the small ones.
    pub fn trim(&self) {
        let _dropped: Vec<_> = self.0.lock().extract_if(.., |&mut (.., bytes)| bytes > SMALL_BYTES).collect();
    }

    /// `bytes` is about what the plan holds.
    pub fn get(&self, key: K, bytes: usize, make: impl FnOnce() -> Result<V>) -> Result<Arc<V>>
    where
        K: PartialEq,
    {
        let known = self.0.lock().iter().find(|(other, ..)| *other == key).map(|(_, plan, _)| Arc::clone(plan));
        let plan = known.map_or_else(|| make().map(Arc::new), Ok)?;
        let mut plans = self.0.lock();
        let mut dropped: Vec<_> = plans.extract_if(.., |(other, ..)| *other == key).collect();
        plans.insert(0, (key, Arc::clone(&plan), bytes));
        let mut held = 0;
        let older = plans[1..].iter().take_while(|(.., bytes)| {
            held += bytes;
            held <= MAX_BYTES
        });
        let kept = (1 + older.count()).min(LIMIT.load(Relaxed));
        dropped.extend(plans.drain(kept..));
        drop(plans);
        Ok(plan)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_plan_goes() {
        let (plans, mut made) = (Plans::new(), String::new());
        limit_plans(2);
        for key in "abacab".chars() {
            let make = || {
                made.push(key);
                Ok(key)
            };
            assert_eq!(*plans.get(key, 1, make).unwrap(), key);
        }
        assert_eq!(made, "abcb");
    }
}
