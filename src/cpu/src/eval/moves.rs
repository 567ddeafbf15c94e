//! Moves blocks between buffers and registers, by element size.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use ferrofire_core::{Access, Buffer, DType, Layout, Program, Shape, Value, View};

use super::walk::{Patch, Run, Walk};
use ferrofire_loops::runs::Runs;
use ferrofire_loops::simd::vectorized;
use ferrofire_loops::with_type;

/// A run shorter than this is not worth a vector loop of its own.
const SHORT_RUN: usize = 8;
const VECTOR: usize = 16;
/// Leading dimensions of so few elements in all are read an element at a time, across many of them.
const SHORT_UNIT: usize = 32;

/// The elements of a buffer in the order of a program's index space.
pub struct Stream<'a> {
    address: usize,
    pub(super) dtype: DType,
    pub(super) walk: Walk<'a>,
}

/// Where the values of a step go.
pub struct Output<'a> {
    pub value: Value,
    pub stream: Stream<'a>,
    /// Whether the program also reads the buffer. No loop may write over its operands.
    pub is_read: bool,
}

impl<'a> Output<'a> {
    #[inline]
    pub fn new(program: &Program, value: Value, View { buffer, layout }: &'a View) -> Self {
        let walk = Walk::new(&layout.shape, layout.offset, &layout.strides, &[]);
        let is_read = program.buffers.iter().any(|read| Arc::ptr_eq(read, buffer));
        Self { value, stream: Stream { address: buffer.address().0, dtype: program.dtype(value), walk }, is_read }
    }

    /// To the whole of a buffer that the program does not read.
    pub fn packed(program: &Program, value: Value, buffer: &'a Buffer) -> Self {
        let walk = Walk::new(&program.shape, 0, &Layout::packed(program.shape).strides, &[]);
        Self {
            value,
            stream: Stream { address: buffer.address().0, dtype: program.dtype(value), walk },
            is_read: false,
        }
    }
}

impl<'a> Stream<'a> {
    /// Without a buffer, it loads the positions themselves.
    #[inline]
    pub fn input(shape: &Shape, dtype: DType, buffer: Option<&'a Buffer>, access: &'a Access) -> Self {
        let walk = Walk::new(shape, access.offset, &access.strides, &access.edges);
        Self { address: buffer.map_or(0, |buffer| buffer.address().0), dtype, walk }
    }

    /// Where the block lies, if it is one piece of the buffer.
    #[inline]
    pub fn contiguous(&self, block: &Range<usize>) -> Option<*mut u8> {
        let first = if self.address == 0 { None } else { self.walk.contiguous(block) }?;
        Some((self.address + first as usize * self.dtype.size()) as *mut u8)
    }

    /// Where an element lies, if it is in the buffer.
    #[inline]
    pub(super) fn element(&self, number: usize) -> Option<*const u8> {
        let position = self.walk.run_from(number).first.filter(|_| self.address != 0)?;
        Some((self.address + position as usize * self.dtype.size()) as *const u8)
    }

    /// The addresses that `len` elements from `element` on will probably have, if they lie close together.
    #[inline]
    pub(super) fn span(&self, element: usize, len: usize) -> Range<usize> {
        let (Run { first, stride, .. }, size) = (self.walk.run_from(element), self.dtype.size() as isize);
        let Some(first) = first.filter(|_| self.address != 0 && stride.abs() <= 4) else { return 0..0 };
        let reach = len as isize * stride;
        let [start, end] =
            [reach.min(0), reach.max(0)].map(|end| self.address.wrapping_add_signed((first + end) * size));
        start..end
    }

    /// # Safety
    /// The block lies in the shape, and `register` has room for it.
    pub(super) unsafe fn load(&self, block: &Range<usize>, register: *mut u8) {
        let (walk, address) = (&self.walk, self.address);
        // SAFETY: an access stays within its buffer for every element of the shape.
        unsafe {
            if address == 0 {
                with_type!(self.dtype, T in index => load(walk, block, register.cast(), None, |at| at as T));
            } else {
                with_type!(self.dtype, T in bits => {
                    let buffer = address as *const T;
                    load(walk, block, register.cast(), Some(buffer), move |at| buffer.offset(at).read_unaligned());
                });
            }
        }
    }

    /// # Safety
    /// The block lies in the shape, `values` holds it, and no other thread uses its part of the buffer.
    pub(super) unsafe fn store(&self, block: &Range<usize>, values: *const u8) {
        // SAFETY: a view's layout fits its buffer, and the caller vouches for the rest.
        unsafe { with_type!(self.dtype, T in bits => store(&self.walk, block, values.cast(), self.address as *mut T)) }
    }
}

/// # Safety
/// `register` has room for the block, and `buffer`, if there is one, holds what `read` gives.
#[inline(always)]
unsafe fn load<T: Pod>(
    walk: &Walk,
    block: &Range<usize>,
    register: *mut T,
    buffer: Option<*const T>,
    read: impl Fn(isize) -> T + Copy,
) {
    let is_aligned = |(unit, _): &(usize, _)| block.start.is_multiple_of(*unit) && block.end.is_multiple_of(*unit);
    if let Some((unit, [short, rest])) = walk.split_short(SHORT_UNIT).filter(is_aligned) {
        let mut offsets = [None; SHORT_UNIT];
        (0..unit).for_each(|n| offsets[n] = short.run_from(n).first);
        return rest.patches(
            &(block.start / unit..block.end / unit),
            |done, Patch { run, rows, row_stride, pitch }| {
                for (row, (n, offset)) in
                    (0..rows).flat_map(|row| offsets[..unit].iter().enumerate().map(move |own| (row, own)))
                {
                    let first =
                        run.first.zip(*offset).map(|(first, offset)| first + offset + row as isize * row_stride);
                    for k in 0..run.len {
                        let value = first.map_or(T::zeroed(), |first| read(first + k as isize * run.stride));
                        // SAFETY: the patches divide the block's units among them.
                        unsafe { register.add((done + row * pitch + k) * unit + n).write_unaligned(value) };
                    }
                }
            },
        );
    }
    walk.patches(block, |done, Patch { run: Run { first, stride, len }, rows, row_stride, pitch }| {
        // SAFETY: the patches divide the block among them.
        let write = move |n: usize, value| unsafe { register.add(done + n).write_unaligned(value) };
        let Some(first) = first else {
            return (0..rows).for_each(|row| (0..len).for_each(|n| write(row * pitch + n, T::zeroed())));
        };
        if let Some(buffer) = buffer.filter(|_| stride == 1 || len == 1) {
            let (from, to) = (buffer.wrapping_offset(first), register.wrapping_add(done));
            // SAFETY: as above.
            return unsafe { Runs { from, from_pitch: row_stride, to, to_pitch: pitch as isize }.copy(len, rows) };
        }
        if len < SHORT_RUN {
            for n in 0..len {
                let first = first + n as isize * stride;
                (0..rows).for_each(|row| write(row * pitch + n, read(first + row as isize * row_stride)));
            }
            return;
        }
        vectorized(
            #[inline(always)]
            move |_| {
                for row in 0..rows {
                    let (first, row) = (first + row as isize * row_stride, row * pitch);
                    let write = move |n: usize, value| write(row + n, value);
                    match stride {
                        0 => copy_run::<T, 0>(read, first, len, write),
                        1 => copy_run::<T, 1>(read, first, len, write),
                        -1 => copy_run::<T, -1>(read, first, len, write),
                        2 => copy_run::<T, 2>(read, first, len, write),
                        _ => {
                            for n in 0..len {
                                write(n, read(first + n as isize * stride));
                            }
                        }
                    }
                }
            },
        );
    });
}

/// A vector at a time. The last ends with the run, so no element is left for a scalar loop.
#[inline(always)]
fn copy_run<T: Pod, const STRIDE: isize>(
    read: impl Fn(isize) -> T,
    first: isize,
    len: usize,
    write: impl Fn(usize, T),
) {
    if len < VECTOR {
        return (0..len).for_each(|n| write(n, read(first + n as isize * STRIDE)));
    }
    let mut start = 0;
    loop {
        let mut values = [T::zeroed(); VECTOR];
        for (n, value) in values.iter_mut().enumerate() {
            *value = read(first + (start + n) as isize * STRIDE);
        }
        for (n, value) in values.into_iter().enumerate() {
            write(start + n, value);
        }
        if start + VECTOR == len {
            return;
        }
        start = (start + VECTOR).min(len - VECTOR);
    }
}

/// # Safety
/// As for [`Stream::store`].
unsafe fn store<T>(walk: &Walk, block: &Range<usize>, values: *const T, buffer: *mut T) {
    walk.patches(block, |done, Patch { run: Run { first, stride, len }, rows, row_stride, pitch }| {
        let Some(first) = first else { return };
        // SAFETY: the patches divide the block among them, and lie in the buffer.
        unsafe {
            let (from, to) = (values.add(done), buffer.offset(first));
            if stride == 1 {
                return Runs { from, from_pitch: pitch as isize, to, to_pitch: row_stride }.copy(len, rows);
            }
            for row in 0..rows {
                let (from, to) = (from.add(row * pitch), to.offset(row as isize * row_stride));
                (0..len).for_each(|n| to.offset(n as isize * stride).write_unaligned(from.add(n).read_unaligned()));
            }
        }
    });
}

/// Repeats the element at `value`.
///
/// # Safety
/// `register` has room for `len` elements.
pub unsafe fn fill(dtype: DType, register: *mut u8, value: *const u8, len: usize) {
    // SAFETY: the caller vouches for both pointers.
    with_type!(dtype, T in bits => unsafe {
        let (register, value) = (register.cast::<T>(), value.cast::<T>().read_unaligned());
        vectorized(
            #[inline(always)]
            move |_| for n in 0..len { register.add(n).write_unaligned(value) },
        );
    });
}

/// Reads the elements at `address` that `indices` number, clamped to the one numbered `last`.
///
/// # Safety
/// `indices` holds `len` of `index`, `register` has room for as many of `dtype`, and the elements exist.
pub unsafe fn gather(
    [dtype, index]: [DType; 2],
    register: *mut u8,
    address: usize,
    last: usize,
    indices: *const u8,
    len: usize,
) {
    let last = last as isize;
    with_type!(dtype, T in bits => with_type!(index, I in index => for n in 0..len {
        // SAFETY: the position is clamped, and the caller vouches for the rest.
        unsafe {
            let position = (indices.cast::<I>().add(n).read() as isize).min(last).max(0);
            register.cast::<T>().add(n).write_unaligned((address as *const T).offset(position).read_unaligned());
        }
    }));
}
