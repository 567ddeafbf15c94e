//! Goes over a program's elements once, and makes all its folds. It stores its other results on the way.
//!
//! A long line is cut into segments whose totals a further pass folds, so that rounding errors stay small and there are
//! tasks for every thread.

use std::ops::Range;
use std::sync::Arc;

use ferrofire_core::{Access, Buffer, Code, Layout, Op, Program, ReduceOp, Result, Shape, Step, Value, View};
use ferrofire_loops::fold::{self, Fold, LANES, Planes, PlanesMut, part};
use ferrofire_loops::with_type;
use smallvec::{SmallVec, smallvec};

use crate::element::Elements;
use crate::eval::{Evaluator, Output, Plan};
use crate::parallel::piece;

/// The most values that are added to one accumulator, one after another.
const CHAIN: usize = 128;
/// Up to this many neighbours are folded by pairs, many groups at a time.
const SHORT: usize = 64;
/// From so many segments in a line, it pays to look for the least rank first.
const MIN_SCREENED: usize = 8;
/// The bytes of accumulators that a task keeps in the cache.
const STRIP: usize = 64 << 10;

/// The order of the additions follows from `count` and `breadth`: the `inner` of the box that this may be a part of.
pub fn fold(program: &Program, [inner, count, outer]: [usize; 3], breadth: usize, views: &[View]) -> Result<()> {
    let (mut totals, mut outputs) = (SmallVec::<[Total; 2]>::new(), SmallVec::<[Output; 1]>::new());
    for (&result, view) in program.results.iter().zip(views) {
        match program.steps[result as usize].op {
            Op::Fold(op, value, label) => totals.push(Total::new(program, op, [value, label], &view.buffer)),
            _ => outputs.push(Output::new(program, result, view)),
        }
    }
    let is_short = breadth == 1 && count <= SHORT;
    let ways = match breadth {
        _ if count <= SHORT || totals.iter().any(|total| total.loops.is_ordered()) => 1,
        1 => LANES,
        ..LANES => 4 * LANES / breadth.next_power_of_two(),
        _ => 1,
    };
    let segments = count.div_ceil(CHAIN * ways);
    for total in totals.iter_mut().filter(|total| segments > 1 || total.planes > 1) {
        // Nobody wants the least ranks, only their labels.
        for plane in 0..if segments > 1 { total.planes } else { 1 } {
            total.scratch[plane] =
                Some(Arc::new(Buffer::lasting(crate::device(), inner * segments * outer * total.size)?));
        }
    }
    let plan = Plan::writing(program, &outputs);
    let pass = Pass { plan: &plan, totals: &totals, outputs: &outputs, inner, count, outer, ways };
    if is_short {
        pass.fold_short_groups()
    } else {
        pass.fold_segments(pass.contenders(program)?.as_deref())
    }
    if segments == 1 {
        return Ok(());
    }
    let shape = Shape::new(&[inner, segments, outer])?;
    totals.iter().try_for_each(|total| {
        let rest = View { buffer: Arc::clone(total.output), layout: Layout::packed(shape.collapsed(1..2)) };
        fold(&total.of_segments(program, shape), [inner, segments, outer], breadth, &[rest])
    })
}

/// One of the folds.
struct Total<'a> {
    op: ReduceOp,
    loops: &'static dyn Fold,
    /// The steps that it folds: one, or ranks and their labels.
    values: [Value; 2],
    planes: usize,
    /// The bytes of an element, in each plane.
    size: usize,
    output: &'a Arc<Buffer>,
    /// Where the totals of a plane go, if not to the output.
    scratch: [Option<Arc<Buffer>>; 2],
}

impl<'a> Total<'a> {
    #[inline]
    fn new(program: &Program, op: ReduceOp, values: [Value; 2], output: &'a Arc<Buffer>) -> Self {
        let (dtype, planes) = (program.dtype(values[0]), 1 + usize::from(op == ReduceOp::Least));
        Self { op, loops: fold::fold(op, dtype), values, planes, size: dtype.size(), output, scratch: [None, None] }
    }

    /// The program that folds the totals of its segments.
    fn of_segments(&self, program: &Program, shape: Shape) -> Program {
        let (dtypes, last) = (self.values.map(|value| program.dtype(value)), self.planes as Value - 1);
        let loads =
            (0..=last).map(|buffer| Step { dtype: dtypes[buffer as usize], op: Op::Load { buffer, access: 0 } });
        let steps = loads.chain([Step { dtype: dtypes[1], op: Op::Fold(self.op, 0, last) }]).collect();
        let (buffers, accesses) = (self.scratch.iter().flatten().cloned().collect(), smallvec![Access::packed(shape)]);
        Program { buffers, accesses, ..Program::new(shape, Code::new(steps, vec![last + 1])) }
    }

    /// # Safety
    /// No other task uses these elements.
    #[inline(always)]
    unsafe fn output(&self, elements: Range<usize>) -> PlanesMut<'_> {
        let bytes = elements.start * self.size..elements.end * self.size;
        // SAFETY: the caller's promise.
        let of = |plane: usize| unsafe {
            Elements::of(self.scratch[plane].as_ref().unwrap_or(self.output)).slice_mut(bytes.clone())
        };
        [of(0), if self.planes > 1 { of(1) } else { &mut [] }]
    }

    #[inline(always)]
    fn values<'e>(&self, evaluator: &'e Evaluator) -> Planes<'e> {
        [evaluator.values(self.values[0]), if self.planes > 1 { evaluator.values(self.values[1]) } else { &[] }]
    }

    /// The words that planes of so many elements take.
    fn room(&self, len: usize) -> usize {
        self.planes * (len * self.size).div_ceil(8)
    }

    /// Takes such planes from the front of `room`.
    #[inline(always)]
    fn planes<'r>(&self, room: &mut &'r mut [u64], len: usize) -> PlanesMut<'r> {
        let bytes = len * self.size;
        let mut take =
            || &mut bytemuck::cast_slice_mut(room.split_off_mut(..bytes.div_ceil(8)).expect("room"))[..bytes];
        [take(), if self.planes > 1 { take() } else { &mut [] }]
    }
}

#[derive(Clone, Copy)]
struct Pass<'a, 'program> {
    plan: &'a Plan<'program>,
    totals: &'a [Total<'program>],
    outputs: &'a [Output<'program>],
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

    #[inline(always)]
    fn run(&self, evaluator: &mut Evaluator, block: Range<usize>) {
        match self.outputs {
            [] => evaluator.run(block),
            // SAFETY: each block belongs to one task.
            outputs => unsafe { evaluator.run_into(block, outputs) },
        };
    }

    /// Folds all the groups of a block at once.
    fn fold_short_groups(&self) {
        let (count, per_task, capacity) = (self.count, self.plan.task_len().div_ceil(self.count), self.plan.capacity());
        self.plan.for_each_task(self.outer.div_ceil(per_task), |evaluator, task| {
            let mut rest = piece(task, per_task, self.outer);
            let mut room: SmallVec<[u64; 64]> =
                smallvec![0; self.totals.iter().map(|total| total.room(capacity)).max().unwrap_or(0)];
            while !rest.is_empty() {
                let groups = self.plan.first_block(rest.start * count..rest.end * count).len() / count;
                let groups = rest.start..rest.start + groups.max(1);
                rest.start = groups.end;
                self.run(evaluator, groups.start * count..groups.end * count);
                for total in self.totals {
                    let mut spare = total.planes(&mut &mut room[..], capacity);
                    // SAFETY: each group belongs to one task.
                    total.loops.groups(count, &total.values(evaluator), &mut spare, &mut unsafe {
                        total.output(groups.clone())
                    });
                }
            }
        });
    }

    /// In a search for the least float of a long line: which segments hold it. Only they need labels, which cost most.
    fn contenders(&self, program: &Program) -> Result<Option<Vec<bool>>> {
        let (rank, segments) = (self.totals[0].values[0], self.count.div_ceil(self.segment()));
        let is_search = self.totals.iter().any(|total| total.op == ReduceOp::Least)
            && self
                .totals
                .iter()
                .all(|total| total.values[0] == rank && matches!(total.op, ReduceOp::Least | ReduceOp::Min));
        let dtype = program.dtype(rank);
        if segments < MIN_SCREENED || !is_search || self.inner > 1 || !self.outputs.is_empty() || !dtype.is_real_float()
        {
            return Ok(None);
        }
        let ranks = Program { code: program.excerpt(&[rank], |_| None), ..program.clone() };
        let minima = Arc::new(Buffer::scratch(crate::device(), segments * self.outer * dtype.size())?);
        let totals = &[Total::new(&ranks, ReduceOp::Min, [ranks.results[0]; 2], &minima)];
        let Self { inner, count, outer, ways, .. } = *self;
        Pass { plan: &Plan::new(&ranks), totals, outputs: &[], inner, count, outer, ways }.fold_segments(None);
        Ok(Some(with_type!(dtype, T in float => {
            // SAFETY: the pass has ended.
            let lines = unsafe { Elements::<T>::of(&minima).slice(0..segments * self.outer) }.chunks(segments);
            let leasts = lines.map(|line| (line, line.iter().copied().fold(T::NAN, T::min)));
            leasts.flat_map(|(line, least)| line.iter().map(move |&own| own == least)).collect()
        })))
    }

    /// Writes the `inner` totals of each segment. Those that are not `chosen` count as empty.
    fn fold_segments(&self, chosen: Option<&[bool]>) {
        let (Self { inner, count, .. }, segment) = (*self, self.segment());
        let widest = STRIP / self.totals.iter().map(|total| total.size).sum::<usize>();
        let strip = inner.min(widest.next_multiple_of(LANES));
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
                return parts.for_each(|n| {
                    self.fold_strip(evaluator, n / strips, rows(n / strips), piece(n % strips, strip, inner))
                });
            }
            let mut fold = |parts: Range<usize>| {
                let elements = rows(parts.start).start * inner..rows(parts.end - 1).end * inner;
                self.fold_neighbouring_segments(evaluator, elements, parts.start, parts.start % segments * segment);
            };
            let Some(chosen) = chosen else { return fold(parts) };
            for n in parts {
                // SAFETY: each segment belongs to one task.
                self.totals.iter().for_each(|total| total.loops.reset(&mut unsafe { total.output(n..n + 1) }));
                if chosen[n] {
                    fold(n..n + 1);
                }
            }
        });
    }

    fn fold_strip(&self, evaluator: &mut Evaluator, segment: usize, rows: Range<usize>, columns: Range<usize>) {
        let shifted = |row: usize| row * self.inner + columns.start..row * self.inner + columns.end;
        // SAFETY: each strip of each segment belongs to one task.
        let mut sums: SmallVec<[_; 2]> =
            self.totals.iter().map(|total| unsafe { total.output(shifted(segment)) }).collect();
        self.totals.iter().zip(&mut sums).for_each(|(total, sums)| total.loops.reset(sums));
        for row in rows.map(shifted) {
            for block in self.plan.blocks(row.clone()) {
                self.run(evaluator, block.clone());
                for (total, sums) in self.totals.iter().zip(&mut sums) {
                    total.loops.accumulate(sums, (block.start - row.start) * total.size, total.values(evaluator));
                }
            }
        }
    }

    /// Folds whole segments that follow each other, from number `segment` on, which begins at `row` along `count`.
    fn fold_neighbouring_segments(
        &self,
        evaluator: &mut Evaluator,
        elements: Range<usize>,
        mut segment: usize,
        mut row: usize,
    ) {
        let (inner, round) = (self.inner, self.ways * self.inner);
        let len = if self.ways == 1 { 0 } else { round };
        let mut room: SmallVec<[u64; 2 * LANES]> = smallvec![0; self.totals.iter().map(|total| total.room(len)).sum()];
        let (mut room, mut lanes) = (&mut room[..], SmallVec::<[PlanesMut; 2]>::new());
        for total in self.totals {
            let mut own = total.planes(&mut room, len);
            total.loops.reset(&mut own);
            lanes.push(own);
        }
        // The elements of the current segment that have been folded.
        let mut done = 0;
        let takes_lines = (inner, self.ways) == (1, LANES) && self.count <= self.segment();
        for block in self.plan.blocks(elements) {
            self.run(evaluator, block.clone());
            let mut taken = 0;
            while taken < block.len() {
                let lines = if takes_lines && done == 0 { (block.len() - taken) / self.count } else { 0 };
                if lines > 1 {
                    for total in self.totals {
                        let values = part(total.values(evaluator), taken * total.size..block.len() * total.size);
                        // SAFETY: each line belongs to one task.
                        total.loops.lines(self.count, values, &mut unsafe { total.output(segment..segment + lines) });
                    }
                    (taken, segment) = (taken + lines * self.count, segment + lines);
                    continue;
                }
                let rows = self.segment().min(self.count - row);
                let now = (block.len() - taken).min(rows * inner - done);
                let (phase, ends) = (if done == 0 { 0 } else { done % round }, done + now == rows * inner);
                for (total @ Total { loops, size, .. }, lanes) in self.totals.iter().zip(&mut lanes) {
                    let values = part(total.values(evaluator), taken * size..(taken + now) * size);
                    // SAFETY: each segment belongs to one task.
                    let mut sums = unsafe { total.output(segment * inner..(segment + 1) * inner) };
                    if self.ways == 1 && done == 0 {
                        loops.reset(&mut sums);
                    }
                    match self.ways {
                        1 => loops.accumulate(&mut sums, phase * size, values),
                        _ => loops.accumulate(lanes, phase * size, values),
                    }
                    if self.ways > 1 && ends {
                        loops.collapse(lanes, &mut sums);
                    }
                }
                (taken, done) = (taken + now, done + now);
                if ends {
                    (segment, done, row) = (segment + 1, 0, if row + rows == self.count { 0 } else { row + rows });
                }
            }
        }
    }
}
