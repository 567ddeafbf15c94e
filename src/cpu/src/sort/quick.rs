//! Quicksort and quickselect of unsigned words, on one thread or on all.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ferrofire_loops::sort::{Steps, Word};

use crate::element::Elements;
use crate::parallel;

/// The words that one task partitions, when threads share a range.
const PIECE: usize = 1 << 16;
/// From this many words on, a better pivot repays a larger sample.
const LARGE: usize = 4096;

#[derive(Clone, Copy)]
pub struct Sorter<W> {
    threads: usize,
    steps: Steps<W>,
}

impl<W: Word> Sorter<W> {
    pub fn new(threads: usize) -> Self {
        Self { threads, steps: W::steps() }
    }

    pub fn sort(&self, words: &mut [W]) {
        self.settle(words, 0..words.len());
    }

    /// Gives the positions `wanted` the words that sorting would.
    #[inline]
    pub fn settle(&self, words: &mut [W], wanted: Range<usize>) {
        let patience = 2 * words.len().max(1).ilog2();
        if self.threads == 1 || words.len() <= PIECE {
            self.descend(words, wanted, patience);
        } else {
            self.share(words, wanted, patience);
        }
    }

    /// All threads cut the range into parts, of which each thread then takes several.
    fn share(&self, words: &mut [W], wanted: Range<usize>, patience: u32) {
        let most = PIECE.max(wanted.len() / (3 * self.threads));
        let (mut pending, mut parts) = (vec![(0..words.len(), patience)], Vec::new());
        while let Some((part, patience)) = pending.pop() {
            if part.len() <= most || patience == 0 {
                parts.push((part, patience));
                continue;
            }
            let sides = self.split(&mut words[part.clone()], |words, pivot| self.partition_together(words, pivot));
            let sides = sides.into_iter().map(|side| part.start + side.start..part.start + side.end);
            pending.extend(sides.filter(|side| !within(&wanted, side).is_empty()).map(|side| (side, patience - 1)));
        }
        let words = Elements::from(words);
        parallel::for_each(parts.len(), |n| {
            let (part, patience) = &parts[n];
            // SAFETY: the parts are disjoint.
            self.descend(unsafe { words.slice_mut(part.clone()) }, within(&wanted, part), *patience);
        });
    }

    fn descend(&self, words: &mut [W], wanted: Range<usize>, patience: u32) {
        if self.steps.sort_if_short(words) {
            return;
        }
        if patience == 0 {
            return words.sort_unstable();
        }
        for side in self.split(words, |words, pivot| self.steps.partition(words, pivot)) {
            let wanted = within(&wanted, &side);
            if !wanted.is_empty() {
                self.descend(&mut words[side], wanted, patience - 1);
            }
        }
    }

    /// Partitions around a pivot, and returns the two sides that are still unsorted.
    #[inline]
    fn split(&self, words: &mut [W], partition: impl Fn(&mut [W], W) -> usize) -> [Range<usize>; 2] {
        let (pivot, len) = (self.pivot(words), words.len());
        let below = partition(words, pivot);
        if below > 0 {
            return [0..below, below..len];
        }
        // The pivot is the least word, so its copies are done once they stand first.
        let next = pivot.into().checked_add(1).and_then(|next| W::try_from(next).ok());
        [0..0, next.map_or(len, |next| partition(words, next))..len]
    }

    fn pivot(&self, words: &[W]) -> W {
        if words.len() < LARGE {
            let median = |[a, b, c]: [W; 3]| a.max(b).min(a.min(b).max(c));
            let step = (words.len() - 1) / 8;
            return median(std::array::from_fn(|n| median(std::array::from_fn(|m| words[(n + 3 * m) * step]))));
        }
        // An odd step falls out of time with most patterns.
        let step = (words.len() / 64 - 1) | 1;
        let mut sample: [W; 64] = std::array::from_fn(|n| words[step / 2 + n * step]);
        self.descend(&mut sample, 32..33, 8);
        sample[32]
    }

    /// Partitions each piece, then exchanges the stretches that lie on the wrong side.
    fn partition_together(&self, words: &mut [W], pivot: W) -> usize {
        let len = words.len();
        let piece_len = len.div_ceil((len / PIECE).max(self.threads)).max(PIECE / 4);
        let counts: Vec<_> = (0..len.div_ceil(piece_len)).map(|_| AtomicUsize::new(0)).collect();
        parallel::chunks(words, piece_len, |start, piece| {
            counts[start / piece_len].store(self.steps.partition(piece, pivot), Relaxed);
        });
        let below: usize = counts.iter().map(|count| count.load(Relaxed)).sum();
        let pieces = counts.iter().enumerate().map(|(n, count)| {
            let piece = parallel::piece(n, piece_len, len);
            (piece.start, piece.start + count.load(Relaxed), piece.end)
        });
        let mut lows = pieces.clone().map(|(start, middle, _)| start.max(below)..middle);
        let (mut low, mut exchanges) = (0..0, Vec::new());
        for mut high in pieces.map(|(_, middle, end)| middle..end.min(below)) {
            while !high.is_empty() {
                if low.is_empty() {
                    low = lows.find(|low| !low.is_empty()).expect("as many words are too high as too low");
                }
                let len = high.len().min(low.len());
                exchanges.push([high.start..high.start + len, low.start..low.start + len]);
                (high.start, low.start) = (high.start + len, low.start + len);
            }
        }
        let words = Elements::from(words);
        parallel::for_each(exchanges.len(), |n| {
            // SAFETY: all the stretches are disjoint.
            let [high, low] = exchanges[n].clone().map(|stretch| unsafe { words.slice_mut(stretch) });
            high.swap_with_slice(low);
        });
        below
    }
}

/// What lies of `wanted` in `part`, counted from the part's start.
fn within(wanted: &Range<usize>, part: &Range<usize>) -> Range<usize> {
    wanted.start.saturating_sub(part.start)..wanted.end.min(part.end).saturating_sub(part.start)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agrees_with_the_standard_sort<W: Word + std::fmt::Debug>() {
        let top = u64::MAX >> (64 - 8 * size_of::<W>());
        for (len, mask) in (0..600).chain([LARGE, 5 * PIECE + 3]).flat_map(|len| [(len, top), (len, 3)]) {
            let word = |n: u64| top - ((n * n + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29) & mask);
            let mut expected: Vec<W> = (0..len as u64).filter_map(|n| word(n).try_into().ok()).collect();
            let (mut sorted, mut selected, ranks) = (expected.clone(), expected.clone(), len / 3..len.min(len / 3 + 2));
            expected.sort_unstable();
            Sorter::new(3).sort(&mut sorted);
            Sorter::new(3).settle(&mut selected, ranks.clone());
            assert!(sorted == expected, "{len} words");
            assert_eq!(selected[ranks.clone()], expected[ranks]);
        }
    }

    #[test]
    fn every_length_is_sorted() {
        agrees_with_the_standard_sort::<u32>();
        agrees_with_the_standard_sort::<u64>();
    }
}
