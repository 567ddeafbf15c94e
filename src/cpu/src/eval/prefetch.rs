//! Asks for the memory of the next block while this one is computed.
//!
//! A step reads one or two buffers in a burst and the next steps read none, which leaves the processor's own
//! prefetcher idle most of the time. A few requests after each bit of work keep every buffer flowing. Compiled code
//! asks for its own.

use std::ops::Range;

use ferrofire_loops::simd::prefetch;
use smallvec::SmallVec;

const CACHE_LINE: usize = 64;

/// The addresses of one buffer that have yet to be asked for.
#[derive(Clone, Copy, Default)]
struct Cursor {
    next: usize,
    end: usize,
    /// The bytes of an element.
    size: usize,
}

#[derive(Default)]
pub struct Prefetcher {
    cursors: SmallVec<[Cursor; 8]>,
}

impl Prefetcher {
    /// Notes the addresses that stream number `stream` has in the next block, of `len` elements.
    #[inline]
    pub fn follow(&mut self, stream: usize, span: Range<usize>, len: usize) {
        if stream >= self.cursors.len() {
            self.cursors.resize(stream + 1, Cursor::default());
        }
        self.cursors[stream] = Cursor { next: span.start, end: span.end, size: span.len().div_ceil(len) };
    }

    /// Asks for the next `len` elements of each stream.
    #[inline]
    pub fn advance(&mut self, len: usize) {
        for cursor in &mut self.cursors {
            let (mut next, end) = (cursor.next, cursor.end.min(cursor.next + len * cursor.size));
            while next < end {
                prefetch(next);
                next += CACHE_LINE;
            }
            cursor.next = next;
        }
    }
}
