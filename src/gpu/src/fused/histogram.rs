//! Counts a program's values with atomic additions, whose order changes nothing.

use ferrofire_core::{Buffer, DType, Program, Result};

use super::map::clear;
use crate::Gpu;
use crate::evaluator::Evaluator;
use crate::kernel::{Divisor, Source};

static HISTOGRAM: Source = Source { name: "histogram", text: include_str!("histogram.cl") };

const SHARED_BINS: [usize; 2] = [1 << 10, 1 << 13];
const ENOUGH_GROUPS: usize = 4096;
/// A group counts at least this many values for each shared bin, to pay for adding its counts.
const VALUES_PER_BIN: usize = 16;
/// Indices may overshoot by a group's share, which must leave them room.
const MAX_TURNS: usize = 1 << 12;

pub fn histogram(gpu: &'static Gpu, program: &Program, rank: usize, bins: usize, output: &Buffer) -> Result<()> {
    let [_, len, slices] = program.shape.split(0..rank);
    let shared_bins = SHARED_BINS.into_iter().find(|&most| bins <= most && 4 * most <= gpu.capabilities.shared_memory);
    let evaluator = Evaluator::new(gpu, program, 0..rank, 4, &[]);
    let (step, unrolling) = (gpu.group_size() * evaluator.width(), evaluator.unrolling(4, evaluator.width()));
    let share = (len * slices / ENOUGH_GROUPS).max(shared_bins.map_or(1, |_| bins * VALUES_PER_BIN)).min(len);
    let turns = share.div_ceil(step).min(MAX_TURNS).next_multiple_of(unrolling);
    let parts = len.div_ceil(turns * step);
    clear(gpu, output, DType::U32, bins * slices)?;
    let mut call = gpu.kernel(&HISTOGRAM);
    call.define("SHARED_BINS", shared_bins.unwrap_or(0)).define("UNROLLING", unrolling);
    call.arg(output).arg(bins as u32).arg(Divisor::new(parts)).arg(turns as i32);
    call.program(&evaluator).launch(parts * slices)
}
