//! Strided lines, transposed into memory where each is contiguous, and back.

use std::ops::Range;

use bytemuck::Pod;
use ferrofire_loops::simd::prefetch;
use ferrofire_loops::transpose::Matrices;

use crate::parallel::piece;

/// A panel fits the L2 cache, if it can and still use whole cache lines.
const BYTES: usize = 512 << 10;
const CACHE_LINE: usize = 64;
/// The processor does not foresee long strides, so rows are asked for this early.
const ROWS_AHEAD: usize = 16;

/// The layout for `stride` neighbouring lines of `len` elements, which are taken `width` at a time.
#[derive(Clone, Copy)]
pub struct Panel {
    stride: usize,
    pub len: usize,
    pub width: usize,
    /// From one line to the next, within the panel.
    pub pitch: usize,
    /// The elements in a cache line.
    side: usize,
}

impl Panel {
    pub fn new<E>(stride: usize, len: usize) -> Self {
        let side = CACHE_LINE / size_of::<E>();
        // Lines a large power of two apart would compete for one set of the L1 cache.
        let pitch = if len.is_multiple_of(128) { len + side } else { len };
        Self { stride, len, width: stride.min((BYTES / (len * CACHE_LINE)).clamp(1, 8) * side), pitch, side }
    }

    /// Its elements, in whole cache lines.
    pub fn room(self) -> usize {
        (self.width * self.pitch).next_multiple_of(self.side)
    }

    /// How many it takes to cover the lines.
    pub fn count(self) -> usize {
        self.stride.div_ceil(self.width)
    }

    pub fn lines(self, number: usize) -> Range<usize> {
        piece(number, self.width, self.stride)
    }

    /// Calls `job` with the lines in a panel: all at once, if there are no gaps between them.
    pub fn for_each_stretch<E>(self, number: usize, panel: &mut [E], mut job: impl FnMut(&mut [E])) {
        let filled = &mut panel[..self.lines(number).len() * self.pitch];
        match self.pitch == self.len {
            true => job(filled),
            false => filled.chunks_mut(self.pitch).for_each(|line| job(&mut line[..self.len])),
        }
    }

    /// # Safety
    /// The lines start at `first`, nothing writes those of this `number`, and `panel` has the room.
    pub unsafe fn gather<E: Pod>(self, first: *const E, number: usize, panel: &mut [E]) {
        let (lines, [from_stride, to_stride]) = (self.lines(number), [self.stride, self.pitch].map(|n| n as isize));
        let moves = Matrices { from: first.wrapping_add(lines.start), from_stride, to: panel.as_mut_ptr(), to_stride };
        // SAFETY: the caller's promise.
        self.by_tiles(moves.from, lines.len(), |rows| unsafe { moves.at(rows.start, 0).tile(rows.len(), lines.len()) });
    }

    /// # Safety
    /// As for [`Self::gather`], and nothing else reads these lines either.
    pub unsafe fn scatter<E: Pod>(self, panel: &[E], number: usize, first: *mut E) {
        let (lines, [from_stride, to_stride]) = (self.lines(number), [self.pitch, self.stride].map(|n| n as isize));
        let moves = Matrices { from: panel.as_ptr(), from_stride, to: first.wrapping_add(lines.start), to_stride };
        // SAFETY: the caller's promise.
        self.by_tiles(moves.to, lines.len(), |rows| unsafe { moves.at(0, rows.start).tile(lines.len(), rows.len()) });
    }

    #[inline(always)]
    fn by_tiles<E>(self, corner: *const E, width: usize, transpose: impl Fn(Range<usize>)) {
        for rows in (0..self.len.div_ceil(self.side)).map(|n| piece(n, self.side, self.len)) {
            for row in (rows.start + ROWS_AHEAD..rows.end + ROWS_AHEAD).take_while(|&row| row < self.len) {
                let ahead = corner.wrapping_add(row * self.stride);
                (0..width).step_by(self.side).for_each(|column| prefetch(ahead.wrapping_add(column) as usize));
            }
            transpose(rows);
        }
    }
}
