//! Handles: numbers that stand for objects. One is never an address, so no handle can be dereferenced by mistake.
//!
//! From the top, a handle's bits are its library's tag (4), its kind (4), its slot's generation (24), whether it
//! is on loan (1) and the slot (31).

use std::ffi::c_void;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

use ferrofire_core::{Array, Error, Latch, Result, error};
use ferrofire_ops::sparse::Sparse;

use crate::registry;

pub type Handle = *mut c_void;

pub static ARRAYS: Table<Array> = Table::new(1, "a dense array");
pub static SPARSE: Table<Sparse> = Table::new(3, "a sparse matrix");

const ON_LOAN: usize = 1 << 31;
const GENERATIONS: u32 = 1 << 24;
/// Slots come in pages, and pages in books. So they never move, finding one takes no lock, and a table grows by little.
const PAGE: usize = 1 << 11;
const BOOK: usize = 1 << 12;
const BOOKS: usize = ON_LOAN / PAGE / BOOK;

struct Slot<T> {
    generation: u32,
    /// While it is vacant, the slot to use after it.
    next: u32,
    value: Option<T>,
}

type Page<T> = OnceLock<Box<[Latch<Slot<T>>]>>;

pub struct Table<T> {
    kind: usize,
    /// What a handle should have been, for messages.
    noun: &'static str,
    books: [OnceLock<Box<[Page<T>]>>; BOOKS],
    /// The slot to use next, below a count of the changes to it, so that a stale exchange fails.
    vacant: AtomicU64,
}

/// `vacant`, once `slot` is the one to use next.
fn with_next(vacant: u64, slot: u32) -> u64 {
    (vacant >> 32).wrapping_add(1) << 32 | u64::from(slot)
}

impl<T: Clone> Table<T> {
    pub const fn new(kind: usize, noun: &'static str) -> Self {
        Self { kind, noun, books: [const { OnceLock::new() }; BOOKS], vacant: AtomicU64::new(0) }
    }

    pub fn insert(&self, value: T) -> Handle {
        loop {
            let vacant = self.vacant.load(Acquire);
            let (number, first) = (vacant as u32 as usize, vacant as u32 & !(PAGE as u32 - 1));
            let book = self.books[number / PAGE / BOOK].get_or_init(|| (0..BOOK).map(|_| Page::new()).collect());
            let empty = |n| Latch::new(Slot { generation: 0, next: first + n + 1, value: None });
            let page = book[number / PAGE % BOOK].get_or_init(|| (0..PAGE as u32).map(empty).collect());
            let mut slot = page[number % PAGE].lock();
            if self.vacant.compare_exchange(vacant, with_next(vacant, slot.next), AcqRel, Acquire).is_ok() {
                slot.value = Some(value);
                return std::ptr::without_provenance_mut(
                    self.prefix() << 56 | (slot.generation as usize) << 32 | number,
                );
            }
        }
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
        self.ask(name, handle, T::clone)
    }

    /// What a quick `question` makes of that object.
    #[inline]
    pub fn ask<A>(&self, name: &str, handle: Handle, question: impl FnOnce(&T) -> A) -> Result<A> {
        self.visit(handle, |slot| slot.value.as_ref().map(question)).ok_or_else(|| self.refusal(name, handle))
    }

    /// Ends the handle. The object is returned so that it is dropped with no lock held.
    pub fn remove(&self, name: &str, handle: Handle) -> Result<T> {
        let taken = self.visit(handle, |slot| {
            let value = slot.value.take()?;
            slot.generation = (slot.generation + 1) % GENERATIONS;
            self.vacant.update(AcqRel, Acquire, |vacant| {
                slot.next = vacant as u32;
                with_next(vacant, slot_number(handle) as u32)
            });
            Some(value)
        });
        taken.ok_or_else(|| self.refusal(name, handle))
    }

    fn visit<A>(&self, handle: Handle, action: impl FnOnce(&mut Slot<T>) -> Option<A>) -> Option<A> {
        let number = slot_number(handle);
        let mut slot = self.books[number / PAGE / BOOK].get()?[number / PAGE % BOOK].get()?[number % PAGE].lock();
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
        } else if self.is_kind_of(handle) && tag != registry::offered() && matches!(tag, 1 | 2 | 4 | 8 | 15) {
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

fn slot_number(handle: Handle) -> usize {
    handle.addr() & (ON_LOAN - 1)
}
