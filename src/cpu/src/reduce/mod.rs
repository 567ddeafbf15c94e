//! Folds a program's result over some dimensions, in an order that depends on nothing but the shape.
//!
//! The elements form an `inner` × `count` × `outer` box, folded along `count`. A long `count` is cut into segments
//! whose totals a further pass folds, so that rounding errors stay small and there are tasks for every thread.

mod fold;

use std::ops::Range;
use std::sync::Arc;

use ferrofire_core::device::ReduceOp;
use ferrofire_core::{Buffer, Layout, Op, Program, Result, Shape, Step};

use self::fold::{Fold, LANES};
use crate::element::Elements;
use crate::eval::{Evaluator, Plan};
use crate::parallel::piece;

/// The most values that are added to one accumulator, one after another.
const CHAIN: usize = 128;
/// Up to this many neighbours are folded by pairs, many groups at a time.
const SHORT: usize = 64;
/// The bytes of accumulators that a task keeps in the cache.
const STRIP: usize = 8 << 10;

pub fn reduce(program: &Program, op: ReduceOp, dims: Range<usize>, output: &Buffer) -> Result<()> {
    let ([inner, count, outer], dtype) = (program.shape.split(dims), program.result_dtype());
    let (plan, fold) = (Plan::new(program), fold::fold(op, dtype));
    let mut pass = Pass { plan: &plan, fold, size: dtype.size(), inner, count, outer, ways: 1 };
    if inner == 1 && count <= SHORT {
        pass.fold_short_groups(Elements::of(output));
        return Ok(());
    }
    if inner < LANES && count > SHORT && !fold.is_ordered() {
        pass.ways = if inner == 1 { LANES } else { 4 * LANES / inner.next_power_of_two() };
    }
    let segments = count.div_ceil(pass.segment());
    if segments == 1 {
        pass.fold_segments(Elements::of(output));
        return Ok(());
    }
    let shape = Shape::new(&[inner, segments, outer])?;
    let totals = Buffer::scratch(output.device(), shape.len() * dtype.size())?;
    pass.fold_segments(Elements::of(&totals));
    let load = Program {
        shape,
        steps: vec![Step { dtype, op: Op::Load { buffer: 0, access: 0 } }],
        results: vec![0],
        scalars: Vec::new(),
        buffers: vec![Arc::new(totals)],
        accesses: vec![(&Layout::packed(shape)).into()],
    };
    reduce(&load, op, 1..2, output)
}

struct Pass<'a, 'program> {
    plan: &'a Plan<'program>,
    fold: &'static dyn Fold,
    /// The bytes of an element.
    size: usize,
    inner: usize,
    count: usize,
    outer: usize,
    /// How many accumulators take turns for each output, to fill the vectors when `inner` is too short to.
    ways: usize,
}

impl Pass<'_, '_> {
    fn segment(&self) -> usize {
        CHAIN * self.ways
    }

    fn bytes(&self, elements: Range<usize>) -> Range<usize> {
        elements.start * self.size..elements.end * self.size
    }

    /// Folds all the groups of a block at once.
    fn fold_short_groups(&self, output: Elements<u8>) {
        let (count, per_task) = (self.count, self.plan.task_len().div_ceil(self.count));
        self.plan.for_each_task(self.outer.div_ceil(per_task), |evaluator, task| {
            let mut rest = piece(task, per_task, self.outer);
            let mut spare = vec![0u64; self.plan.capacity() * self.size / 8];
            while !rest.is_empty() {
                let groups = self.plan.first_block(rest.start * count..rest.end * count).len() / count;
                let groups = rest.start..rest.start + groups.max(1);
                rest.start = groups.end;
                let values = evaluator.run(groups.start * count..groups.end * count).result(0);
                // SAFETY: each group belongs to one task.
                let totals = unsafe { output.slice_mut(self.bytes(groups)) };
                self.fold.groups(count, values, bytemuck::cast_slice_mut(&mut spare), totals);
            }
        });
    }

    /// Writes the `inner` totals of each segment.
    fn fold_segments(&self, output: Elements<u8>) {
        let Self { inner, count, size, .. } = *self;
        let (segment, strip) = (self.segment(), inner.min(STRIP / size));
        let (segments, strips) = (count.div_ceil(segment), inner.div_ceil(strip));
        let parts = strips * segments * self.outer;
        let per_task = self.plan.task_len().div_ceil(strip * segment.min(count));
        // The steps along `count` that a segment covers, numbered through the whole box.
        let rows = |n: usize| {
            let (slab, rows) = (n / segments * count, piece(n % segments, segment, count));
            slab + rows.start..slab + rows.end
        };
        self.plan.for_each_task(parts.div_ceil(per_task), |evaluator, task| {
            let parts = piece(task, per_task, parts);
            if strips > 1 {
                for part in parts {
                    let (n, columns) = (part / strips, piece(part % strips, strip, inner));
                    let shifted = |row: usize| row * inner + columns.start..row * inner + columns.end;
                    // SAFETY: each strip of each segment belongs to one task.
                    let totals = unsafe { output.slice_mut(self.bytes(shifted(n))) };
                    self.fold.reset(totals);
                    for row in rows(n).map(shifted) {
                        evaluator.blocks(row.clone(), |at, values| {
                            self.fold.accumulate(totals, (at - row.start) * size, values)
                        });
                    }
                }
                return;
            }
            let elements = rows(parts.start).start * inner..rows(parts.end - 1).end * inner;
            // SAFETY: each segment belongs to one task.
            let totals = unsafe { output.slice_mut(self.bytes(parts.start * inner..parts.end * inner)) };
            self.fold_neighbouring_segments(evaluator, elements, parts.start % segments * segment, totals);
        });
    }

    /// Folds whole segments that follow each other, the first of which begins at `row` along `count`.
    fn fold_neighbouring_segments(
        &self,
        evaluator: &mut Evaluator,
        elements: Range<usize>,
        mut row: usize,
        mut output: &mut [u8],
    ) {
        let (fold, row_bytes) = (self.fold, self.inner * self.size);
        let mut lanes = [0u64; 8 * LANES];
        let lanes = &mut bytemuck::cast_slice_mut(&mut lanes)[..if self.ways == 1 { 0 } else { self.ways * row_bytes }];
        fold.reset(if self.ways == 1 { output } else { lanes });
        // The bytes of the current segment that have been folded.
        let mut done = 0;
        evaluator.blocks(elements, |_, mut values: &[u8]| {
            while !values.is_empty() {
                let rows = self.segment().min(self.count - row);
                let now;
                (now, values) = values.split_at(values.len().min(rows * row_bytes - done));
                let totals = if self.ways == 1 { &mut output[..row_bytes] } else { &mut *lanes };
                fold.accumulate(totals, if done == 0 { 0 } else { done % totals.len() }, now);
                done += now.len();
                if done == rows * row_bytes {
                    let totals;
                    (totals, output) = std::mem::take(&mut output).split_at_mut(row_bytes);
                    self.merge_ways(lanes, totals);
                    (done, row) = (0, if row + rows == self.count { 0 } else { row + rows });
                }
            }
        });
    }

    /// Folds the accumulators that took turns, by halves, and resets them.
    fn merge_ways(&self, lanes: &mut [u8], totals: &mut [u8]) {
        if self.ways == 1 {
            return;
        }
        if self.inner == 1 {
            return self.fold.collapse(lanes, totals);
        }
        for level in (0..self.ways.ilog2()).rev() {
            let (low, high) = lanes.split_at_mut(totals.len() << level);
            self.fold.accumulate(low, 0, &high[..low.len()]);
        }
        totals.copy_from_slice(&lanes[..totals.len()]);
        self.fold.reset(lanes);
    }
}
