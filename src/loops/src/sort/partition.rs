//! Partitioning in place, a vector at a time (Bramas, 2017).

use super::vector::Vector;

/// The vectors that are read together.
const BATCH: usize = 8;

/// Puts the words below `pivot` first, and counts them. There are at least `2 * BATCH` vectors of words.
///
/// # Safety
/// The processor has the instructions of `V`.
#[inline(always)]
pub unsafe fn partition<V: Vector>(words: &mut [V::Word], pivot: V::Word) -> usize {
    let (first, len, batch) = (words.as_mut_ptr(), words.len(), BATCH * V::LANES);
    assert!(len >= 2 * batch);
    // SAFETY: holding back a batch from each end leaves gaps that together always have room for two. Reading widens the
    // narrower gap, so that each then has room for all that was read. The held batches fill what is left.
    unsafe {
        let (mut ends, pivots) = (Ends { first, low: 0, left: batch, right: len - batch, high: len }, V::splat(pivot));
        let held = [load::<V, BATCH>(first), load(first.add(ends.right))];
        for _ in 0..len % V::LANES {
            let word = first.add(ends.left).read();
            first.add(ends.low).write(word);
            first.add(ends.high - 1).write(word);
            ends.left += 1;
            ends.count(usize::from(word < pivot), 1);
        }
        while ends.right - ends.left >= batch {
            let vectors = ends.read::<V, BATCH>();
            ends.write(vectors, pivots);
        }
        while ends.left < ends.right {
            let vectors = ends.read::<V, 1>();
            ends.write(vectors, pivots);
        }
        ends.write(held[0], pivots);
        ends.write(held[1], pivots);
        ends.low
    }
}

/// The words before `low` and from `high` on are placed, those in `left..right` are unread, and the rest is room.
struct Ends<W> {
    first: *mut W,
    low: usize,
    left: usize,
    right: usize,
    high: usize,
}

impl<W> Ends<W> {
    #[inline(always)]
    unsafe fn read<V: Vector<Word = W>, const N: usize>(&mut self) -> [V; N] {
        let start = if self.left - self.low <= self.high - self.right {
            self.left += N * V::LANES;
            self.left - N * V::LANES
        } else {
            self.right -= N * V::LANES;
            self.right
        };
        // SAFETY: see `partition`.
        unsafe { load(self.first.add(start)) }
    }

    #[inline(always)]
    unsafe fn write<V: Vector<Word = W>, const N: usize>(&mut self, vectors: [V; N], pivots: V) {
        for vector in &vectors {
            // SAFETY: see `partition`.
            let below = unsafe { vector.split(pivots, self.first.add(self.low), self.first.add(self.high)) };
            self.count(below, V::LANES);
        }
    }

    #[inline(always)]
    fn count(&mut self, below: usize, all: usize) {
        self.low += below;
        self.high -= all - below;
    }
}

#[inline(always)]
unsafe fn load<V: Vector, const N: usize>(source: *const V::Word) -> [V; N] {
    // SAFETY: see `partition`.
    unsafe {
        let mut vectors = [V::load(source); N];
        for (n, vector) in vectors.iter_mut().enumerate() {
            *vector = V::load(source.add(n * V::LANES));
        }
        vectors
    }
}
