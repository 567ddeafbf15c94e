//! The kernels that a device has compiled.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ferrofire_core::{Lock, Mixing, Result};
use smallvec::SmallVec;

use crate::Kernel;

/// All that a kernel's text depends on. It keeps the words that a hash would digest, so two keys never collide.
#[derive(Default)]
pub struct Key(SmallVec<[u64; 128]>);

impl Key {
    #[inline]
    pub fn add(&mut self, part: impl Hash) {
        part.hash(self);
    }
}

macro_rules! as_words {
    ($($method:ident $type:ty),+) => {$(
        #[inline]
        fn $method(&mut self, value: $type) {
            self.0.push(value as u64);
        }
    )+};
}

impl Hasher for Key {
    as_words!(write_u8 u8, write_u16 u16, write_usize usize, write_isize isize);

    fn write(&mut self, bytes: &[u8]) {
        let word = |eight: &[u8]| eight.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        self.0.extend(bytes.chunks(size_of::<u64>()).map(word));
    }

    fn finish(&self) -> u64 {
        unreachable!("a key is compared whole")
    }
}

/// Locked while its kernel compiles, so that threads compile it once and others' kernels do not wait.
pub type Slot = Lock<Option<&'static dyn Kernel>>;

#[derive(Default)]
pub struct Cache {
    slots: Lock<HashMap<Box<[u64]>, &'static Slot, Mixing>>,
    filled: AtomicUsize,
}

impl Cache {
    pub fn slot(&self, key: &Key) -> &'static Slot {
        let mut slots = self.slots.lock();
        let known = slots.get(&key.0[..]).copied();
        known.unwrap_or_else(|| *slots.entry(key.0[..].into()).or_insert(Box::leak(Box::default())))
    }

    pub fn fill(&self, slot: &Slot, build: impl FnOnce() -> Result<Box<dyn Kernel>>) -> Result<&'static dyn Kernel> {
        let mut slot = slot.lock();
        if let Some(kernel) = *slot {
            return Ok(kernel);
        }
        let kernel = *slot.insert(Box::leak(build()?));
        self.filled.fetch_add(1, Relaxed);
        Ok(kernel)
    }

    pub fn compilations(&self) -> usize {
        self.filled.load(Relaxed)
    }
}
