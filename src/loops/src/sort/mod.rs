//! The steps of a quicksort of unsigned words: partitions, and networks for short ranges.

mod network;
mod partition;
mod vector;

use bytemuck::Pod;
pub use vector::PARTITIONS;

use crate::simd::Simd;

/// `u32` or `u64`.
pub trait Word: Pod + Ord + Send + Sync + Into<u64> + TryFrom<u64> {
    fn steps() -> Steps<Self>;
}

impl Word for u32 {
    #[inline(never)]
    fn steps() -> Steps<Self> {
        Steps::new()
    }
}

impl Word for u64 {
    #[inline(never)]
    fn steps() -> Steps<Self> {
        Steps::new()
    }
}

#[derive(Clone, Copy)]
pub struct Steps<W> {
    /// The most words that `network` takes; `partition` takes more.
    short: usize,
    network: unsafe fn(&mut [W]),
    partition: unsafe fn(&mut [W], W) -> usize,
}

impl<W: Word> Steps<W> {
    fn new() -> Self {
        macro_rules! vectorized {
            ($processor:ident::$V:ident, $features:literal) => {{
                use self::vector::{Vector, $processor::$V};
                #[target_feature(enable = $features)]
                unsafe fn network<W: Word>(words: &mut [W]) {
                    // SAFETY: the features are those of the vector.
                    unsafe { self::network::sort::<$V<W>>(words) }
                }
                #[target_feature(enable = $features)]
                unsafe fn partition<W: Word>(words: &mut [W], pivot: W) -> usize {
                    // SAFETY: as above.
                    unsafe { self::partition::partition::<$V<W>>(words, pivot) }
                }
                Self { short: self::network::REGISTERS * $V::<W>::LANES, network, partition }
            }};
        }
        match Simd::active() {
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => vectorized!(x86::Avx512, "avx512f,avx512bw,avx512dq,avx512vl,avx2,bmi2,popcnt"),
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => vectorized!(x86::Avx2, "avx2,bmi2,popcnt"),
            #[cfg(target_arch = "aarch64")]
            Simd::Baseline => vectorized!(neon::Neon, "neon"),
            _ => Self { short: 32, network: <[W]>::sort_unstable, partition: partition_plainly },
        }
    }

    /// Returns whether it has sorted them.
    #[inline]
    pub fn sort_if_short(&self, words: &mut [W]) -> bool {
        // SAFETY: `new` chose it for this processor.
        (words.len() <= self.short).then(|| unsafe { (self.network)(words) }).is_some()
    }

    /// Puts the words below the pivot first, and counts them.
    #[inline]
    pub fn partition(&self, words: &mut [W], pivot: W) -> usize {
        if words.len() <= self.short {
            return partition_plainly(words, pivot);
        }
        // SAFETY: `new` chose it for this processor.
        unsafe { (self.partition)(words, pivot) }
    }
}

fn partition_plainly<W: Word>(words: &mut [W], pivot: W) -> usize {
    let mut below = 0;
    for n in 0..words.len() {
        let is_below = words[n] < pivot;
        words.swap(below, n);
        below += usize::from(is_below);
    }
    below
}
