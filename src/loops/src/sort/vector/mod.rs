//! Unsigned words in SIMD registers. Compilers do not find shuffles and compression by themselves.

use super::Word;

/// # Safety
/// Every method needs the type's instruction set, and a pointer must address the words that are read or written.
pub trait Vector: Copy {
    type Word: Word;
    const LANES: usize;

    unsafe fn splat(word: Self::Word) -> Self;
    unsafe fn load(source: *const Self::Word) -> Self;
    /// The lanes from `count` on get the highest word.
    unsafe fn load_first(source: *const Self::Word, count: usize) -> Self;
    unsafe fn store_first(self, target: *mut Self::Word, count: usize);
    /// The lesser and the greater of each lane.
    unsafe fn ordered(self, other: Self) -> [Self; 2];
    /// Lane `n` gets lane `n ^ mask`.
    unsafe fn swapped(self, mask: usize) -> Self;
    /// With the lanes of `other` whose number has the bit `bit`.
    unsafe fn blended(self, other: Self, bit: usize) -> Self;
    /// The lanes of both by turns.
    unsafe fn zipped(self, other: Self) -> [Self; 2];
    /// Writes the words below `pivot` from `low` on, and the others just before `high`; returns how many are below.
    ///
    /// It may spoil a whole vector at each place. The two must be the same memory, or not overlap.
    unsafe fn split(self, pivot: Self, low: *mut Self::Word, high: *mut Self::Word) -> usize;
}

/// For each mask of eight lanes, the numbers of those in it and then of the others.
pub static PARTITIONS: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut n = 0;
    while n < 256 * 8 {
        let (mask, lane) = (n as u32 / 8, n as u32 % 8);
        let earlier = (mask & ((1 << lane) - 1)).count_ones();
        let place = if mask >> lane & 1 == 1 { earlier } else { mask.count_ones() + lane - earlier };
        table[mask as usize][place as usize] = lane as u8;
        n += 1;
    }
    table
};

/// Implements methods that are inlined into their callers, whose instruction set they then have.
macro_rules! methods {
    ($(fn $name:ident($($parameters:tt)*) $(-> $result:ty)? $body:block)+) => {$(
        #[inline(always)]
        unsafe fn $name($($parameters)*) $(-> $result)? {
            // SAFETY: the trait's contract.
            unsafe { $body }
        }
    )+};
}

#[cfg(target_arch = "aarch64")]
pub mod neon;
#[cfg(target_arch = "x86_64")]
pub mod x86;
