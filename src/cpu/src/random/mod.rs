//! Random bits as numbers of each type and distribution.

mod generators;

use std::f64::consts::PI;

use bytemuck::Pod;
use ferrofire_core::device::{Distribution, Draw};
use ferrofire_core::{Buffer, DType};
use generators::Tile;
use half::f16;
use half::slice::HalfFloatSliceExt;

use crate::element::Elements;
use crate::parallel;
use ferrofire_loops::math::Float;
use ferrofire_loops::math::logarithm::log;
use ferrofire_loops::math::trigonometry::sin_cos;
use ferrofire_loops::simd::vectorized;

const BLOCKS: usize = Draw::BLOCKS;

pub fn random(draw: Draw, output: &Buffer) {
    match draw.distribution {
        Distribution::Uniform => uniform(draw, output),
        Distribution::Normal => normal(draw, output),
    }
}

fn uniform(draw: Draw, output: &Buffer) {
    match draw.dtype {
        DType::B8 => fill(draw, output, |tile, part| items(part, move |w, t| byte(tile, w, t) & 1)),
        DType::S8 | DType::U8 => fill(draw, output, |tile, part| items(part, move |w, t| byte(tile, w, t))),
        DType::S16 | DType::U16 => fill(draw, output, |tile, part| items(part, move |w, t| short(tile, w, t))),
        DType::S32 | DType::U32 => fill(draw, output, |tile, part| items(part, move |w, t| word(tile, w, t))),
        DType::S64 | DType::U64 => fill(draw, output, |tile, part| items(part, move |w, t| long(tile, w, t))),
        DType::F16 => fill_narrowed(draw, output, |tile, part| {
            items(part, move |w, t| 1.0 - fraction(f32::from(short(tile, w, t)), 16));
        }),
        DType::F32 => fill(draw, output, |tile, part| {
            items(part, move |w, t| 1.0 - fraction(word(tile, w, t) as f32, 32));
        }),
        DType::F64 => fill(draw, output, |tile, part| {
            items(part, move |w, t| 1.0 - fraction(long(tile, w, t) as f64, 64));
        }),
        other => unreachable!("a draw of {other}"),
    }
}

fn normal(draw: Draw, output: &Buffer) {
    let singles = |tile: &Tile, part: &mut [f32]| {
        box_muller(part, move |w, t| (word(tile, w, t) as f32, word(tile, w + 1, t) as i32 as f32));
    };
    match draw.dtype {
        DType::F16 => fill_narrowed(draw, output, singles),
        DType::F32 => fill(draw, output, singles),
        DType::F64 => fill(draw, output, |tile, part| {
            box_muller(part, move |w, t| (long(tile, w, t) as f64, long(tile, w + 1, t) as i64 as f64));
        }),
        other => unreachable!("a normal draw of {other}"),
    }
}

/// Calls `write` with each tile and its part of the output. A task is a strand.
fn fill<T: Pod + Send + Sync>(draw: Draw, output: &Buffer, write: impl Fn(&Tile, &mut [T]) + Sync) {
    // SAFETY: the output is this call's to write.
    let output = unsafe { Elements::<T>::of(output).slice_mut(0..draw.len) };
    parallel::chunks(output, Draw::STRAND * draw.tile_len(), |start, part| {
        generators::strand(draw, draw.counter.wrapping_add(start as u64), part, &write);
    });
}

fn fill_narrowed(draw: Draw, output: &Buffer, write: impl Fn(&Tile, &mut [f32]) + Sync) {
    fill(draw, output, |tile, part: &mut [f16]| {
        let wide = &mut [0.0; 8 * BLOCKS][..part.len()];
        write(tile, wide);
        part.convert_from_f32_slice(wide);
    });
}

/// Fills a tile's elements from item `w` of block `t`.
fn items<T>(part: &mut [T], item: impl Fn(usize, usize) -> T + Copy) {
    for (w, row) in part.chunks_mut(BLOCKS).enumerate() {
        vectorized(
            #[inline(always)]
            move |_| {
                for (t, element) in (0..BLOCKS).zip(row) {
                    *element = item(w, t);
                }
            },
        );
    }
}

/// Fills a tile's elements from the unsigned item `w` and the signed item `w + 1` of block `t`.
fn box_muller<T: Float>(part: &mut [T], items: impl Fn(usize, usize) -> (T, T) + Copy) {
    for (pair, rows) in part.chunks_mut(2 * BLOCKS).enumerate() {
        let (sines, cosines) = rows.split_at_mut(rows.len().min(BLOCKS));
        let mut spare = [T::ZERO; BLOCKS];
        let wide_cosines = &mut spare;
        vectorized(
            #[inline(always)]
            move |simd| {
                let bits = 8 * size_of::<T>();
                for (t, sine) in (0..BLOCKS).zip(sines) {
                    let (x, y) = items(2 * pair, t);
                    let radius = (-T::TWO * log(fraction(x, bits), simd)).sqrt();
                    let (sin, cos) = sin_cos(y * T::of(PI / (1u64 << (bits - 1)) as f64), simd);
                    (*sine, wide_cosines[t]) = (radius * sin, radius * cos);
                }
            },
        );
        cosines.copy_from_slice(&spare[..cosines.len()]);
    }
}

/// An item of so many bits as a number in (0, 1]. The product is exact, so this rounds as a fused multiply-add would.
#[inline(always)]
fn fraction<T: Float>(item: T, bits: usize) -> T {
    let unit = T::of(1.0 / (1u128 << bits) as f64);
    item * unit + unit * T::HALF
}

#[inline(always)]
fn byte(tile: &Tile, w: usize, t: usize) -> u8 {
    (word(tile, w / 4, t) >> (w % 4 * 8)) as u8
}

#[inline(always)]
fn short(tile: &Tile, w: usize, t: usize) -> u16 {
    (word(tile, w / 2, t) >> (w % 2 * 16)) as u16
}

#[inline(always)]
fn word(tile: &Tile, w: usize, t: usize) -> u32 {
    tile[w % 4][t]
}

#[inline(always)]
fn long(tile: &Tile, w: usize, t: usize) -> u64 {
    u64::from(word(tile, 2 * w, t)) << 32 | u64::from(word(tile, 2 * w + 1, t))
}
