//! Functions of the window around each element, with neighbouring results in the lanes of a vector.

mod compare;
mod fold;
mod gradient;
mod layer;
mod network;
mod tile;

use ferrofire_core::device::{Comparison, Layer, Outlet, Pass, Slide, Taps, Windows};
use ferrofire_core::{Buffer, DType, Result};
use num_complex::{Complex32, Complex64};

pub use self::fold::Term;
use crate::device::Cpu;
use crate::element::Elements;
use ferrofire_loops::simd::prefetch;
use ferrofire_loops::with_type;

/// The results that are computed together: enough vectors to hide an operation's latency.
const BLOCK_BYTES: usize = 256;
const CACHE_LINE: usize = 64;

const fn lanes<T>() -> usize {
    BLOCK_BYTES / size_of::<T>()
}

/// `with_type!` for the types that images have.
macro_rules! with_pixel {
    ($dtype:expr, $T:ident => $body:expr) => {
        with_type!(@match $dtype, $T, $body; B8 | S8 => i8, U8 => u8, S16 => i16, U16 => u16, S32 => i32, U32 => u32,
            F32 => f32, F64 => f64)
    };
}

impl Windows for Cpu {
    fn convolve(&'static self, slide: &Slide, filter: Taps, only_if: Option<&Buffer>, outlet: Outlet) -> Result<()> {
        // SAFETY: nothing writes an input.
        if only_if.is_some_and(|flag| unsafe { Elements::<u8>::of(flag).slice(0..1) } == [0]) {
            return Ok(());
        }
        with_type!(@match slide.dtype, T, fold::convolve::<T, { lanes::<T>() }>(slide, filter, outlet.memory());
            S64 => i64, F32 => f32, F64 => f64, C32 => Complex32, C64 => Complex64)
    }

    fn extreme(&'static self, slide: &Slide, mask: Option<Taps>, greatest: bool, output: &Buffer) -> Result<()> {
        with_pixel!(slide.dtype, T => fold::extreme::<T, { lanes::<T>() }>(slide, mask, greatest, output))
    }

    fn can_rank(&self, slide: &Slide) -> bool {
        slide.window[0] * slide.window[1] <= network::LARGEST
    }

    fn ranked(&'static self, slide: &Slide, rank: usize, output: &Buffer) -> Result<()> {
        with_pixel!(slide.dtype, T => network::ranked::<T, { lanes::<T>() }>(slide, rank, output))
    }

    fn layer(&'static self, layer: &Layer, pass: Pass, operands: [&Buffer; 2], output: &Buffer) -> Result<bool> {
        match pass {
            _ if layer.dtype == DType::F16 => Ok(false),
            Pass::Output => with_type!(layer.dtype, T in float => layer::output::<T>(layer, operands, output)),
            Pass::FilterGradient => {
                with_type!(layer.dtype, T in float => gradient::of_filter::<T>(layer, operands, output))
            }
            Pass::SignalGradient => Ok(false),
        }
    }
}

pub fn compare(slide: &Slide, taps: Taps, comparison: Comparison, output: &Buffer) -> Result<()> {
    with_type!(slide.dtype, T in float => compare::compare::<T, { lanes::<T>() }>(slide, taps, comparison, output))
}

#[inline(always)]
fn lesser<T: PartialOrd>(kept: T, other: T) -> T {
    if other < kept { other } else { kept }
}

#[inline(always)]
fn greater<T: PartialOrd>(kept: T, other: T) -> T {
    if other > kept { other } else { kept }
}

/// The block of values that begins at `start`.
#[inline(always)]
fn block<T, const N: usize>(values: &[T], start: usize) -> &[T; N] {
    values[start..start + N].try_into().expect("a whole block")
}

/// Writes as much of block `number` as there is room for, and asks for the same block of the lines `ahead`.
#[inline(always)]
fn store<T: Copy>(results: &mut [T], number: usize, values: &[T], ahead: [usize; 2]) {
    for line in 0..BLOCK_BYTES / CACHE_LINE {
        prefetch(ahead[0] + number * BLOCK_BYTES + line * CACHE_LINE);
        prefetch(ahead[1] + number * BLOCK_BYTES + line * CACHE_LINE);
    }
    let rest = &mut results[number * values.len()..];
    match rest.get_mut(..values.len()) {
        Some(whole) => whole.copy_from_slice(values),
        None => rest.copy_from_slice(&values[..rest.len()]),
    }
}
