//! The stable order of a run. A key's position goes below its code in one word, so no two words are equal.

use ferrofire_core::device::Coding;

use super::key::Key;
use super::quick::Sorter;
use super::team::Team;
use ferrofire_loops::simd::vectorized;

/// The bits of a word that hold a position in a run of `len`.
pub fn position_mask(len: usize) -> u64 {
    len.next_power_of_two() as u64 - 1
}

/// Leaves the position of the key of each rank in the low bits of `words`, for each run of `len` keys.
pub fn order<K: Key>(team: Team, keys: &[K], len: usize, coding: Coding, words: &mut [u64]) {
    let (sorter, bits) = (Sorter::new(team.0), position_mask(len).count_ones());
    // Wide codes keep only the leading bits of their distance from the least.
    let (least, most) = if size_of::<K>() == 8 { extremes(keys, coding) } else { (0, 0) };
    let dropped = bits.saturating_sub((most - least).leading_zeros());
    for (keys, words) in keys.chunks(len).zip(words.chunks_mut(len)) {
        if let Some(codes) = K::CODES.filter(|&codes| len >= codes) {
            count(keys, codes, coding, words);
            continue;
        }
        team.map(words, keys, move |key, n| (key.tied(coding) - least) >> dropped << bits | n as u64);
        sorter.sort(words);
        if dropped == 0 {
            continue;
        }
        for alike in words.chunk_by_mut(|a, b| a >> bits == b >> bits).filter(|alike| alike.len() > 1) {
            for word in alike.iter_mut() {
                let position = *word & position_mask(len);
                *word = ((keys[position as usize].tied(coding) - least) % (1 << dropped)) << bits | position;
            }
            sorter.sort(alike);
        }
    }
}

fn extremes<K: Key>(keys: &[K], coding: Coding) -> (u64, u64) {
    vectorized(
        #[inline(always)]
        move |_| {
            let (mut least, mut most) = (u64::MAX, 0);
            for key in keys {
                (least, most) = (least.min(key.tied(coding)), most.max(key.tied(coding)));
            }
            (least, most)
        },
    )
}

fn count<K: Key>(keys: &[K], codes: usize, coding: Coding, positions: &mut [u64]) {
    let mut starts = vec![0; codes];
    keys.iter().for_each(|key| starts[key.tied(coding) as usize] += 1);
    starts.iter_mut().fold(0, |sum, start| sum + std::mem::replace(start, sum));
    for (key, position) in keys.iter().zip(0..) {
        let start = &mut starts[key.tied(coding) as usize];
        positions[*start] = position;
        *start += 1;
    }
}
