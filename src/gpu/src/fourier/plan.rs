//! How a length is cut into passes and stages, and the tables that those read. Roots are computed in `f64` on the host.

use std::f64::consts::TAU;

use ferrofire_core::device::Memory;
use ferrofire_core::{Buffer, DType, Result};

use crate::Gpu;

/// The factors that have a butterfly, largest first.
const PRIMES: [usize; 6] = [13, 11, 7, 5, 3, 2];
const LARGEST_RADIX: usize = 16;
const TILE_BYTES: usize = 32 << 10;
/// The neighbouring columns that a strided pass takes at least, to use a fair part of each cache line.
const FEWEST_COLUMNS: usize = 4;

/// The transform of one length.
pub enum Plan {
    Passes(Vec<Pass>),
    /// Bluestein's: a length with a larger prime factor is a convolution with a chirp, by transforms of `padded`.
    Chirp {
        padded: usize,
        passes: Vec<Pass>,
        chirp: Buffer,
        response: Buffer,
    },
}

pub struct Pass {
    pub len: usize,
    /// The product of the earlier passes' lengths.
    pub done: usize,
    /// As the kernel's `RADICES`.
    pub radices: usize,
    pub table: Buffer,
    /// Where the twiddles between passes begin in the table. Each is a product: by the `fine_bits` low bits of its
    /// exponent, and by the others.
    pub span_start: usize,
    pub fine_bits: u32,
}

/// The values that a group holds: a power of two, and at most 16 a thread.
pub fn tile_len(gpu: &Gpu, dtype: DType) -> usize {
    // Padding takes up to half as much again.
    let fitting = TILE_BYTES.min(gpu.capabilities.shared_memory * 2 / 3) / dtype.size();
    1 << fitting.min(LARGEST_RADIX * gpu.group_size()).ilog2()
}

/// Its prime factors, largest first, if each has a butterfly.
fn factors(mut len: usize) -> Option<Vec<usize>> {
    let mut factors = Vec::new();
    for prime in PRIMES {
        while len.is_multiple_of(prime) {
            factors.push(prime);
            len /= prime;
        }
    }
    (len == 1).then_some(factors)
}

/// Multiplies `factors` into a few products of a like size, none above `limit`.
fn grouped(factors: &[usize], limit: usize) -> Vec<usize> {
    let deal = |count: usize| {
        factors.iter().fold(vec![1; count], |mut products, factor| {
            *products.iter_mut().min().expect("a product") *= factor;
            products
        })
    };
    (1..).map(deal).find(|products| products.iter().all(|&product| product <= limit)).expect("a factor in each")
}

pub fn is_smooth(len: usize) -> bool {
    factors(len).is_some()
}

/// The passes for a smooth length, whose lines are contiguous or not.
pub fn passes(gpu: &'static Gpu, dtype: DType, len: usize, is_contiguous: bool) -> Result<Vec<Pass>> {
    let tile = tile_len(gpu, dtype);
    let limit = if is_contiguous && len <= tile { tile } else { (tile / FEWEST_COLUMNS).max(LARGEST_RADIX) };
    let mut done = 1;
    let pass = |len| Pass::new(gpu, dtype, len, done).inspect(|_| done *= len);
    grouped(&factors(len).expect("a smooth length"), limit).into_iter().map(pass).collect()
}

impl Pass {
    fn new(gpu: &'static Gpu, dtype: DType, len: usize, done: usize) -> Result<Self> {
        let (twos, mut radices): (Vec<_>, Vec<_>) = factors(len).into_iter().flatten().partition(|&prime| prime == 2);
        radices.extend(grouped(&twos, if dtype.is_double() { LARGEST_RADIX / 2 } else { LARGEST_RADIX }));
        radices.retain(|&radix| radix > 1);

        let of_radix = |radix: usize| (0..LARGEST_RADIX).map(move |k| root(k, radix.max(1)));
        let mut roots: Vec<_> = (0..=LARGEST_RADIX).flat_map(of_radix).collect();
        radices.iter().fold(1, |combined, radix| {
            roots.extend((1..*radix).flat_map(|n| (0..combined).map(move |phase| root(n * phase, combined * radix))));
            combined * radix
        });
        let (span, span_start) = (done * len, roots.len());
        let fine_bits = span.ilog2() / 2;
        roots.extend((0..1 << fine_bits).chain((0..span).step_by(1 << fine_bits)).map(|turn| root(turn, span)));

        let radices = radices.iter().rfold(0, |packed, radix| packed << 4 | (radix - 1));
        Ok(Self { len, done, radices, table: upload(gpu, dtype, &roots)?, span_start, fine_bits })
    }
}

/// `exp(-2 pi i turn / order)`
pub fn root(turn: usize, order: usize) -> [f64; 2] {
    // Whole quarter turns are exact.
    let (quarters, rest) = (4 * turn / order, 4 * turn % order);
    let (sin, cos) = (TAU * rest as f64 / (4 * order) as f64).sin_cos();
    [[cos, -sin], [-sin, -cos], [-cos, sin], [sin, cos]][quarters % 4]
}

pub fn upload(gpu: &'static Gpu, dtype: DType, values: &[[f64; 2]]) -> Result<Buffer> {
    let buffer = Buffer::lasting(gpu, values.len() * dtype.size())?;
    if dtype.is_double() {
        gpu.upload(&buffer, 0, bytemuck::cast_slice(values))?;
    } else {
        let narrow: Vec<f32> = values.as_flattened().iter().map(|&part| part as f32).collect();
        gpu.upload(&buffer, 0, bytemuck::cast_slice(&narrow))?;
    }
    Ok(buffer)
}
