//! From a buffer to slices of its elements.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;
use ferrofire_core::Buffer;

/// Memory that tasks share, each writing its own part.
#[derive(Clone, Copy)]
pub struct Elements<'a, T> {
    first: *mut T,
    len: usize,
    memory: PhantomData<&'a [T]>,
}

// SAFETY: every access is unsafe, and its caller keeps threads apart.
unsafe impl<T: Send + Sync> Sync for Elements<'_, T> {}

impl<'a, T: Pod> Elements<'a, T> {
    /// All of a buffer of the CPU device, including any room that the pool added.
    pub fn of(buffer: &'a Buffer) -> Self {
        let len = buffer.bytes() / size_of::<T>();
        let first = if len == 0 { std::ptr::dangling_mut() } else { buffer.address().0 as *mut T };
        Self { first, len, memory: PhantomData }
    }
}

impl<'a, T> From<&'a mut [T]> for Elements<'a, T> {
    fn from(slice: &'a mut [T]) -> Self {
        Self { first: slice.as_mut_ptr(), len: slice.len(), memory: PhantomData }
    }
}

/// Only to be read.
impl<'a, T> From<&'a [T]> for Elements<'a, T> {
    fn from(slice: &'a [T]) -> Self {
        Self { first: slice.as_ptr().cast_mut(), len: slice.len(), memory: PhantomData }
    }
}

impl<'a, T> Elements<'a, T> {
    pub fn first(&self) -> *mut T {
        self.first
    }

    /// # Safety
    /// Nothing writes the range while the slice lives.
    #[inline]
    pub unsafe fn slice(&self, range: Range<usize>) -> &'a [T] {
        // SAFETY: `part` checks the range, and the caller vouches for the rest.
        unsafe { &*self.part(range) }
    }

    /// # Safety
    /// Nothing else reads or writes the range while the slice lives.
    #[inline]
    pub unsafe fn slice_mut(&self, range: Range<usize>) -> &'a mut [T] {
        // SAFETY: `part` checks the range, and the caller vouches for the rest.
        unsafe { &mut *self.part(range) }
    }

    #[inline]
    fn part(&self, range: Range<usize>) -> *mut [T] {
        assert!(range.start <= range.end && range.end <= self.len, "a range outside its buffer");
        std::ptr::slice_from_raw_parts_mut(self.first.wrapping_add(range.start), range.len())
    }
}
