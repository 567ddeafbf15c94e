//! Folds a program along some dimensions. Long folds leave partial results, which another pass folds.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use ferrofire_core::{Access, Buffer, Code, Counted, Layout, Op, Program, ReduceOp, Result, Shape, Step, Value, View};
use smallvec::SmallVec;

use crate::Gpu;
use crate::evaluator::{Evaluator, VECTOR_BYTES};
use crate::kernel::{Divisor, Source};

static REDUCE: Source = Source {
    name: "reduce",
    text: concat!(include_str!("fold.h"), include_str!("totals.h"), include_str!("reduce.cl")),
};

const MAX_RUN: usize = 4;
/// A thread takes this many runs where there are enough, so that its loads overlap.
const MIN_TURNS: usize = 4;
/// Rounding errors grow with the values that one thread adds in a row.
const MAX_TURNS: usize = 32;
/// The values of so many turns can stay in registers from one stage to the next.
const MAX_HELD_TURNS: usize = 8;
/// Enough groups to fill a large device. It is not asked, so that all devices add in the same order.
const ENOUGH_GROUPS: usize = 1024;
/// Threads side by side that read whole cache lines between them.
const COALESCED_THREADS: usize = 32;
/// So few still read whole cache lines. They leave more for a team, which may then fold whole lines.
const NARROW_THREADS: usize = 8;
/// Fewer threads along a short contiguous axis would each read a cache line of their own.
const MIN_TEAM_ALONG: usize = 4;
/// A group keeps its part of a broadcast input in its cache for up to so many laps.
const MAX_LAPS_EACH: usize = 16;

/// Who folds what. It follows from the shape and the type alone, and so does the order of the additions.
struct Plan {
    /// Whether the runs lie along the folded axis, and not across it.
    along: bool,
    /// The neighbouring elements that a thread takes in a turn.
    run: usize,
    /// Whether the folded axis ends inside a run.
    ragged: bool,
    /// A group's threads along the first two axes; the rest lie along the third.
    threads: [usize; 2],
    /// The groups along each axis. Each along the second leaves a partial result.
    groups: [usize; 3],
    turns: usize,
}

impl Plan {
    fn new([before, within, after]: [usize; 3], element_size: usize, group_size: usize) -> Self {
        let (along, run) = (before == 1, (VECTOR_BYTES / element_size).min(MAX_RUN));
        let (columns, rows) = if along { (1, within.div_ceil(run)) } else { (before.div_ceil(run), within) };
        let reaches = |breadth: usize| rows <= group_size / breadth * MAX_TURNS;
        let coalesced =
            if !reaches(COALESCED_THREADS) && reaches(NARROW_THREADS) { NARROW_THREADS } else { COALESCED_THREADS };
        let narrowest = columns.next_power_of_two().min(coalesced).min(group_size);
        let fewest = if along { rows.min(MIN_TEAM_ALONG) } else { 1 };
        // A team that is one subgroup meets at no barrier, which is worth more turns.
        let most = if along && rows <= COALESCED_THREADS * MAX_HELD_TURNS { COALESCED_THREADS } else { group_size };
        let team = rows.div_ceil(MIN_TURNS).max(fewest).next_power_of_two().min(most).min(group_size / narrowest);
        let breadth = columns.next_power_of_two().min(group_size / team);
        let (across, deep) = (columns.div_ceil(breadth), after.div_ceil(group_size / team / breadth));
        let turns = match rows.div_ceil(team) {
            all @ ..=MAX_TURNS => all,
            all => (all * across * deep / ENOUGH_GROUPS).clamp(MIN_TURNS, MAX_TURNS).next_multiple_of(MIN_TURNS),
        };
        let groups = [across, rows.div_ceil(team * turns), deep];
        Self { along, run, ragged: along && !within.is_multiple_of(run), threads: [breadth, team], groups, turns }
    }
}

pub fn holds_lines(gpu: &Gpu, shape: &Shape, dims: Range<usize>, size: usize) -> bool {
    Plan::new(shape.split(dims), size, gpu.group_size()).groups[1] == 1
}

pub fn reduce(gpu: &'static Gpu, program: &Program, dims: Range<usize>, outputs: &[View]) -> Result<()> {
    let (lengths, &Folds { size, is_staged, ref halves }) =
        (program.shape.split(dims.clone()), program.prepared(|| Folds::of(program)));
    let mut plan = Plan::new(lengths, size, gpu.group_size());
    // The planner may have asked about another size, where the order does not matter.
    if is_staged {
        (plan.turns, plan.groups[1]) = (plan.turns * plan.groups[1], 1);
    }
    if plan.groups[1] == 1 {
        return launch(gpu, program, dims, &plan, is_staged, outputs);
    }
    let shape = Shape::new(&[lengths[0], plan.groups[1], lengths[2]])?;
    let halves = halves.get_or_init(|| Halves::of(program));
    let mut second = Program::new(shape, halves.second.clone());
    for step in halves.second.steps.iter().filter(|step| matches!(step.op, Op::Load { .. })) {
        second.buffers.push(Arc::new(Buffer::scratch(gpu, shape.len() * step.dtype.size())?));
        second.accesses.push(Access::packed(shape));
    }
    let is_fold = |n: &usize| matches!(program.steps[program.results[*n] as usize].op, Op::Fold(..));
    let (totals, others): (SmallVec<[usize; 4]>, SmallVec<[usize; 4]>) = (0..outputs.len()).partition(is_fold);
    let partials =
        second.buffers.iter().map(|buffer| View { buffer: Arc::clone(buffer), layout: Layout::packed(shape) });
    let first_outputs: SmallVec<[View; 2]> = others.iter().map(|&n| outputs[n].clone()).chain(partials).collect();
    launch(gpu, &Program { code: halves.first.clone(), ..program.clone() }, dims, &plan, false, &first_outputs)?;
    reduce(gpu, &second, 1..2, &totals.iter().map(|&n| outputs[n].clone()).collect::<SmallVec<[View; 2]>>())
}

struct Folds {
    /// Of the floats that are added or multiplied; else of the widest total.
    size: usize,
    /// Whether a step uses a total.
    is_staged: bool,
    halves: OnceLock<Halves>,
}

impl Folds {
    fn of(code: &Code) -> Self {
        let sizes = code.steps.iter().filter_map(|step| {
            let Op::Fold(op, ..) = step.op else { return None };
            Some((matches!(op, ReduceOp::Sum | ReduceOp::Product) && step.dtype.is_float(), step.dtype.size()))
        });
        let is_fold = |value: Value| matches!(code.steps[value as usize].op, Op::Fold(..));
        Self {
            size: sizes.max().map_or(1, |(_, size)| size),
            is_staged: code.steps.iter().any(|step| step.op.operands().any(is_fold)),
            halves: OnceLock::new(),
        }
    }
}

/// Code whose last results are the totals of parts of its lines, and code that loads and folds those.
struct Halves {
    first: Counted<Code>,
    second: Counted<Code>,
}

impl Halves {
    fn of(code: &Code) -> Self {
        let (mut steps, mut results, mut partials, mut folds) =
            (code.steps.clone(), Vec::new(), Vec::new(), Vec::new());
        for &result in &code.results {
            let Step { dtype, op: Op::Fold(op, value, _) } = steps[result as usize] else {
                results.push(result);
                continue;
            };
            let first = partials.len() as Value;
            // A part's label counts for as much as its least rank.
            if op == ReduceOp::Least {
                partials.push(steps.len() as Value);
                steps.push(Step { dtype: steps[value as usize].dtype, op: Op::Fold(ReduceOp::Min, value, value) });
            }
            partials.push(result);
            folds.push(Step { dtype, op: Op::Fold(op, first, partials.len() as Value - 1) });
        }
        let load = |(n, &total): (u16, &Value)| Step { op: Op::Load { buffer: n, access: n }, ..steps[total as usize] };
        let totals = (partials.len() as Value..).take(folds.len()).collect();
        let second = Code::new((0..).zip(&partials).map(load).chain(folds).collect(), totals);
        Self { first: Code::new(steps, [results, partials].concat()), second }
    }
}

fn launch(
    gpu: &'static Gpu,
    program: &Program,
    dims: Range<usize>,
    plan: &Plan,
    is_staged: bool,
    outputs: &[View],
) -> Result<()> {
    let evaluator = Evaluator::new(gpu, program, dims, plan.run, outputs);
    let held = plan.turns.next_multiple_of(MIN_TURNS);
    let holds = is_staged && evaluator.unrolling(MAX_HELD_TURNS, plan.run) >= held;
    let mut call = gpu.kernel(&REDUCE);
    call.define("ALONG", plan.along)
        .define("RUN", plan.run)
        .define("RAGGED", plan.ragged)
        .define("UNROLLING", evaluator.unrolling(MIN_TURNS, plan.run))
        .define("HELD_TURNS", if holds { held.min(plan.turns.next_power_of_two()) } else { 0 })
        .arg(plan.threads[0].ilog2())
        .arg(plan.threads[1].ilog2())
        .arg(Divisor::new(plan.groups[0]))
        .arg(Divisor::new(plan.groups[1]))
        .arg(plan.turns as i32);
    let boxes: usize = plan.groups.iter().product();
    let laps = Some(evaluator.laps()).filter(|&laps| laps > 1 && laps <= plan.groups[2] && boxes < 1 << 30);
    // In laps or in stages arithmetic sets the pace, so the shape of a box is compiled in.
    let is_shaped = laps.is_some() || (is_staged && boxes >= ENOUGH_GROUPS);
    if is_shaped {
        let [breadth, team] = plan.threads.map(|count| count.ilog2() as usize);
        call.define("LOG_BREADTH", breadth).define("LOG_TEAM", team);
        call.define("MOST_TURNS", plan.turns.next_power_of_two()).define("WHOLE", plan.groups[1] == 1);
    }
    call.define("SHAPED", is_shaped).define("IN_LAPS", laps.is_some());
    let Some(laps) = laps else { return call.program(&evaluator).launch(boxes) };
    let (lap_length, laps_each) = (boxes.div_ceil(laps), (boxes / (4 * ENOUGH_GROUPS)).clamp(1, MAX_LAPS_EACH));
    let sharers = laps.div_ceil(laps_each);
    call.arg(laps as u32).arg(lap_length as u32).arg(laps_each as u32).arg(Divisor::new(sharers));
    call.program(&evaluator).launch(lap_length * sharers)
}
