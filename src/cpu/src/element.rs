//! From a `DType` to a Rust type, and from a buffer to slices of it.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;
use ferrofire_core::Buffer;

/// Evaluates an expression with `T` naming the Rust type of a dtype: `with_type!(dtype, T in real => sort::<T>(..))`.
///
/// The expression is compiled once for each type of the family, so name the smallest that will do: `bits` (any dtype,
/// as a type of its size), `unsigned` (an integer, as the unsigned type of its size), `index`, `integer`, `float`,
/// `real` or `complex`. `B8` is `i8`, and only `bits` takes `F16`. A dtype outside the family panics.
#[macro_export]
macro_rules! with_type {
    ($dtype:expr, $T:ident in bits => $body:expr) => {
        $crate::with_type!(@match $dtype, $T, $body; B8 | S8 | U8 => u8, F16 | S16 | U16 => u16,
            F32 | S32 | U32 => u32, F64 | C32 | S64 | U64 => u64, C64 => [u64; 2])
    };
    ($dtype:expr, $T:ident in unsigned => $body:expr) => {
        $crate::with_type!(@match $dtype, $T, $body; B8 | S8 | U8 => u8, S16 | U16 => u16, S32 | U32 => u32,
            S64 | U64 => u64)
    };
    ($dtype:expr, $T:ident in index => $body:expr) => {
        $crate::with_type!(@match $dtype, $T, $body; S32 => i32, S64 => i64)
    };
    ($dtype:expr, $T:ident in integer => $body:expr) => {
        $crate::with_type!(@match $dtype, $T, $body; B8 | S8 => i8, U8 => u8, S16 => i16, U16 => u16, S32 => i32,
            U32 => u32, S64 => i64, U64 => u64)
    };
    ($dtype:expr, $T:ident in float => $body:expr) => {
        $crate::with_type!(@match $dtype, $T, $body; F32 => f32, F64 => f64)
    };
    ($dtype:expr, $T:ident in real => $body:expr) => {
        $crate::with_type!(@match $dtype, $T, $body; B8 | S8 => i8, U8 => u8, S16 => i16, U16 => u16, S32 => i32,
            U32 => u32, S64 => i64, U64 => u64, F32 => f32, F64 => f64)
    };
    ($dtype:expr, $T:ident in complex => $body:expr) => {
        $crate::with_type!(@match $dtype, $T, $body; C32 => num_complex::Complex32, C64 => num_complex::Complex64)
    };
    (@match $dtype:expr, $T:ident, $body:expr; $($($name:ident)|+ => $type:ty),+) => {
        match $dtype {
            $($(ferrofire_core::DType::$name)|+ => {
                type $T = $type;
                $body
            })+
            #[allow(unreachable_patterns)]
            other => unreachable!("no loop takes {other}"),
        }
    };
}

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

impl<'a, T> Elements<'a, T> {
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
