//! Copies evenly spaced runs of bytes. Most are too short to repay a call of `memcpy`.

use crate::simd::vectorized;

const LONG: usize = 1 << 10;

/// Where the first run begins in the source and in the target, and how many elements further each next one does.
#[derive(Clone, Copy)]
pub struct Runs<T> {
    pub from: *const T,
    pub from_pitch: isize,
    pub to: *mut T,
    pub to_pitch: isize,
}

impl<T> Runs<T> {
    /// # Safety
    /// `count` runs of `len` elements lie in both buffers, and none of the source's overlaps one of the target's.
    #[inline]
    pub unsafe fn copy(self, len: usize, count: usize) {
        let [from_pitch, to_pitch] = [self.from_pitch, self.to_pitch].map(|pitch| pitch * size_of::<T>() as isize);
        let bytes = Runs { from: self.from.cast(), from_pitch, to: self.to.cast(), to_pitch };
        // SAFETY: the caller's promise.
        unsafe { bytes.copy_bytes(len * size_of::<T>(), count) }
    }
}

impl Runs<u8> {
    unsafe fn copy_bytes(self, len: usize, count: usize) {
        vectorized(
            #[inline(always)]
            // SAFETY: as for `copy`, and no word is longer than a run.
            move |_| unsafe {
                match len {
                    0 => {}
                    1 => self.by_ends::<1>(len, count),
                    2..4 => self.by_ends::<2>(len, count),
                    4..8 => self.by_ends::<4>(len, count),
                    8..16 => self.by_ends::<8>(len, count),
                    16..32 => self.by_ends::<16>(len, count),
                    32..64 => self.by_ends::<32>(len, count),
                    64..LONG => self.by_words::<64>(len, count),
                    _ => self.starts(count).for_each(|(from, to)| to.copy_from_nonoverlapping(from, len)),
                }
            },
        );
    }

    #[inline(always)]
    fn starts(self, count: usize) -> impl Iterator<Item = (*const u8, *mut u8)> {
        (0..count as isize)
            .map(move |n| (self.from.wrapping_offset(n * self.from_pitch), self.to.wrapping_offset(n * self.to_pitch)))
    }

    /// A word at each end covers a run, or one does.
    #[inline(always)]
    unsafe fn by_ends<const N: usize>(self, len: usize, count: usize) {
        for (from, to) in self.starts(count) {
            // SAFETY: the caller's promise.
            unsafe {
                to.copy_from_nonoverlapping(from, N);
                if len > N {
                    to.add(len - N).copy_from_nonoverlapping(from.add(len - N), N);
                }
            }
        }
    }

    /// The last word ends with its run, so no byte is left over.
    #[inline(always)]
    unsafe fn by_words<const N: usize>(self, len: usize, count: usize) {
        for (from, to) in self.starts(count) {
            // SAFETY: the caller's promise.
            let copy = |start: usize| unsafe { to.add(start).copy_from_nonoverlapping(from.add(start), N) };
            let mut start = 0;
            while start < len {
                // The `min` also keeps the compiler from making this a call.
                copy(start.min(len - N));
                start += N;
            }
        }
    }
}
