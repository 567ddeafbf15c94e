//! Transposes by squares whose sides are a cache line, so that each line is read once and written once.

use ferrofire_core::{Axis, DType, Transposition, View};

use crate::parallel::{self, piece};
use crate::simd::{Simd, vectorized};
use crate::with_type;

const CACHE_LINE: usize = 64;
/// A tile's side in bytes: long enough for the prefetcher to follow, and its square fits the L2 cache.
const TILE_SIDE: usize = 512;
const TASK_BYTES: usize = 256 << 10;

pub fn transpose(dtype: DType, job: &Transposition, output: &View) {
    with_type!(dtype, T in bits => by_tiles::<T>(job, output));
}

fn by_tiles<T: Copy>(job: &Transposition, output: &View) {
    let Transposition { rows, columns, batches: [near, far], .. } = *job;
    let (source, target, side) = (job.source.address().0, output.buffer.address().0, TILE_SIDE / size_of::<T>());
    let (down, across) = (rows.extent.div_ceil(side), columns.extent.div_ceil(side));
    let tiles = down * across * near.extent * far.extent;
    let per_task = TASK_BYTES.div_ceil(rows.extent.min(side) * columns.extent.min(side) * size_of::<T>());
    parallel::for_each(tiles.div_ceil(per_task), |task| {
        for tile in piece(task, per_task, tiles) {
            let (is, js) = (piece(tile % down, side, rows.extent), piece(tile / down % across, side, columns.extent));
            let batch = tile / down / across;
            let corner =
                [(rows, is.start), (columns, js.start), (near, batch % near.extent), (far, batch / near.extent)];
            let reach = |stride: fn(&Axis) -> isize| corner.iter().map(|(axis, n)| stride(axis) * *n as isize).sum();
            let from = (source as *const T).wrapping_add(job.offset).wrapping_offset(reach(|axis| axis.from));
            let to = (target as *mut T).wrapping_add(output.layout.offset).wrapping_offset(reach(|axis| axis.to));
            // SAFETY: both layouts fit their buffers, which do not overlap, and each tile belongs to one task.
            unsafe { Matrices { from, from_stride: rows.from, to, to_stride: columns.to }.tile(is.len(), js.len()) };
        }
    });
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
    pub unsafe fn tile(self, rows: usize, columns: usize) {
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
        #[cfg(target_arch = "x86_64")]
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

    /// Interleaving each of `N` vectors with the one half a square away, log2(N) times, transposes them.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    unsafe fn by_zips<V: Copy, const N: usize>(
        self,
        rows: usize,
        columns: usize,
        zip: impl Fn(V, V) -> [V; 2],
    ) -> bool {
        if !rows.is_multiple_of(N) || !columns.is_multiple_of(N) {
            return false;
        }
        for j in (0..columns).step_by(N) {
            for i in (0..rows).step_by(N) {
                // SAFETY: the caller's promise; a `V` is `N` elements, and any bits.
                unsafe {
                    let mut lines: [V; N] = std::mem::zeroed();
                    for (n, line) in lines.iter_mut().enumerate() {
                        *line = self.at(i + n, j).from.cast::<V>().read_unaligned();
                    }
                    for _ in 0..N.ilog2() {
                        let old = lines;
                        for n in 0..N / 2 {
                            [lines[2 * n], lines[2 * n + 1]] = zip(old[n], old[n + N / 2]);
                        }
                    }
                    for (n, &line) in lines.iter().enumerate() {
                        self.at(i, j + n).to.cast::<V>().write_unaligned(line);
                    }
                }
            }
        }
        true
    }
}
