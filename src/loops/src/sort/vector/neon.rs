//! Arm's Advanced SIMD.

use std::arch::aarch64::*;
use std::marker::PhantomData;

use super::{PARTITIONS, Vector, Word};

#[derive(Clone, Copy)]
pub struct Neon<W>(uint32x4_t, PhantomData<W>);

impl<W> Neon<W> {
    const WIDE: bool = size_of::<W>() == 8;
    /// The 32-bit parts of a word, in which most methods count.
    const PARTS: usize = size_of::<W>() / 4;

    #[inline(always)]
    fn new(register: uint32x4_t) -> Self {
        Self(register, PhantomData)
    }

    methods! {
        fn wide(self) -> uint64x2_t {
            vreinterpretq_u64_u32(self.0)
        }

        fn below(self, other: Self) -> uint32x4_t {
            if Self::WIDE { vreinterpretq_u32_u64(vcltq_u64(self.wide(), other.wide())) } else { vcltq_u32(self.0, other.0) }
        }
    }
}

impl<W: Word> Vector for Neon<W> {
    type Word = W;
    const LANES: usize = 4 / Self::PARTS;

    methods! {
        fn splat(word: W) -> Self {
            let word: u64 = word.into();
            Self::new(if Self::WIDE { vreinterpretq_u32_u64(vdupq_n_u64(word)) } else { vdupq_n_u32(word as u32) })
        }

        fn load(source: *const W) -> Self {
            Self::new(vld1q_u32(source.cast()))
        }

        fn load_first(source: *const W, count: usize) -> Self {
            if count >= Self::LANES {
                return Self::load(source);
            }
            let mut padded = [u64::MAX; 2];
            (0..count).for_each(|n| *padded.as_mut_ptr().cast::<W>().add(n) = *source.add(n));
            Self::load(padded.as_ptr().cast())
        }

        fn store_first(self, target: *mut W, count: usize) {
            if count >= Self::LANES {
                return vst1q_u32(target.cast(), self.0);
            }
            (0..count).for_each(|n| *target.add(n) = *(&raw const self.0).cast::<W>().add(n));
        }

        fn ordered(self, other: Self) -> [Self; 2] {
            if Self::WIDE {
                let is_below = self.below(other);
                [Self::new(vbslq_u32(is_below, self.0, other.0)), Self::new(vbslq_u32(is_below, other.0, self.0))]
            } else {
                [Self::new(vminq_u32(self.0, other.0)), Self::new(vmaxq_u32(self.0, other.0))]
            }
        }

        fn swapped(self, mask: usize) -> Self {
            let pairs = if (mask * Self::PARTS) & 1 == 0 { self.0 } else { vrev64q_u32(self.0) };
            Self::new(if (mask * Self::PARTS) & 2 == 0 { pairs } else { vextq_u32::<2>(pairs, pairs) })
        }

        fn blended(self, other: Self, bit: usize) -> Self {
            let has_bit = vtstq_u32(vld1q_u32([0, 1, 2, 3].as_ptr()), vdupq_n_u32((bit * Self::PARTS) as u32));
            Self::new(vbslq_u32(has_bit, other.0, self.0))
        }

        fn zipped(self, other: Self) -> [Self; 2] {
            if Self::WIDE {
                let (low, high) = (vzip1q_u64(self.wide(), other.wide()), vzip2q_u64(self.wide(), other.wide()));
                [Self::new(vreinterpretq_u32_u64(low)), Self::new(vreinterpretq_u32_u64(high))]
            } else {
                [Self::new(vzip1q_u32(self.0, other.0)), Self::new(vzip2q_u32(self.0, other.0))]
            }
        }

        fn split(self, pivot: Self, low: *mut W, high: *mut W) -> usize {
            let below = vaddvq_u32(vandq_u32(self.below(pivot), vld1q_u32([1, 2, 4, 8].as_ptr())));
            let parts = vmovl_u16(vget_low_u16(vmovl_u8(vld1_u8(PARTITIONS[below as usize].as_ptr()))));
            let bytes = vreinterpretq_u8_u32(vmlaq_n_u32(vdupq_n_u32(0x0302_0100), parts, 0x0404_0404));
            let parted = vqtbl1q_u8(vreinterpretq_u8_u32(self.0), bytes);
            vst1q_u8(low.cast(), parted);
            vst1q_u8(high.sub(Self::LANES).cast(), parted);
            below.count_ones() as usize / Self::PARTS
        }
    }
}
