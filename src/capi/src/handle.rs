//! Handles: numbers that stand for objects. One is never an address, so no handle can be dereferenced by mistake.
//!
//! From the top, a handle's bits are its library's tag (4), its kind (4), its slot's generation (24), whether it
//! is on loan (1) and the slot (31).

use std::ffi::c_void;
use std::sync::OnceLock;

use ferrofire_core::{Array, Error, Lock, Result, error};
use ferrofire_ops::sparse::Sparse;

use crate::registry;

pub type Handle = *mut c_void;

pub static ARRAYS: Table<Array> = Table::new(1, "a dense array");
pub static SPARSE: Table<Sparse> = Table::new(3, "a sparse matrix");

const ON_LOAN: usize = 1 << 31;
const GENERATIONS: u32 = 1 << 24;
/// Chunk `n` has `FIRST_CHUNK << n` slots, so slots never move and finding one takes no lock.
const FIRST_CHUNK: usize = 256;
const CHUNKS: usize = 25;

struct Slot<T> {
    generation: u32,
    value: Option<T>,
}

type Chunk<T> = Box<[Lock<Slot<T>>]>;

pub struct Table<T> {
    kind: usize,
    /// What a handle should have been, for messages.
    noun: &'static str,
    chunks: [OnceLock<Chunk<T>>; CHUNKS],
    /// The slots that were given back, and how many have ever been used.
    vacant: Lock<(Vec<u32>, u32)>,
}

impl<T: Clone> Table<T> {
    pub const fn new(kind: usize, noun: &'static str) -> Self {
        Self { kind, noun, chunks: [const { OnceLock::new() }; CHUNKS], vacant: Lock::new((Vec::new(), 0)) }
    }

    pub fn insert(&self, value: T) -> Handle {
        let number = {
            let (freed, used) = &mut *self.vacant.lock();
            freed.pop().unwrap_or_else(|| std::mem::replace(used, *used + 1))
        };
        let (chunk, position) = locate(number);
        let empty = |_| Lock::new(Slot { generation: 0, value: None });
        let mut slot =
            self.chunks[chunk].get_or_init(|| (0..FIRST_CHUNK << chunk).map(empty).collect())[position].lock();
        slot.value = Some(value);
        std::ptr::without_provenance_mut(self.prefix() << 56 | (slot.generation as usize) << 32 | number as usize)
    }

    /// Whether the handle is of this kind, live or not.
    pub fn is_kind_of(&self, handle: Handle) -> bool {
        handle.addr() >> 56 & 0xf == self.kind
    }

    /// Whether the handle came from [`on_loan`], live or not.
    pub fn has_lent(&self, handle: Handle) -> bool {
        handle.addr() >> 56 == self.prefix() && handle.addr() & ON_LOAN != 0
    }

    /// The object behind the argument `name`.
    pub fn get(&self, name: &str, handle: Handle) -> Result<T> {
        self.visit(handle, |slot| slot.value.clone()).ok_or_else(|| self.refusal(name, handle))
    }

    /// Ends the handle. The object is returned so that it is dropped with no lock held.
    pub fn remove(&self, name: &str, handle: Handle) -> Result<T> {
        let taken = self.visit(handle, |slot| {
            let value = slot.value.take()?;
            slot.generation = (slot.generation + 1) % GENERATIONS;
            Some(value)
        });
        let value = taken.ok_or_else(|| self.refusal(name, handle))?;
        self.vacant.lock().0.push(slot_number(handle));
        Ok(value)
    }

    fn visit(&self, handle: Handle, action: impl FnOnce(&mut Slot<T>) -> Option<T>) -> Option<T> {
        let (chunk, position) = locate(slot_number(handle));
        let mut slot = self.chunks[chunk].get()?[position].lock();
        let is_current = handle.addr() >> 32 == self.prefix() << 24 | slot.generation as usize;
        is_current.then(|| action(&mut slot))?
    }

    fn prefix(&self) -> usize {
        registry::offered() << 4 | self.kind
    }

    #[cold]
    fn refusal(&self, name: &str, handle: Handle) -> Error {
        let (noun, tag) = (self.noun, handle.addr() >> 60);
        if handle.is_null() {
            error!(Argument, "{name} is NULL, but must be {noun}")
        } else if SPARSE.is_kind_of(handle) && !self.is_kind_of(handle) {
            error!(Argument, "{name} is a sparse matrix, but must be {noun}")
        } else if self.is_kind_of(handle) && tag != registry::offered() && matches!(tag, 1 | 2 | 4 | 7) {
            error!(WrongBackend, "{name} is {handle:p}, which another backend's library made")
        } else {
            error!(InvalidArray, "{name} is {handle:p}, which is not {noun}, or has been released")
        }
    }
}

/// The same handle, marked as one that its owner will end. Some clients release what they borrow, before or after that.
pub fn on_loan(handle: Handle) -> Handle {
    handle.map_addr(|bits| bits | ON_LOAN)
}

fn slot_number(handle: Handle) -> u32 {
    (handle.addr() & (ON_LOAN - 1)) as u32
}

/// The chunk that holds a slot, and the slot's position there.
fn locate(number: u32) -> (usize, usize) {
    let shifted = number as usize + FIRST_CHUNK;
    let chunk = (shifted / FIRST_CHUNK).ilog2() as usize;
    (chunk, shifted - (FIRST_CHUNK << chunk))
}
