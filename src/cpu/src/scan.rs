//! Running totals, in one pass over memory and in an order that depends on nothing but the shape.
//!
//! The elements form rows of `inner` lanes. A thread scans a tile of rows by itself, in the cache; then it waits for
//! the totals of the tiles before, puts them in front, and hands them on.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use bytemuck::cast_slice_mut;
use ferrofire_core::device::Scan;
use ferrofire_core::{Buffer, Program, Result};

use crate::element::Elements;
use crate::eval::{Evaluator, Output, Plan};
use crate::parallel::{self, piece};
use ferrofire_loops::running::{STRIP_BYTES, running};

const TILE_BYTES: usize = 256 << 10;

pub fn scan(program: &Program, Scan { op, dim, inclusive }: Scan, output: &Buffer) -> Result<()> {
    let ([inner, count, outer], dtype) = (program.shape.split(dim..dim + 1), program.result_dtype());
    let loops = running(op, dtype);
    let values = [Output::packed(program, program.results[0], output)];
    let (plan, size, is_segmented) = (Plan::writing(program, &values), dtype.size(), program.results.len() > 1);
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
                // SAFETY: each tile belongs to one thread.
                let results = unsafe { evaluator.run_into(block, &values) };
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
