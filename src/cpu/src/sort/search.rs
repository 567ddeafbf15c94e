//! Binary searches, several at a time, so that their loads overlap.

use ferrofire_core::device::Coding;
use ferrofire_loops::simd::vectorized;

use super::key::Key;
use crate::parallel;

const SIDE_BY_SIDE: usize = 32;
const TASK: usize = 1 << 12;

/// How many of `keys`, which are sorted and not empty, come before each value.
pub fn search<K: Key>(keys: &[K], values: &[K], coding: Coding, after_equals: bool, counts: &mut [u32]) {
    parallel::chunks(counts, TASK, |start, counts| {
        for (counts, values) in counts.chunks_mut(SIDE_BY_SIDE).zip(values[start..].chunks(SIDE_BY_SIDE)) {
            let bound = |n: usize| values[n.min(values.len() - 1)].equals(coding)[usize::from(after_equals)];
            let (bounds, mut firsts) = (std::array::from_fn(bound), [0; SIDE_BY_SIDE]);
            vectorized(
                #[inline(always)]
                |_| {
                    let mut left = keys.len() as u32;
                    while left > 1 {
                        advance(&mut firsts, [left / 2; 2], keys, &bounds, coding, after_equals);
                        left -= left / 2;
                    }
                    advance(&mut firsts, [0, 1], keys, &bounds, coding, after_equals);
                },
            );
            counts.copy_from_slice(&firsts[..counts.len()]);
        }
    });
}

/// Moves each search on by `step`, if the key so far `ahead` of it comes before its bound.
#[inline(always)]
fn advance<K: Key>(
    firsts: &mut [u32; SIDE_BY_SIDE],
    [ahead, step]: [u32; 2],
    keys: &[K],
    bounds: &[K::Word; SIDE_BY_SIDE],
    coding: Coding,
    after_equals: bool,
) {
    let last = keys.len() as u32 - 1;
    for (first, &bound) in firsts.iter_mut().zip(bounds) {
        // SAFETY: the position is at most the last.
        let code = unsafe { keys.get_unchecked((*first + ahead).min(last) as usize) }.encode(coding);
        *first += step * u32::from((code < bound) | after_equals & (code == bound));
    }
}
