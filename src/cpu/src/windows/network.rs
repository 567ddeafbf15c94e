//! Medians by networks of minima and maxima.

use bytemuck::Pod;
use ferrofire_core::device::Slide;
use ferrofire_core::{Buffer, Result};

use super::tile::{Line, Tiling};
use super::{block, greater, lesser, store};
use ferrofire_loops::simd::vectorized;

/// Beyond this, selecting from one window at a time is faster.
pub const LARGEST: usize = 15 * 15;
/// The exchanges that sort so many.
const MAX_EXCHANGES: usize = 3840;

/// The exchanges of Batcher's odd-even merge sort that decide what lands at one rank, last first.
struct Network {
    pairs: [[u8; 2]; MAX_EXCHANGES],
    count: usize,
}

impl Network {
    const fn new(len: usize, rank: usize) -> Self {
        let (mut network, mut matters) = (Self { pairs: [[0; 2]; MAX_EXCHANGES], count: 0 }, [false; LARGEST]);
        matters[rank] = true;
        // Runs of `run` elements are merged across ever smaller gaps. This goes through it backwards.
        let (mut run, mut gap, mut low) = (len.next_power_of_two() / 2, 1, 0);
        while run > 0 {
            let high = low + gap;
            let meet = (low & gap == 0) == (gap == run) && low / (2 * run) == high / (2 * run);
            if meet && (matters[low] || matters[high]) {
                (matters[low], matters[high]) = (true, true);
                network.pairs[network.count] = [low as u8, high as u8];
                network.count += 1;
            }
            (run, gap, low) = match (high + 1 < len, gap < run) {
                (true, _) => (run, gap, low + 1),
                (false, true) => (run, 2 * gap, 0),
                (false, false) => (run / 2, 1, 0),
            };
        }
        network
    }
}

pub fn ranked<T, const N: usize>(slide: &Slide, rank: usize, output: &Buffer) -> Result<()>
where
    T: Pod + PartialOrd + Send + Sync,
{
    let tiling = Tiling::new(slide, None);
    match (slide.window, rank) {
        ([3, 3, 1], 4) => {
            return tiling.for_each_line(output, 0, &|line| square::<T, N, 3, 9>(line, tiling.pitch));
        }
        ([5, 5, 1], 12) => {
            return tiling.for_each_line(output, 0, &|line| square::<T, N, 5, 25>(line, tiling.pitch));
        }
        _ => {}
    }
    let offsets: &[usize] = &tiling.offsets().collect::<Vec<_>>();
    let network = Network::new(offsets.len(), rank);
    let pairs = &network.pairs[..network.count];
    tiling.for_each_line(output, offsets.len() * N, &|Line::<T> { staged, results, ahead, scratch, .. }| {
        let (wires, _) = scratch.as_chunks_mut::<N>();
        vectorized(
            #[inline(always)]
            move |_| {
                for number in 0..results.len().div_ceil(N) {
                    for (wire, offset) in wires.iter_mut().zip(offsets) {
                        *wire = *block(staged, number * N + offset);
                    }
                    exchange_in_memory(wires, pairs);
                    store(results, number, &wires[rank], ahead);
                }
            },
        );
    })
}

#[inline(always)]
fn exchange_in_memory<T: Copy + PartialOrd, const N: usize>(wires: &mut [[T; N]], pairs: &[[u8; 2]]) {
    for &[low, high] in pairs.iter().rev() {
        let (a, b) = (wires[usize::from(low)], wires[usize::from(high)]);
        for (lane, wire) in wires[usize::from(low)].iter_mut().enumerate() {
            *wire = lesser(a[lane], b[lane]);
        }
        for (lane, wire) in wires[usize::from(high)].iter_mut().enumerate() {
            *wire = greater(b[lane], a[lane]);
        }
    }
}

/// Calls a macro with each number below 128, from the last. The compiler does not unroll a loop so long.
macro_rules! count_down {
    ($step:ident) => { count_down!($step, 0; 64 32 16 8 4 2 1) };
    ($step:ident, $n:expr;) => { $step!($n) };
    ($step:ident, $n:expr; $bit:literal $($lower:literal)*) => {{
        count_down!($step, $n + $bit; $($lower)*);
        count_down!($step, $n; $($lower)*)
    }};
}

/// For the commonest windows, whose wires fit the registers.
fn square<T: Pod + PartialOrd, const N: usize, const SIDE: usize, const LEN: usize>(line: Line<T>, pitch: usize) {
    let Line { staged, results, ahead, .. } = line;
    vectorized(
        #[inline(always)]
        move |_| {
            for number in 0..results.len().div_ceil(N) {
                let (mut columns, mut medians) = ([staged; SIDE], [T::zeroed(); N]);
                for (n, column) in columns.iter_mut().enumerate() {
                    *column = &staged[number * N + n * pitch..][..N + SIDE - 1];
                }
                for (lane, result) in medians.iter_mut().enumerate() {
                    let mut values = [T::zeroed(); LEN];
                    for (j, column) in columns.iter().enumerate() {
                        for i in 0..SIDE {
                            values[j * SIDE + i] = column[lane + i];
                        }
                    }
                    *result = median(values);
                }
                store(results, number, &medians, ahead);
            }
        },
    );
}

#[inline(always)]
fn median<T: Copy + PartialOrd, const LEN: usize>(mut values: [T; LEN]) -> T {
    macro_rules! exchange {
        ($n:expr) => {
            if const { $n < Median::<LEN>::NETWORK.count } {
                let [low, high] = const { Median::<LEN>::NETWORK.pairs[$n] };
                let (a, b) = (values[low as usize], values[high as usize]);
                (values[low as usize], values[high as usize]) = (lesser(a, b), greater(b, a));
            }
        };
    }
    const { assert!(Median::<LEN>::NETWORK.count <= 128) };
    count_down!(exchange);
    values[LEN / 2]
}

struct Median<const LEN: usize>;

impl<const LEN: usize> Median<LEN> {
    const NETWORK: Network = Network::new(LEN, LEN / 2);
}
