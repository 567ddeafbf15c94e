//! The Philox4x32-10 generator, with a counter in each SIMD lane.

use bytemuck::Pod;
use ferrofire_core::device::Draw;
use ferrofire_core::{Buffer, DType};
use half::f16;
use half::slice::HalfFloatSliceExt;

use crate::element::Elements;
use crate::parallel;
use crate::simd::vectorized;

/// The counters whose blocks are interleaved in the output.
const GROUP: usize = 256;
const GROUPS_PER_TASK: usize = 32;

/// Each word of the blocks of one group.
type Words = [[u32; GROUP]; 4];

pub fn uniform(draw: Draw, output: &Buffer) {
    // `x * 2^-n` is exact, so the sum rounds once, as a fused multiply-add would.
    let single = |x: f32, unit: f32| 1.0 - (x * unit + unit / 2.0);
    let double = |x: f64, unit: f64| 1.0 - (x * unit + unit / 2.0);
    let byte = |words: &Words, w: usize, t: usize| (words[w / 4 % 4][t] >> (w % 4 * 8)) as u8;
    let short = |words: &Words, w: usize, t: usize| (words[w / 2 % 4][t] >> (w % 2 * 16)) as u16;
    let word = |words: &Words, w: usize, t: usize| words[w % 4][t];
    let long = |words: &Words, w: usize, t: usize| {
        u64::from(word(words, 2 * w, t)) << 32 | u64::from(word(words, 2 * w + 1, t))
    };
    match draw.dtype {
        DType::B8 => fill(draw, output, |words, w, row| items(row, move |t| byte(words, w, t) & 1)),
        DType::S8 | DType::U8 => fill(draw, output, |words, w, row| items(row, move |t| byte(words, w, t))),
        DType::S16 | DType::U16 => fill(draw, output, |words, w, row| items(row, move |t| short(words, w, t))),
        DType::S32 | DType::U32 => fill(draw, output, |words, w, row| items(row, move |t| word(words, w, t))),
        DType::S64 | DType::U64 => fill(draw, output, |words, w, row| items(row, move |t| long(words, w, t))),
        DType::F16 => fill(draw, output, |words, w, row: &mut [f16]| {
            let wide = &mut [0.0; GROUP][..row.len()];
            items(wide, move |t| single(short(words, w, t).into(), 1.0 / (1 << 16) as f32));
            row.convert_from_f32_slice(wide);
        }),
        DType::F32 => fill(draw, output, |words, w, row| {
            items(row, move |t| single(word(words, w, t) as f32, 1.0 / (1u64 << 32) as f32));
        }),
        DType::F64 => fill(draw, output, |words, w, row| {
            items(row, move |t| double(long(words, w, t) as f64, 1.0 / (1u128 << 64) as f64));
        }),
        DType::C32 | DType::C64 => unreachable!("a draw of {}", draw.dtype),
    }
}

/// Calls `write` for each row of the output, with its group's words and the number of the item that it takes.
fn fill<T: Pod + Send + Sync>(draw: Draw, output: &Buffer, write: impl Fn(&Words, usize, &mut [T]) + Sync) {
    let group_len = GROUP * 16 / size_of::<T>();
    // SAFETY: the output is this call's to write.
    let output = unsafe { Elements::<T>::of(output).slice_mut(0..draw.len) };
    parallel::chunks(output, GROUPS_PER_TASK * group_len, |start, part| {
        let mut words = [[0; GROUP]; 4];
        for (first, group) in (start..).step_by(group_len).zip(part.chunks_mut(group_len)) {
            philox(draw.seed, draw.counter.wrapping_add(first as u64), group.len(), &mut words);
            group.chunks_mut(GROUP).enumerate().for_each(|(w, row)| write(&words, w, row));
        }
    });
}

fn items<T>(row: &mut [T], item: impl Fn(usize) -> T) {
    vectorized(
        #[inline(always)]
        move |_| {
            for (t, element) in (0..GROUP).zip(row) {
                *element = item(t);
            }
        },
    );
}

/// The blocks for up to `count` counters from `counter` on.
fn philox(seed: u64, counter: u64, count: usize, [w0, w1, w2, w3]: &mut Words) {
    const MULTIPLIERS: [u64; 2] = [0xD251_1F53, 0xCD9E_8D57];
    const KEY_STEPS: [u32; 2] = [0x9E37_79B9, 0xBB67_AE85];
    vectorized(
        #[inline(always)]
        move |_| {
            for t in 0..count.min(GROUP) {
                // Words stay in 64-bit lanes, where the products are, and their high halves are ignored.
                let counter = counter.wrapping_add(t as u64);
                let (mut x, mut key) = ([counter, counter >> 32, 0, 0], [seed as u32, (seed >> 32) as u32]);
                for _ in 0..10 {
                    let (a, b) = (MULTIPLIERS[0] * (x[0] & 0xFFFF_FFFF), MULTIPLIERS[1] * (x[2] & 0xFFFF_FFFF));
                    x = [(b >> 32) ^ x[1] ^ u64::from(key[0]), b, (a >> 32) ^ x[3] ^ u64::from(key[1]), a];
                    key = [key[0].wrapping_add(KEY_STEPS[0]), key[1].wrapping_add(KEY_STEPS[1])];
                }
                [w0[t], w1[t], w2[t], w3[t]] = [x[0] as u32, x[1] as u32, x[2] as u32, x[3] as u32];
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn philox_gives_the_published_block() {
        let mut words = [[0; GROUP]; 4];
        philox(0, u64::MAX - 99, GROUP, &mut words);
        assert_eq!(words.map(|word| word[100]), [0x6627_E8D5, 0xE169_C58D, 0xBC57_AC4C, 0x9B00_DBD8]);
    }
}
