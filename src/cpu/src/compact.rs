//! Numbers the elements that are set: one pass packs them into bits and counts them, and another unpacks the bits.

use ferrofire_core::{Buffer, DType, Program, Result};

use crate::element::Elements;
use crate::eval::Plan;
use crate::parallel::{self, piece};
use ferrofire_loops::simd::vectorized;
use ferrofire_loops::sort::PARTITIONS;

const WORD: usize = u64::BITS as usize;
/// The elements of one task.
const TILE: usize = 1 << 16;
/// Up to so many bits of a word are found one by one.
const FEW: usize = 4;

pub fn compact(program: &Program) -> Result<(Buffer, usize)> {
    let (device, len, plan) = (crate::device(), program.shape.len(), Plan::new(program));
    let (tiles, words) = (len.div_ceil(TILE), len.div_ceil(WORD));
    let scratch = Buffer::scratch(device, words * size_of::<u64>())?;
    let (bits, mut starts) = (Elements::<u64>::of(&scratch), vec![0; tiles + 1]);
    let counts = Elements::from(&mut starts[1..]);
    plan.for_each_task(tiles, |evaluator, tile| {
        let elements = piece(tile, TILE, len);
        let mut flags = Vec::with_capacity(elements.len().next_multiple_of(WORD));
        evaluator.blocks(elements, |_, values| flags.extend_from_slice(values));
        flags.resize(flags.len().next_multiple_of(WORD), 0u8);
        // SAFETY: each tile has words and a count of its own.
        unsafe { counts.slice_mut(tile..tile + 1)[0] = pack(&flags, bits.slice_mut(piece(tile, TILE / WORD, words))) };
    });
    (0..tiles).for_each(|tile| starts[tile + 1] += starts[tile]);

    let output = Buffer::for_elements(device, starts[tiles], DType::U32)?;
    let numbers = Elements::<u32>::of(&output);
    parallel::for_each(tiles, |tile| {
        // SAFETY: the bits are no longer written, and each tile has its own stretch of the output.
        let (bits, numbers) =
            unsafe { (bits.slice(piece(tile, TILE / WORD, words)), numbers.slice_mut(starts[tile]..starts[tile + 1])) };
        unpack(bits, (tile * TILE) as u32, numbers);
    });
    Ok((output, starts[tiles]))
}

/// Returns how many bits it set.
pub fn pack(flags: &[u8], words: &mut [u64]) -> usize {
    vectorized(
        #[inline(always)]
        move |_| {
            let mut count = 0;
            for (word, flags) in words.iter_mut().zip(flags.as_chunks::<WORD>().0) {
                *word = flags.as_chunks().0.iter().rfold(0, |word, flags| word << 16 | u64::from(bits_of(flags)));
                count += word.count_ones() as usize;
            }
            count
        },
    )
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn bits_of(flags: &[u8; 16]) -> u16 {
    use std::arch::x86_64::*;
    // SAFETY: every x86-64 processor has the instructions.
    !unsafe { _mm_movemask_epi8(_mm_cmpeq_epi8(bytemuck::cast(*flags), _mm_setzero_si128())) } as u16
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn bits_of(flags: &[u8; 16]) -> u16 {
    // The product gathers the low bit of each byte in its top byte.
    let byte = |ones: u64| (ones.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    u16::from_le_bytes(bytemuck::cast::<_, [u64; 2]>(flags.map(|flag| u8::from(flag != 0))).map(byte))
}

/// Fills `numbers` with the positions of the set bits, counted from `first`.
fn unpack(words: &[u64], first: u32, mut numbers: &mut [u32]) {
    vectorized(
        #[inline(always)]
        move |_| {
            for (n, mut word) in words.iter().copied().enumerate() {
                let (first, count) = (first + (n * WORD) as u32, word.count_ones() as usize);
                if count > FEW && numbers.len() >= WORD {
                    // Each byte writes eight numbers, and the next overwrites those that were too many.
                    let mut done = 0;
                    for (n, byte) in (0..8).zip(word.to_le_bytes()) {
                        let own = PARTITIONS[usize::from(byte)].map(|place| first + 8 * n + u32::from(place));
                        numbers[done..done + 8].copy_from_slice(&own);
                        done += byte.count_ones() as usize;
                    }
                } else {
                    for number in &mut numbers[..count] {
                        *number = first + word.trailing_zeros();
                        word &= word - 1;
                    }
                }
                numbers = &mut numbers[count..];
            }
        },
    );
}
