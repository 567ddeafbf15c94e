//! Folds a program's results over some dimensions, in an order that depends on nothing but the shape.
//!
//! The elements form an `inner` × `count` × `outer` box, folded along `count`. A long `count` is cut into segments
//! whose totals a further pass folds, so that rounding errors stay small and there are tasks for every thread.

mod fold;

use std::array::from_fn;
use std::ops::Range;
use std::sync::Arc;

use ferrofire_core::device::ReduceOp;
use ferrofire_core::{Buffer, Program, Result, Shape};
use smallvec::{SmallVec, smallvec};

use self::fold::{Fold, LANES, Planes, PlanesMut, part, part_mut};
use crate::element::Elements;
use crate::eval::{Evaluator, Plan};
use crate::parallel::piece;

/// The most values that are added to one accumulator, one after another.
const CHAIN: usize = 128;
/// Up to this many neighbours are folded by pairs, many groups at a time.
const SHORT: usize = 64;
/// The bytes of accumulators that a task keeps in the cache.
const STRIP: usize = 64 << 10;

pub fn reduce(program: &Program, op: ReduceOp, dims: Range<usize>, outputs: &[&Buffer]) -> Result<()> {
    let ([inner, count, outer], dtype) = (program.shape.split(dims), program.result_dtype());
    let (plan, fold) = (Plan::new(program), fold::fold(op, dtype));
    let mut pass = Pass { plan: &plan, fold, outputs, size: dtype.size(), inner, count, outer, ways: 1 };
    if inner == 1 && count <= SHORT {
        pass.fold_short_groups();
        return Ok(());
    }
    if inner < LANES && count > SHORT && !fold.is_ordered() {
        pass.ways = if inner == 1 { LANES } else { 4 * LANES / inner.next_power_of_two() };
    }
    let segments = count.div_ceil(pass.segment());
    if segments == 1 {
        pass.fold_segments();
        return Ok(());
    }
    let totals = Program::loading_scratch(crate::device(), Shape::new(&[inner, segments, outer])?, program)?;
    Pass { outputs: &totals.buffers.iter().map(Arc::as_ref).collect::<Vec<_>>(), ..pass }.fold_segments();
    reduce(&totals, op, 1..2, outputs)
}

struct Pass<'a, 'program> {
    plan: &'a Plan<'program>,
    fold: &'static dyn Fold,
    outputs: &'a [&'a Buffer],
    /// The bytes of an element, in each plane.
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

    /// # Safety
    /// No other task uses these elements.
    #[inline(always)]
    unsafe fn output(&self, elements: Range<usize>) -> PlanesMut<'_> {
        let bytes = elements.start * self.size..elements.end * self.size;
        // SAFETY: the caller's promise.
        let of = |output| unsafe { Elements::of(output).slice_mut(bytes.clone()) };
        let mut planes = PlanesMut::default();
        planes.iter_mut().zip(self.outputs).for_each(|(plane, output)| *plane = of(output));
        planes
    }

    /// Divides `room` into planes of `bytes`.
    fn planes<'r>(&self, room: &'r mut [u64], bytes: usize) -> PlanesMut<'r> {
        let mut planes = bytemuck::cast_slice_mut(room).chunks_mut(bytes.max(1)).take(self.outputs.len().min(bytes));
        from_fn(|_| planes.next().unwrap_or_default())
    }

    #[inline(always)]
    fn run<'e>(&self, evaluator: &'e mut Evaluator, block: Range<usize>) -> Planes<'e> {
        let (evaluator, mut planes) = (evaluator.run(block), Planes::default());
        (0..self.outputs.len()).zip(&mut planes).for_each(|(n, plane)| *plane = evaluator.result(n));
        planes
    }

    /// Folds all the groups of a block at once.
    fn fold_short_groups(&self) {
        let (count, per_task) = (self.count, self.plan.task_len().div_ceil(self.count));
        self.plan.for_each_task(self.outer.div_ceil(per_task), |evaluator, task| {
            let (mut rest, bytes) = (piece(task, per_task, self.outer), self.plan.capacity() * self.size);
            let mut room = vec![0; self.outputs.len() * bytes / 8];
            let mut spare = self.planes(&mut room, bytes);
            while !rest.is_empty() {
                let groups = self.plan.first_block(rest.start * count..rest.end * count).len() / count;
                let groups = rest.start..rest.start + groups.max(1);
                rest.start = groups.end;
                let values = self.run(evaluator, groups.start * count..groups.end * count);
                // SAFETY: each group belongs to one task.
                self.fold.groups(count, &values, &mut spare, &mut unsafe { self.output(groups) });
            }
        });
    }

    /// Writes the `inner` totals of each segment.
    fn fold_segments(&self) {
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
                    let mut totals = unsafe { self.output(shifted(n)) };
                    self.fold.reset(&mut totals);
                    for row in rows(n).map(shifted) {
                        for block in self.plan.blocks(row.clone()) {
                            self.fold.accumulate(
                                &mut totals,
                                (block.start - row.start) * size,
                                self.run(evaluator, block),
                            );
                        }
                    }
                }
                return;
            }
            let elements = rows(parts.start).start * inner..rows(parts.end - 1).end * inner;
            // SAFETY: each segment belongs to one task.
            let totals = unsafe { self.output(parts.start * inner..parts.end * inner) };
            self.fold_neighbouring_segments(evaluator, elements, parts.start % segments * segment, totals);
        });
    }

    /// Folds whole segments that follow each other, the first of which begins at `row` along `count`.
    fn fold_neighbouring_segments(
        &self,
        evaluator: &mut Evaluator,
        elements: Range<usize>,
        mut row: usize,
        mut output: PlanesMut,
    ) {
        let (fold, row_bytes) = (self.fold, self.inner * self.size);
        let bytes = if self.ways == 1 { 0 } else { self.ways * row_bytes };
        let mut room: SmallVec<[u64; 2 * LANES]> = smallvec![0; (self.outputs.len() * bytes).div_ceil(8)];
        let mut lanes = self.planes(&mut room, bytes);
        if self.ways == 1 {
            fold.reset(&mut output)
        } else {
            fold.reset(&mut lanes)
        }
        // The bytes of the output that are finished, and those of the current segment that have been folded.
        let (mut written, mut done) = (0, 0);
        for block in self.plan.blocks(elements) {
            let (values, mut taken) = (self.run(evaluator, block), 0);
            while taken < values[0].len() {
                let rows = self.segment().min(self.count - row);
                let now = (values[0].len() - taken).min(rows * row_bytes - done);
                let phase = if done == 0 { 0 } else { done % (self.ways * row_bytes) };
                let mut totals = part_mut(&mut output, written..written + row_bytes);
                match self.ways {
                    1 => fold.accumulate(&mut totals, phase, part(values, taken..taken + now)),
                    _ => fold.accumulate(&mut lanes, phase, part(values, taken..taken + now)),
                }
                (taken, done) = (taken + now, done + now);
                if done == rows * row_bytes {
                    if self.ways > 1 {
                        fold.collapse(&mut lanes, &mut totals);
                    }
                    (written, done, row) =
                        (written + row_bytes, 0, if row + rows == self.count { 0 } else { row + rows });
                }
            }
        }
    }
}
