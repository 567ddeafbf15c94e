//! The kernels that a device has compiled.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use ferrofire_core::{Lock, Result};
use smallvec::SmallVec;

use crate::Kernel;

/// All that a kernel's text depends on. It keeps the bytes that a hash would digest, so two keys never collide.
#[derive(Default)]
pub struct Key(SmallVec<[u8; 512]>);

impl Key {
    pub fn add(&mut self, part: impl Hash) {
        part.hash(self);
    }
}

impl Hasher for Key {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// Most of a key is the discriminants of enums, which come this way and fit a byte.
    fn write_isize(&mut self, value: isize) {
        let byte = u8::try_from(value).unwrap_or(u8::MAX);
        self.0.push(byte);
        if byte == u8::MAX {
            self.write(&value.to_le_bytes());
        }
    }

    fn finish(&self) -> u64 {
        unreachable!("a key is compared whole")
    }
}

/// Locked while its kernel compiles, so that threads compile it once and others' kernels do not wait.
type Slot = Lock<Option<&'static dyn Kernel>>;

#[derive(Default)]
pub struct Cache(Lock<HashMap<Box<[u8]>, &'static Slot>>);

impl Cache {
    pub fn get(&self, key: &Key, build: impl FnOnce() -> Result<Box<dyn Kernel>>) -> Result<&'static dyn Kernel> {
        let slot = {
            let mut slots = self.0.lock();
            let known = slots.get(&key.0[..]).copied();
            known.unwrap_or_else(|| *slots.entry(key.0[..].into()).or_insert(Box::leak(Box::default())))
        };
        let mut slot = slot.lock();
        match *slot {
            Some(kernel) => Ok(kernel),
            None => Ok(*slot.insert(Box::leak(build()?))),
        }
    }

    pub fn compilations(&self) -> usize {
        let slots: Vec<&Slot> = self.0.lock().values().copied().collect();
        slots.iter().filter(|slot| slot.lock().is_some()).count()
    }
}
