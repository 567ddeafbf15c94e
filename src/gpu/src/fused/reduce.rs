//! Folds a program along some dimensions. Long folds leave partial results, which another pass folds.

use std::ops::Range;
use std::sync::Arc;

use ferrofire_core::device::ReduceOp;
use ferrofire_core::{Buffer, DType, Program, Result, Shape};

use crate::Gpu;
use crate::evaluator::{Evaluator, VECTOR_BYTES};
use crate::kernel::{Call, Divisor, Source};

static REDUCE: Source = Source { name: "reduce", text: concat!(include_str!("fold.h"), include_str!("reduce.cl")) };

const MAX_RUN: usize = 4;
/// A thread takes this many runs where there are enough, so that its loads overlap.
const MIN_TURNS: usize = 4;
/// Rounding errors grow with the values that one thread adds in a row.
const MAX_TURNS: usize = 32;
/// Enough groups to fill a large device. It is not asked, so that all devices add in the same order.
const ENOUGH_GROUPS: usize = 1024;
/// Threads side by side that read whole cache lines between them.
const COALESCED_THREADS: usize = 32;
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
        let narrowest = columns.next_power_of_two().min(COALESCED_THREADS).min(group_size);
        let fewest = if along { rows.min(MIN_TEAM_ALONG) } else { 1 };
        let team = rows.div_ceil(MIN_TURNS).max(fewest).next_power_of_two().min(group_size / narrowest);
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

pub fn reduce(
    gpu: &'static Gpu,
    program: &Program,
    op: ReduceOp,
    dims: Range<usize>,
    outputs: &[&Buffer],
) -> Result<()> {
    let lengths = program.shape.split(dims.clone());
    let plan = Plan::new(lengths, program.result_dtype().size(), gpu.group_size());
    let parts = plan.groups[1];
    if parts == 1 {
        return launch(gpu, program, op, dims, &plan, outputs);
    }
    let partials = Program::loading_scratch(gpu, Shape::new(&[lengths[0], parts, lengths[2]])?, program)?;
    launch(gpu, program, op, dims, &plan, &partials.buffers.iter().map(Arc::as_ref).collect::<Vec<_>>())?;
    reduce(gpu, &partials, op, 1..2, outputs)
}

/// A call of a kernel that begins with `fold.h`.
pub fn folding<'a>(gpu: &'static Gpu, source: &'static Source, op: ReduceOp, dtype: DType) -> Call<'a> {
    let fold = match op {
        ReduceOp::Sum => "SUM",
        ReduceOp::Product => "PRODUCT",
        ReduceOp::Min => "MINIMUM",
        ReduceOp::Max => "MAXIMUM",
        ReduceOp::Least => "LEAST",
        ReduceOp::Moments => "MOMENTS",
    };
    let mut call = gpu.kernel(source);
    call.define("FOLD", fold).define("REAL", dtype.real()).define("COMPLEX", dtype.is_complex());
    call.define("FLOATING", dtype.is_float());
    call
}

fn launch(
    gpu: &'static Gpu,
    program: &Program,
    op: ReduceOp,
    dims: Range<usize>,
    plan: &Plan,
    outputs: &[&Buffer],
) -> Result<()> {
    let evaluator = Evaluator::new(gpu, program, dims, plan.run, &[]);
    let mut call = folding(gpu, &REDUCE, op, program.result_dtype());
    outputs
        .iter()
        .fold(&mut call, |call, &output| call.arg(output))
        .define("ALONG", plan.along)
        .define("RUN", plan.run)
        .define("RAGGED", plan.ragged)
        .define("UNROLLING", evaluator.unrolling(MIN_TURNS, plan.run))
        .arg(plan.threads[0].ilog2())
        .arg(plan.threads[1].ilog2())
        .arg(Divisor::new(plan.groups[0]))
        .arg(Divisor::new(plan.groups[1]))
        .arg(plan.turns as i32);
    let boxes: usize = plan.groups.iter().product();
    let laps = Some(evaluator.laps()).filter(|&laps| laps > 1 && laps <= plan.groups[2] && boxes < 1 << 30);
    let Some(laps) = laps else { return call.define("IN_LAPS", false).program(&evaluator).launch(boxes) };
    let (lap_length, laps_each) = (boxes.div_ceil(laps), (boxes / (4 * ENOUGH_GROUPS)).clamp(1, MAX_LAPS_EACH));
    let sharers = laps.div_ceil(laps_each);
    call.define("LOG_BREADTH", plan.threads[0].ilog2() as usize).define("LOG_TEAM", plan.threads[1].ilog2() as usize);
    call.define("MOST_TURNS", plan.turns.next_power_of_two()).define("WHOLE", plan.groups[1] == 1);
    call.define("IN_LAPS", true)
        .arg(laps as u32)
        .arg(lap_length as u32)
        .arg(laps_each as u32)
        .arg(Divisor::new(sharers));
    call.program(&evaluator).launch(lap_length * sharers)
}
