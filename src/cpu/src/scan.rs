//! Running totals, in one pass over memory and in an order that depends on nothing but the shape.
//!
//! The elements form rows of `inner` lanes. A thread scans a tile of rows by itself, in the cache; then it waits for
//! the totals of the tiles before, puts them in front, and hands them on.

use std::marker::PhantomData;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use bytemuck::{Pod, cast_slice_mut};
use ferrofire_core::device::{ReduceOp, Scan};
use ferrofire_core::{Buffer, Program, Result};

use crate::element::Elements;
use crate::eval::{Evaluator, Plan};
use crate::monoid::{Monoid, with_monoid};
use crate::parallel::{self, piece};
use crate::simd::vectorized;

const TILE_BYTES: usize = 256 << 10;
/// The most bytes of a row in one tile.
const STRIP_BYTES: usize = 16 << 10;
/// Neighbours in a single lane are scanned so many at a time, so that only every eighth addition waits for another.
const RUN: usize = 8;

pub fn scan(program: &Program, Scan { op, dim, inclusive }: Scan, output: &Buffer) -> Result<()> {
    let ([inner, count, outer], dtype) = (program.shape.split(dim..dim + 1), program.result_dtype());
    let loops: &dyn Running = with_monoid!(op, dtype, M, T => &Loops::<M, T>(PhantomData));
    let (plan, size, is_segmented) = (Plan::new(program), dtype.size(), program.results.len() > 1);
    let strip = inner.min(STRIP_BYTES / size);
    let most_rows = TILE_BYTES / size / strip;
    // Tiles that hold whole scans need nothing from each other.
    let (is_chained, tile_rows) =
        if count > most_rows { (true, most_rows) } else { (false, most_rows / count * count) };
    let (strips, rows) = (inner.div_ceil(strip), count * outer);
    let tiles = strips * rows.div_ceil(tile_rows);

    let carried = Buffer::scratch(output.device(), if is_chained { inner * size } else { 0 })?;
    let finished: Vec<_> = (0..strips).map(|_| AtomicUsize::new(0)).collect();
    let (output, carried, next) = (Elements::<u8>::of(output), Elements::<u8>::of(&carried), AtomicUsize::new(0));
    let scan_tile = |evaluator: &mut Evaluator, tile: usize, totals: &mut [u8], heads: &mut Vec<u8>| {
        let (layer, lanes) = (tile / strips, piece(tile % strips, strip, inner));
        let (rows, totals) = (piece(layer, tile_rows, rows), &mut totals[..lanes.len() * size]);
        let (step, len) = if strips == 1 { (rows.len(), rows.len() * inner) } else { (1, lanes.len()) };
        let stretches = rows.step_by(step).map(|row| row * inner + lanes.start).map(|first| first..first + len);
        // SAFETY: each tile belongs to one thread.
        let stored =
            |elements: std::ops::Range<usize>| unsafe { output.slice_mut(elements.start * size..elements.end * size) };
        heads.clear();
        loops.reset(totals);
        for (n, stretch) in stretches.clone().enumerate() {
            for block in plan.blocks(stretch.clone()) {
                let results = evaluator.run(block.clone());
                stored(block).copy_from_slice(results.result(0));
                heads.extend_from_slice(if is_segmented { results.result(1) } else { &[] });
            }
            loops.run(totals, stored(stretch), is_segmented.then(|| &heads[n * len..]), inclusive);
        }
        if !is_chained {
            return;
        }
        while finished[tile % strips].load(Acquire) != layer {
            std::thread::yield_now();
        }
        // SAFETY: it is this tile's turn at the strip's lanes.
        let carry = unsafe { carried.slice_mut(lanes.start * size..lanes.end * size) };
        if layer > 0 {
            for (n, stretch) in stretches.enumerate() {
                loops.prepend(carry, stored(stretch), is_segmented.then(|| &heads[n * len..][..len]));
            }
            loops.prepend(carry, totals, None);
        }
        carry.copy_from_slice(totals);
        finished[tile % strips].store(layer + 1, Release);
    };
    // Tiles are taken strictly in order, so the one that a thread waits for is always being worked on.
    parallel::workers(tiles, &|_| {
        let (mut totals, mut heads) = (vec![0u64; (strip * size).div_ceil(8)], Vec::new());
        Evaluator::with(&plan, &mut |evaluator| {
            for tile in std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&tile| tile < tiles) {
                scan_tile(evaluator, tile, cast_slice_mut(&mut totals), &mut heads);
            }
        });
    });
    Ok(())
}

/// `values` holds whole rows of as many lanes as there are totals, and `heads` has a byte for each value.
trait Running: Sync {
    fn reset(&self, totals: &mut [u8]);

    /// Replaces each value with its lane's total so far.
    fn run(&self, totals: &mut [u8], values: &mut [u8], heads: Option<&[u8]>, inclusive: bool);

    /// Puts each lane's carry in front of its values up to its first head, which ends the carry.
    fn prepend(&self, carry: &mut [u8], values: &mut [u8], heads: Option<&[u8]>);
}

struct Loops<M, T>(PhantomData<fn(M, T)>);

impl<M: Monoid<T, 1>, T: Pod> Loops<M, T> {
    const NOTHING: T = M::IDENTITY[0];

    #[inline(always)]
    fn join(a: T, b: T) -> T {
        M::combine([a], [b])[0]
    }

    #[inline(always)]
    fn step(total: &mut T, value: &mut T, head: u8, inclusive: bool) {
        let before = if head != 0 { Self::NOTHING } else { *total };
        *total = Self::join(before, *value);
        *value = if inclusive { *total } else { before };
    }

    #[inline(always)]
    fn run_one_lane(mut total: T, values: &mut [T], inclusive: bool) -> T {
        let (runs, rest) = values.as_chunks_mut::<RUN>();
        for run in runs {
            let mut own = Self::NOTHING;
            for value in run {
                Self::step(&mut own, value, 0, inclusive);
                *value = Self::join(total, *value);
            }
            total = Self::join(total, own);
        }
        rest.iter_mut().for_each(|value| Self::step(&mut total, value, 0, inclusive));
        total
    }
}

impl<M: Monoid<T, 1>, T: Pod> Running for Loops<M, T> {
    fn reset(&self, totals: &mut [u8]) {
        cast_slice_mut(totals).fill(Self::NOTHING);
    }

    fn run(&self, totals: &mut [u8], values: &mut [u8], heads: Option<&[u8]>, inclusive: bool) {
        let (totals, values): (&mut [T], &mut [T]) = (cast_slice_mut(totals), cast_slice_mut(values));
        match (totals, heads) {
            ([total], None) if inclusive => *total = Self::run_one_lane(*total, values, true),
            ([total], None) => *total = Self::run_one_lane(*total, values, false),
            ([total], Some(heads)) => {
                let mut running = *total;
                values
                    .iter_mut()
                    .zip(heads)
                    .for_each(|(value, &head)| Self::step(&mut running, value, head, inclusive));
                *total = running;
            }
            (totals, heads) => vectorized(
                #[inline(always)]
                move |_| {
                    let lanes = totals.len();
                    for (n, row) in values.chunks_exact_mut(lanes).enumerate() {
                        let heads = heads.map_or(&NO_HEADS[..], |heads| &heads[n * lanes..]);
                        for ((total, value), &head) in totals.iter_mut().zip(row).zip(heads) {
                            Self::step(total, value, head, inclusive);
                        }
                    }
                },
            ),
        }
    }

    fn prepend(&self, carry: &mut [u8], values: &mut [u8], heads: Option<&[u8]>) {
        let (carry, values): (&mut [T], &mut [T]) = (cast_slice_mut(carry), cast_slice_mut(values));
        vectorized(
            #[inline(always)]
            move |_| {
                if let [carry] = carry {
                    let first_head = heads.and_then(|heads| heads.iter().position(|&head| head != 0));
                    let (open, front) = (first_head.unwrap_or(values.len()), *carry);
                    for value in &mut values[..open] {
                        *value = Self::join(front, *value);
                    }
                    return first_head.into_iter().for_each(|_| *carry = Self::NOTHING);
                }
                let lanes = carry.len();
                for (n, row) in values.chunks_exact_mut(lanes).enumerate() {
                    let heads = heads.map_or(&NO_HEADS[..], |heads| &heads[n * lanes..]);
                    for ((carry, value), &head) in carry.iter_mut().zip(row).zip(heads) {
                        *carry = if head != 0 { Self::NOTHING } else { *carry };
                        *value = Self::join(*carry, *value);
                    }
                }
            },
        );
    }
}

static NO_HEADS: [u8; STRIP_BYTES] = [0; STRIP_BYTES];
