//! Transposes by squares whose sides are a cache line, so that each line is read once and written once.

use crate::simd::{Simd, vectorized};

const CACHE_LINE: usize = 64;

/// [`Matrices::tile`] for elements of `size` bytes, so that each size is compiled once.
unsafe fn tile_of(
    size: usize,
    Matrices { from, from_stride, to, to_stride }: Matrices<u8>,
    rows: usize,
    columns: usize,
) {
    macro_rules! of {
        ($T:ty) => {
            // SAFETY: as for `Matrices::tile`.
            unsafe {
                Matrices::<$T> { from: from.cast(), from_stride, to: to.cast(), to_stride }.by_squares(rows, columns)
            }
        };
    }
    match size {
        1 => of!(u8),
        2 => of!(u16),
        4 => of!(u32),
        8 => of!(u64),
        _ => of!([u64; 2]),
    }
}

/// Element `j` of the source's line `i` goes to element `i` of the target's line `j`.
#[derive(Clone, Copy)]
pub struct Matrices<T> {
    pub from: *const T,
    pub from_stride: isize,
    pub to: *mut T,
    pub to_stride: isize,
}

impl<T: Copy> Matrices<T> {
    #[inline(always)]
    pub fn at(self, i: usize, j: usize) -> Self {
        let from = self.from.wrapping_offset(i as isize * self.from_stride + j as isize);
        Self { from, to: self.to.wrapping_offset(j as isize * self.to_stride + i as isize), ..self }
    }

    /// # Safety
    /// So many rows and columns lie in both buffers.
    #[inline]
    pub unsafe fn tile(self, rows: usize, columns: usize) {
        let Self { from, from_stride, to, to_stride } = self;
        let bytes = Matrices { from: from.cast(), from_stride, to: to.cast(), to_stride };
        // SAFETY: the caller's promise.
        unsafe { tile_of(size_of::<T>(), bytes, rows, columns) }
    }

    unsafe fn by_squares(self, rows: usize, columns: usize) {
        let side = CACHE_LINE / size_of::<T>();
        vectorized(
            #[inline(always)]
            move |simd| {
                for j in (0..columns).step_by(side) {
                    for i in (0..rows).step_by(side) {
                        // SAFETY: the square lies within the tile.
                        unsafe { self.at(i, j).square(simd, side.min(rows - i), side.min(columns - j)) };
                    }
                }
            },
        );
    }

    /// # Safety
    /// As for [`Self::tile`], and neither side is longer than a cache line.
    #[inline(always)]
    unsafe fn square(self, simd: Simd, rows: usize, columns: usize) {
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        // SAFETY: the caller's promise, and the level says that the instructions exist.
        if unsafe { self.square_in_registers(simd, rows, columns) } {
            return;
        }
        _ = simd;
        for j in 0..columns {
            for Self { from, to, .. } in (0..rows).map(|i| self.at(i, j)) {
                // SAFETY: the caller's promise.
                unsafe { to.write_unaligned(from.read_unaligned()) };
            }
        }
    }

    /// Returns whether the sides suit the vectors, and it has done the work.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    unsafe fn square_in_registers(self, simd: Simd, rows: usize, columns: usize) -> bool {
        use std::arch::x86_64::*;
        macro_rules! narrow {
            ($n:literal, $low:ident, $high:ident) => {
                self.by_zips::<__m128i, $n>(
                    rows,
                    columns,
                    #[inline(always)]
                    |a, b| [$low(a, b), $high(a, b)],
                )
            };
        }
        macro_rules! wide {
            ($n:literal, $lane:ty, $permute:ident) => {{
                let lanes = |first: usize| std::array::from_fn(|n| (first + n / 2 + n % 2 * $n) as $lane);
                let [low, high] = [0, $n / 2].map(|first| std::mem::transmute::<[$lane; $n], __m512i>(lanes(first)));
                self.by_zips::<__m512i, $n>(
                    rows,
                    columns,
                    #[inline(always)]
                    |a, b| [$permute(a, low, b), $permute(a, high, b)],
                )
            }};
        }
        // SAFETY: as for `square`.
        unsafe {
            let is_wide = simd == Simd::Avx512;
            match size_of::<T>() {
                1 => narrow!(16, _mm_unpacklo_epi8, _mm_unpackhi_epi8),
                2 => narrow!(8, _mm_unpacklo_epi16, _mm_unpackhi_epi16),
                4 if is_wide && wide!(16, u32, _mm512_permutex2var_epi32) => true,
                4 => narrow!(4, _mm_unpacklo_epi32, _mm_unpackhi_epi32),
                8 if is_wide && wide!(8, u64, _mm512_permutex2var_epi64) => true,
                8 => narrow!(2, _mm_unpacklo_epi64, _mm_unpackhi_epi64),
                _ => false,
            }
        }
    }

    #[cfg(target_arch = "aarch64")]
    #[inline(always)]
    unsafe fn square_in_registers(self, _: Simd, rows: usize, columns: usize) -> bool {
        use std::arch::aarch64::*;
        // SAFETY: as for `square`.
        unsafe {
            match size_of::<T>() {
                1 => self.by_zips::<_, 16>(rows, columns, |a, b| [vzip1q_u8(a, b), vzip2q_u8(a, b)]),
                2 => self.by_zips::<_, 8>(rows, columns, |a, b| [vzip1q_u16(a, b), vzip2q_u16(a, b)]),
                4 => self.by_zips::<_, 4>(rows, columns, |a, b| [vzip1q_u32(a, b), vzip2q_u32(a, b)]),
                8 => self.by_zips::<_, 2>(rows, columns, |a, b| [vzip1q_u64(a, b), vzip2q_u64(a, b)]),
                _ => false,
            }
        }
    }

    /// Interleaving each of `N` vectors with the one half a square away, log2(N) times, transposes them.
    #[inline(always)]
    unsafe fn by_zips<V: Copy, const N: usize>(
        self,
        rows: usize,
        columns: usize,
        zip: impl Fn(V, V) -> [V; 2],
    ) -> bool {
        if rows < N || columns < N {
            return false;
        }
        for j in (0..columns).step_by(N) {
            for i in (0..rows).step_by(N) {
                // The last vectors end with their side, and so move some elements again.
                let corner = self.at(i.min(rows - N), j.min(columns - N));
                // SAFETY: the caller's promise; a `V` is `N` elements, and any bits.
                unsafe {
                    let mut lines: [V; N] = std::mem::zeroed();
                    for (n, line) in lines.iter_mut().enumerate() {
                        *line = corner.at(n, 0).from.cast::<V>().read_unaligned();
                    }
                    for _ in 0..N.ilog2() {
                        let old = lines;
                        for n in 0..N / 2 {
                            [lines[2 * n], lines[2 * n + 1]] = zip(old[n], old[n + N / 2]);
                        }
                    }
                    for (n, &line) in lines.iter().enumerate() {
                        corner.at(0, n).to.cast::<V>().write_unaligned(line);
                    }
                }
            }
        }
        true
    }
}
