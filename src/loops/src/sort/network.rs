//! Batcher's bitonic network, in registers.
//!
//! Word number `lane * R + r` lies in register `r`, so that most steps compare whole registers and need no shuffle.

use super::vector::Vector;

/// The most registers that a network fills.
pub const REGISTERS: usize = 16;

/// Repeats a block with each value, so that shuffles and registers are known when it is compiled.
macro_rules! unrolled {
    ($name:ident in [$($value:literal),+] $body:block) => {$({
        let $name: usize = $value;
        $body
    })+};
}

/// # Safety
/// The processor has the instructions of `V`.
#[inline(always)]
pub unsafe fn sort<V: Vector>(words: &mut [V::Word]) {
    // SAFETY: the caller's promise.
    unsafe {
        match words.len().div_ceil(V::LANES) {
            ..=1 => sort_in::<V, 1>(words),
            2 => sort_in::<V, 2>(words),
            3..=4 => sort_in::<V, 4>(words),
            5..=8 => sort_in::<V, 8>(words),
            _ => sort_in::<V, REGISTERS>(words),
        }
    }
}

#[inline(always)]
unsafe fn sort_in<V: Vector, const R: usize>(words: &mut [V::Word]) {
    let (first, len) = (words.as_mut_ptr(), words.len());
    // SAFETY: as for `sort`; and no lane past the end of `words` is touched.
    unsafe {
        let mut v = [V::load_first(first, len); R];
        for (r, register) in v.iter_mut().enumerate().skip(1) {
            *register = V::load_first(first.wrapping_add(r * V::LANES), len.saturating_sub(r * V::LANES));
        }
        unrolled!(size in [2, 4, 8, 16] {
            if size <= R {
                across_registers(&mut v, size - 1, size / 2);
                finish_across_registers(&mut v, size / 4);
            }
        });
        unrolled!(lanes in [2, 4, 8, 16] {
            // A single register holds its words in order, so its padding is already in place.
            if lanes <= V::LANES && (R > 1 || lanes / 2 < len) {
                mirror(&mut v, lanes);
                unrolled!(gap in [4, 2, 1] {
                    if gap <= lanes / 4 {
                        across_lanes(&mut v, gap, gap);
                    }
                });
                finish_across_registers(&mut v, R / 2);
            }
        });
        // Each round moves one bit of a word's place from its lane to its register.
        unrolled!(size in [2, 4, 8, 16] {
            if size <= R {
                let old = v;
                for r in 0..R / 2 {
                    [v[2 * r], v[2 * r + 1]] = old[r].zipped(old[r + R / 2]);
                }
            }
        });
        for (r, register) in v.iter().enumerate() {
            register.store_first(first.wrapping_add(r * V::LANES), len.saturating_sub(r * V::LANES));
        }
    }
}

/// Orders each register whose number lacks `bit` with the one whose number differs by `mask`.
#[inline(always)]
unsafe fn across_registers<V: Vector, const R: usize>(v: &mut [V; R], mask: usize, bit: usize) {
    for r in 0..R {
        if r & bit == 0 {
            // SAFETY: as for `sort`.
            [v[r], v[r ^ mask]] = unsafe { v[r].ordered(v[r ^ mask]) };
        }
    }
}

#[inline(always)]
unsafe fn finish_across_registers<V: Vector, const R: usize>(v: &mut [V; R], widest: usize) {
    unrolled!(gap in [8, 4, 2, 1] {
        if gap <= widest {
            // SAFETY: as for `sort`.
            unsafe { across_registers(v, gap, gap) };
        }
    });
}

/// As [`across_registers`], for the lanes of each register.
#[inline(always)]
unsafe fn across_lanes<V: Vector, const R: usize>(v: &mut [V; R], mask: usize, bit: usize) {
    for register in v {
        // SAFETY: as for `sort`.
        unsafe {
            let [low, high] = register.ordered(register.swapped(mask));
            *register = low.blended(high, bit);
        }
    }
}

/// In each block of so many lanes, orders the first word with the last, the second with the one before, and so on.
#[inline(always)]
unsafe fn mirror<V: Vector, const R: usize>(v: &mut [V; R], lanes: usize) {
    // SAFETY: as for `sort`.
    unsafe {
        if R == 1 {
            return across_lanes(v, lanes - 1, lanes / 2);
        }
        for r in 0..R / 2 {
            let [low, high] = v[r].ordered(v[R - 1 - r].swapped(lanes - 1));
            v[r] = low.blended(high, lanes / 2);
            v[R - 1 - r] = high.blended(low, lanes / 2).swapped(lanes - 1);
        }
    }
}
