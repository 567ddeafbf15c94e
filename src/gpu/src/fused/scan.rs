//! Running totals. Long scans are cut into parts, each of which is given the total of those before it.

use ferrofire_core::device::Scan;
use ferrofire_core::{Buffer, DType, MAX_RANK, Program, Result, Shape};

use super::map::zeroed;
use crate::Gpu;
use crate::evaluator::{Evaluator, VECTOR_BYTES, monoid};
use crate::kernel::{Call, Source};

macro_rules! scan_source {
    ($name:literal) => {{
        let text = concat!(include_str!("fold.h"), include_str!("segment.h"), include_str!(concat!($name, ".cl")));
        Source { name: $name, text }
    }};
}
static ALONG: Source = scan_source!("scan_along");
static ACROSS: Source = scan_source!("scan_across");

/// So many threads, each with a few loads in flight, use the memory's bandwidth.
const ENOUGH_THREADS: usize = 1 << 17;
/// The steps that a thread walks: enough to pay for a second launch, and too few for rounding errors to grow.
const SPANS: [usize; 2] = [32, 1 << 12];

pub fn scan(gpu: &'static Gpu, program: &Program, scan: Scan, output: &Buffer) -> Result<()> {
    match program.shape.split(scan.dim..scan.dim + 1) {
        [1, ..] => along(gpu, program, scan, output),
        lengths => across(gpu, program, scan, lengths, output),
    }
}

fn along(gpu: &'static Gpu, program: &Program, scan: Scan, output: &Buffer) -> Result<()> {
    let size = program.result_dtype().size();
    let items = if gpu.capabilities.shared_memory >= 48 << 10 && size < 16 { 128 } else { 64 } / size;
    let tiles = program.shape.len().div_ceil(items * gpu.group_size());
    let evaluator = Evaluator::new(gpu, program, 0..MAX_RANK, VECTOR_BYTES / size, &[]);
    let unrolling = evaluator.unrolling((items / evaluator.width()).min(8), evaluator.width());
    let looks_back = tiles > 1 && gpu.capabilities.forward_progress;
    let launch = |totals: bool, output: &Buffer, others: &Buffer| {
        let mut call = call(gpu, &ALONG, program, scan, totals);
        call.define("ITEMS", items).define("UNROLLING", unrolling).define("LOOK_BACK", looks_back);
        call.arg(output).arg(others).program(&evaluator).launch(tiles)
    };
    if looks_back {
        return launch(false, output, &zeroed(gpu, DType::U64, 1 + tiles * size / 4)?);
    }
    by_parts(gpu, program, scan, Shape::new(&[1, tiles])?, output, launch)
}

fn across(gpu: &'static Gpu, program: &Program, scan: Scan, lengths: [usize; 3], output: &Buffer) -> Result<()> {
    let [before, within, after] = lengths;
    let span = within.div_ceil(ENOUGH_THREADS.div_ceil(before * after)).clamp(SPANS[0], SPANS[1]);
    let parts = Shape::new(&[before, within.div_ceil(span), after])?;
    let evaluator = Evaluator::new(gpu, program, scan.dim..scan.dim + 1, 1, &[]);
    by_parts(gpu, program, scan, parts, output, |totals, output, others| {
        let mut call = call(gpu, &ACROSS, program, scan, totals);
        call.define("UNROLLING", evaluator.unrolling(8, 1))
            .arg(output)
            .arg(others)
            .arg(span as i32)
            .arg(parts[1] as i64);
        call.program(&evaluator).launch(parts.len().div_ceil(gpu.group_size()))
    })
}

/// `launch` takes the kernel's `TOTALS` and its two buffers. One that the kernel does not use is the output again.
fn by_parts(
    gpu: &'static Gpu,
    program: &Program,
    Scan { op, .. }: Scan,
    parts: Shape,
    output: &Buffer,
    launch: impl Fn(bool, &Buffer, &Buffer) -> Result<()>,
) -> Result<()> {
    if parts[1] == 1 {
        return launch(false, output, output);
    }
    let totals = Program::loading_scratch(gpu, parts, program)?;
    launch(true, &totals.buffers[0], totals.buffers.get(1).map_or(output, |heads| heads))?;
    let carries = Buffer::scratch(gpu, parts.len() * program.result_dtype().size())?;
    scan(gpu, &totals, Scan { op, dim: 1, inclusive: true }, &carries)?;
    launch(false, output, &carries)
}

fn call<'a>(gpu: &'static Gpu, source: &'static Source, program: &Program, scan: Scan, totals: bool) -> Call<'a> {
    let mut call = gpu.kernel(source);
    call.define("FOLD", monoid(scan.op)).define("SEGMENTED", program.results.len() > 1).define("TOTALS", totals);
    call.define("INCLUSIVE", scan.inclusive || totals);
    call
}
