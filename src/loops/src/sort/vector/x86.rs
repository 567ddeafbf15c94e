//! AVX-512 and AVX2.

use std::arch::x86_64::*;
use std::marker::PhantomData;

use super::{PARTITIONS, Vector, Word};

#[derive(Clone, Copy)]
pub struct Avx512<W>(__m512i, PhantomData<W>);

impl<W> Avx512<W> {
    const WIDE: bool = size_of::<W>() == 8;
    /// The 32-bit parts of a word, in which most methods count.
    const PARTS: usize = size_of::<W>() / 4;

    #[inline(always)]
    fn new(register: __m512i) -> Self {
        Self(register, PhantomData)
    }

    methods! {
        fn part_numbers() -> __m512i {
            _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
        }

        fn first(count: usize) -> __mmask16 {
            _bzhi_u32(!0, (count.min(16) * Self::PARTS) as u32) as __mmask16
        }
    }
}

impl<W: Word> Vector for Avx512<W> {
    type Word = W;
    const LANES: usize = 16 / Self::PARTS;

    methods! {
        fn splat(word: W) -> Self {
            let word: u64 = word.into();
            Self::new(if Self::WIDE { _mm512_set1_epi64(word as i64) } else { _mm512_set1_epi32(word as i32) })
        }

        fn load(source: *const W) -> Self {
            Self::new(_mm512_loadu_si512(source.cast()))
        }

        fn load_first(source: *const W, count: usize) -> Self {
            Self::new(_mm512_mask_loadu_epi32(_mm512_set1_epi32(-1), Self::first(count), source.cast()))
        }

        fn store_first(self, target: *mut W, count: usize) {
            _mm512_mask_storeu_epi32(target.cast(), Self::first(count), self.0);
        }

        fn ordered(self, other: Self) -> [Self; 2] {
            if Self::WIDE {
                [Self::new(_mm512_min_epu64(self.0, other.0)), Self::new(_mm512_max_epu64(self.0, other.0))]
            } else {
                [Self::new(_mm512_min_epu32(self.0, other.0)), Self::new(_mm512_max_epu32(self.0, other.0))]
            }
        }

        fn swapped(self, mask: usize) -> Self {
            let parts = _mm512_xor_si512(Self::part_numbers(), _mm512_set1_epi32((mask * Self::PARTS) as i32));
            Self::new(_mm512_permutexvar_epi32(parts, self.0))
        }

        fn blended(self, other: Self, bit: usize) -> Self {
            let mask = _mm512_test_epi32_mask(Self::part_numbers(), _mm512_set1_epi32(bit as i32));
            Self::new(if Self::WIDE {
                _mm512_mask_blend_epi64(mask as u8, self.0, other.0)
            } else {
                _mm512_mask_blend_epi32(mask, self.0, other.0)
            })
        }

        fn zipped(self, other: Self) -> [Self; 2] {
            let low = if Self::WIDE {
                _mm512_setr_epi32(0, 1, 16, 17, 2, 3, 18, 19, 4, 5, 20, 21, 6, 7, 22, 23)
            } else {
                _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)
            };
            let high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
            [
                Self::new(_mm512_permutex2var_epi32(self.0, low, other.0)),
                Self::new(_mm512_permutex2var_epi32(self.0, high, other.0)),
            ]
        }

        fn split(self, pivot: Self, low: *mut W, high: *mut W) -> usize {
            if Self::WIDE {
                let below = _mm512_cmplt_epu64_mask(self.0, pivot.0);
                let lanes = _mm512_cvtepu8_epi64(_mm_loadl_epi64(PARTITIONS[usize::from(below)].as_ptr().cast()));
                let parted = _mm512_permutexvar_epi64(lanes, self.0);
                _mm512_storeu_si512(low.cast(), parted);
                _mm512_storeu_si512(high.sub(Self::LANES).cast(), parted);
                below.count_ones() as usize
            } else {
                // Compressing straight to memory is very slow on some processors.
                let below = _mm512_cmplt_epu32_mask(self.0, pivot.0);
                let backwards = _mm512_xor_si512(Self::part_numbers(), _mm512_set1_epi32(15));
                let others = _mm512_permutexvar_epi32(backwards, _mm512_maskz_compress_epi32(!below, self.0));
                let parted = _mm512_mask_compress_epi32(others, below, self.0);
                _mm512_storeu_si512(low.cast(), parted);
                _mm512_storeu_si512(high.sub(Self::LANES).cast(), parted);
                below.count_ones() as usize
            }
        }
    }
}

/// It holds words with their top bit flipped, since AVX2 compares only signed numbers.
#[derive(Clone, Copy)]
pub struct Avx2<W>(__m256i, PhantomData<W>);

impl<W> Avx2<W> {
    const WIDE: bool = size_of::<W>() == 8;
    const PARTS: usize = size_of::<W>() / 4;

    #[inline(always)]
    fn new(register: __m256i) -> Self {
        Self(register, PhantomData)
    }

    methods! {
        fn part_numbers() -> __m256i {
            _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)
        }

        fn flipped(words: __m256i) -> __m256i {
            _mm256_xor_si256(words, if Self::WIDE { _mm256_set1_epi64x(i64::MIN) } else { _mm256_set1_epi32(i32::MIN) })
        }

        fn first(count: usize) -> __m256i {
            _mm256_cmpgt_epi32(_mm256_set1_epi32((count * Self::PARTS) as i32), Self::part_numbers())
        }

        fn below(self, other: Self) -> __m256i {
            if Self::WIDE { _mm256_cmpgt_epi64(other.0, self.0) } else { _mm256_cmpgt_epi32(other.0, self.0) }
        }
    }
}

impl<W: Word> Vector for Avx2<W> {
    type Word = W;
    const LANES: usize = 8 / Self::PARTS;

    methods! {
        fn splat(word: W) -> Self {
            let word: u64 = word.into();
            let words = if Self::WIDE { _mm256_set1_epi64x(word as i64) } else { _mm256_set1_epi32(word as i32) };
            Self::new(Self::flipped(words))
        }

        fn load(source: *const W) -> Self {
            Self::new(Self::flipped(_mm256_loadu_si256(source.cast())))
        }

        fn load_first(source: *const W, count: usize) -> Self {
            let (mask, ones) = (Self::first(count), _mm256_set1_epi32(-1));
            let words = _mm256_or_si256(_mm256_maskload_epi32(source.cast(), mask), _mm256_xor_si256(mask, ones));
            Self::new(Self::flipped(words))
        }

        fn store_first(self, target: *mut W, count: usize) {
            // A masked store is very slow on some processors.
            if count >= Self::LANES {
                _mm256_storeu_si256(target.cast(), Self::flipped(self.0));
            } else if count > 0 {
                _mm256_maskstore_epi32(target.cast(), Self::first(count), Self::flipped(self.0));
            }
        }

        fn ordered(self, other: Self) -> [Self; 2] {
            if Self::WIDE {
                let change = _mm256_and_si256(other.below(self), _mm256_xor_si256(self.0, other.0));
                [Self::new(_mm256_xor_si256(self.0, change)), Self::new(_mm256_xor_si256(other.0, change))]
            } else {
                [Self::new(_mm256_min_epi32(self.0, other.0)), Self::new(_mm256_max_epi32(self.0, other.0))]
            }
        }

        fn swapped(self, mask: usize) -> Self {
            let parts = _mm256_xor_si256(Self::part_numbers(), _mm256_set1_epi32((mask * Self::PARTS) as i32));
            Self::new(_mm256_permutevar8x32_epi32(self.0, parts))
        }

        fn blended(self, other: Self, bit: usize) -> Self {
            Self::new(match bit * Self::PARTS {
                1 => _mm256_blend_epi32::<0xAA>(self.0, other.0),
                2 => _mm256_blend_epi32::<0xCC>(self.0, other.0),
                _ => _mm256_blend_epi32::<0xF0>(self.0, other.0),
            })
        }

        fn zipped(self, other: Self) -> [Self; 2] {
            let (low, high) = if Self::WIDE {
                (_mm256_unpacklo_epi64(self.0, other.0), _mm256_unpackhi_epi64(self.0, other.0))
            } else {
                (_mm256_unpacklo_epi32(self.0, other.0), _mm256_unpackhi_epi32(self.0, other.0))
            };
            [
                Self::new(_mm256_permute2x128_si256::<0x20>(low, high)),
                Self::new(_mm256_permute2x128_si256::<0x31>(low, high)),
            ]
        }

        fn split(self, pivot: Self, low: *mut W, high: *mut W) -> usize {
            let below = _mm256_movemask_ps(_mm256_castsi256_ps(self.below(pivot))) as u8;
            let parts = _mm256_cvtepu8_epi32(_mm_loadl_epi64(PARTITIONS[usize::from(below)].as_ptr().cast()));
            let parted = Self::flipped(_mm256_permutevar8x32_epi32(self.0, parts));
            _mm256_storeu_si256(low.cast(), parted);
            _mm256_storeu_si256(high.sub(Self::LANES).cast(), parted);
            below.count_ones() as usize / Self::PARTS
        }
    }
}
