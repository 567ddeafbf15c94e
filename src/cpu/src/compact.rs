//! Numbers the elements that are set: one pass packs them into bits and counts them, and another unpacks the bits.

use ferrofire_core::{Buffer, DType, Program, Result};

use crate::element::Elements;
use crate::eval::Plan;
use crate::parallel::{self, piece};
use ferrofire_loops::simd::vectorized;

const WORD: usize = u64::BITS as usize;
/// The elements of one task.
const TILE: usize = 1 << 16;

pub fn compact(program: &Program) -> Result<(Buffer, usize)> {
    let (device, len, plan) = (crate::device(), program.shape.len(), Plan::new(program));
    let (tiles, words) = (len.div_ceil(TILE), len.div_ceil(WORD));
    let scratch = Buffer::scratch(device, words * size_of::<u64>())?;
    let (bits, mut starts) = (Elements::<u64>::of(&scratch), vec![0; tiles + 1]);
    let counts = Elements::from(&mut starts[1..]);
    plan.for_each_task(tiles, |evaluator, tile| {
        let elements = piece(tile, TILE, len);
        let mut flags = vec![0u8; elements.len().next_multiple_of(WORD)];
        evaluator.blocks(elements, |at, values| flags[at - tile * TILE..][..values.len()].copy_from_slice(values));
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
                // The product gathers the low bit of each byte in its top byte.
                let byte = |eight: [u8; 8]| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
                let ones = flags.map(|flag| u8::from(flag != 0));
                *word = u64::from_le_bytes(std::array::from_fn(|n| byte(ones.as_chunks().0[n]) as u8));
                count += word.count_ones() as usize;
            }
            count
        },
    )
}

/// Fills `numbers` with the positions of the set bits, counted from `first`.
fn unpack(words: &[u64], first: u32, mut numbers: &mut [u32]) {
    vectorized(
        #[inline(always)]
        move |simd| {
            for (n, mut word) in words.iter().copied().enumerate() {
                let (first, count) = (first + (n * WORD) as u32, word.count_ones() as usize);
                #[cfg(target_arch = "x86_64")]
                if simd == ferrofire_loops::simd::Simd::Avx512 && count > 4 && numbers.len() >= WORD {
                    use std::arch::x86_64::*;
                    let mut done = 0;
                    for quarter in 0..4 {
                        let lanes: [u32; 16] = std::array::from_fn(|lane| first + 16 * quarter + lane as u32);
                        let mask = (word >> (16 * quarter)) as u16;
                        // SAFETY: the level has the instructions, and four stores end within a word's worth of room.
                        unsafe {
                            let kept = _mm512_maskz_compress_epi32(mask, _mm512_loadu_si512(lanes.as_ptr().cast()));
                            _mm512_storeu_si512(numbers.as_mut_ptr().add(done).cast(), kept);
                        }
                        done += mask.count_ones() as usize;
                    }
                    numbers = &mut numbers[count..];
                    continue;
                }
                _ = simd;
                for number in &mut numbers[..count] {
                    *number = first + word.trailing_zeros();
                    word &= word - 1;
                }
                numbers = &mut numbers[count..];
            }
        },
    );
}
