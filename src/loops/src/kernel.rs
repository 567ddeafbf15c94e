//! The shapes of loop that a step can be.
//!
//! Each function here turns a closure that captures nothing into a plain function pointer, which holds one copy of
//! the loop for each instruction set.

use crate::simd::{Simd, vectorized};

/// Writes `len` elements to the first pointer, from as many at each operand that it has. No operand overlaps them.
pub type Kernel = unsafe fn(*mut u8, *const u8, *const u8, *const u8, usize);

/// Which operand of a binary step, if either, is a single element that stands for the whole block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Single {
    Neither,
    Left,
    Right,
}

/// The one value of a closure's type, for a caller that was shown it.
#[inline(always)]
pub fn recall<F: Copy>() -> F {
    const { assert!(size_of::<F>() == 0, "a kernel's closure captures nothing") };
    // SAFETY: the type has no bytes, and is `Copy`.
    unsafe { std::mem::zeroed() }
}

/// # Safety
/// `elements` holds more than `n` of `T`.
#[inline(always)]
pub unsafe fn at<T>(elements: *const u8, n: usize) -> T {
    // SAFETY: the caller's promise.
    unsafe { elements.cast::<T>().add(n).read_unaligned() }
}

/// # Safety
/// `out` has room for `len` of `R`.
#[inline(always)]
unsafe fn generate<R>(out: *mut u8, len: usize, element: impl Fn(usize, Simd) -> R) {
    vectorized(
        #[inline(always)]
        move |simd| {
            let mut n = 0;
            while n < len {
                // SAFETY: the caller's promise.
                unsafe { out.cast::<R>().add(n).write_unaligned(element(n, simd)) };
                n += 1;
            }
        },
    );
}

pub fn unary<A, R, F: Fn(A, Simd) -> R + Copy>(_: F) -> Kernel {
    // SAFETY: the contract of `Kernel`.
    |out, a, _, _, len| unsafe {
        generate(
            out,
            len,
            #[inline(always)]
            move |n, simd| recall::<F>()(at(a, n), simd),
        );
    }
}

pub fn binary<A, R, F: Fn(A, A) -> R + Copy>(_: F) -> Kernel {
    // SAFETY: the contract of `Kernel`.
    |out, a, b, _, len| unsafe { generate(out, len, move |n, _| recall::<F>()(at(a, n), at(b, n))) }
}

/// As [`binary`], for a costly operation that mostly gives its first operand. It does wherever `keeps` says so.
pub fn binary_unless<A, K: Fn(A, A) -> bool + Copy, F: Fn(A, A) -> A + Copy>(_keeps: K, _: F) -> Kernel {
    // SAFETY: the contract of `Kernel`.
    |out, a, b, _, len| unsafe {
        let keeps = move |n| recall::<K>()(at(a, n), at(b, n));
        let all_kept = vectorized(
            #[inline(always)]
            move |_| (0..len.min(2)).all(keeps) && (0..len).fold(true, |all, n| all & keeps(n)),
        );
        match all_kept {
            true => out.copy_from_nonoverlapping(a, len * size_of::<A>()),
            false => binary(recall::<F>())(out, a, b, b, len),
        }
    }
}

/// As [`binary`], at three times the code.
pub fn binary_with<A: Copy, R, F: Fn(A, A) -> R + Copy>(single: Single, op: F) -> Kernel {
    match single {
        Single::Neither => binary(op),
        // SAFETY: the contract of `Kernel`, but for the one element of `a`.
        Single::Left => |out, a, b, _, len| unsafe {
            let a = at(a, 0);
            generate(out, len, move |n, _| recall::<F>()(a, at(b, n)));
        },
        // SAFETY: the contract of `Kernel`, but for the one element of `b`.
        Single::Right => |out, a, b, _, len| unsafe {
            let b = at(b, 0);
            generate(out, len, move |n, _| recall::<F>()(at(a, n), b));
        },
    }
}

/// `singles` tells which of the last two operands is a single element.
pub fn ternary_with<A: Copy, F: Fn(A, A, A) -> A + Copy>(singles: [bool; 2], _: F) -> Kernel {
    fn of<A: Copy, F: Fn(A, A, A) -> A + Copy, const B: bool, const C: bool>() -> Kernel {
        // SAFETY: the contract of `Kernel`, but for the one element of a single operand. A register has at least one.
        |out, a, b, c, len| unsafe {
            let (first_b, first_c) = (at(b, 0), at(c, 0));
            generate(out, len, move |n, _| {
                recall::<F>()(at(a, n), if B { first_b } else { at(b, n) }, if C { first_c } else { at(c, n) })
            });
        }
    }
    match singles {
        [false, false] => of::<A, F, false, false>(),
        [false, true] => of::<A, F, false, true>(),
        [true, false] => of::<A, F, true, false>(),
        [true, true] => of::<A, F, true, true>(),
    }
}

/// For an operation that no instruction set does faster than another.
pub fn binary_unvectorized<A, F: Fn(A, A) -> A + Copy>(_: F) -> Kernel {
    |out, a, b, _, len| {
        // SAFETY: the contract of `Kernel`.
        (0..len).for_each(|n| unsafe { out.cast::<A>().add(n).write_unaligned(recall::<F>()(at(a, n), at(b, n))) });
    }
}

pub fn select<T>() -> Kernel {
    // SAFETY: the contract of `Kernel`.
    |out, test, a, b, len| unsafe {
        generate(out, len, move |n, _| {
            std::hint::select_unpredictable::<T>(at::<u8>(test, n) != 0, at(a, n), at(b, n))
        });
    }
}
