//! A bounded cache for the plans of Fourier transforms.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::{Lock, Result};

static LIMIT: AtomicUsize = AtomicUsize::new(16);

/// Sets how many plans each cache keeps. One that holds more drops them when it is next used.
pub fn limit_plans(count: usize) {
    LIMIT.store(count, Relaxed);
}

/// The most recently used plans, newest first. None is made or dropped under the lock, since both may touch the pool.
pub struct Plans<K, V>(Lock<Vec<(K, Arc<V>)>>);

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

    pub fn get(&self, key: K, make: impl FnOnce() -> Result<V>) -> Result<Arc<V>>
    where
        K: PartialEq,
    {
        let known = self.0.lock().iter().find(|(other, _)| *other == key).map(|(_, plan)| Arc::clone(plan));
        let plan = known.map_or_else(|| make().map(Arc::new), Ok)?;
        let mut plans = self.0.lock();
        let mut dropped: Vec<_> = plans.extract_if(.., |(other, _)| *other == key).collect();
        plans.insert(0, (key, Arc::clone(&plan)));
        let kept = plans.len().min(LIMIT.load(Relaxed));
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
            assert_eq!(*plans.get(key, make).unwrap(), key);
        }
        assert_eq!(made, "abcb");
    }
}
