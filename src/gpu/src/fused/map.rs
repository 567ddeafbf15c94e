//! Computes each element of a program once, and writes it.

use std::sync::Arc;

use ferrofire_core::{Buffer, DType, Layout, MAX_RANK, Program, Result, Scalar, Shape, View};

use crate::Gpu;
use crate::evaluator::{Evaluator, VECTOR_BYTES};
use crate::kernel::{Call, Divisor, Source};

static MAP: Source = Source { name: "map", text: include_str!("map.cl") };
static TILES: Source = Source { name: "tiles", text: include_str!("tiles.cl") };

/// Up to here a thread for each element does not fill a device, and the plainest kernel compiles soonest.
const FEW_ELEMENTS: usize = 1 << 14;
/// One vector for each thread uses the memory's bandwidth. Single elements need this many in flight.
const NARROW_TURNS: usize = 8;
/// A band is at least so many groups long, so that few threads are idle at its end.
const MIN_BAND: usize = 4;
/// The last band reaches past the end, but must not overflow an index.
const MAX_PITCH: usize = 1 << 20;
const PITCH_STEP: usize = 8;
/// The elements of a tile along the lines that its loads cross.
const TILE_BREADTH: usize = 32;

pub fn map(gpu: &'static Gpu, program: &Program, outputs: &[View]) -> Result<()> {
    if program.shape.len() > FEW_ELEMENTS
        && let Some([down, across]) = program.crossing()
        && program.shape[down].min(2 * program.shape[across]) >= TILE_BREADTH
    {
        return map_by_tiles(gpu, program, across, outputs);
    }
    let evaluator = evaluator(gpu, program, outputs);
    launch(gpu, program, &evaluator, gpu.kernel(&MAP).define("SCATTER", false))
}

fn map_by_tiles(gpu: &'static Gpu, program: &Program, dim: usize, outputs: &[View]) -> Result<()> {
    let ([before, within, after], evaluator) =
        (program.shape.split(dim..dim + 1), Evaluator::new(gpu, program, dim..dim + 1, 1, outputs));
    let depth = (gpu.group_size() / 8).clamp(1, 4);
    let (down, across) = (before.div_ceil(gpu.group_size() / depth), within.div_ceil(TILE_BREADTH));
    let mut call = gpu.kernel(&TILES);
    call.define("DEPTH", depth).define("BREADTH", TILE_BREADTH).define("TURNS", evaluator.unrolling(NARROW_TURNS, 1));
    call.arg(Divisor::new(down)).arg(Divisor::new(across)).program(&evaluator).launch(down * across * after)
}

pub fn scatter(gpu: &'static Gpu, program: &Program, output: &Buffer) -> Result<()> {
    let evaluator = evaluator(gpu, program, &[]);
    let len = output.bytes() / program.result_dtype().size();
    launch(gpu, program, &evaluator, gpu.kernel(&MAP).define("SCATTER", true).arg(output).arg(len as u64))
}

fn evaluator<'a>(gpu: &Gpu, program: &'a Program, outputs: &'a [View]) -> Evaluator<'a> {
    let max_width = if program.shape.len() <= FEW_ELEMENTS { 1 } else { VECTOR_BYTES / program.result_dtype().size() };
    Evaluator::new(gpu, program, 0..MAX_RANK, max_width, outputs)
}

fn launch<'a>(gpu: &Gpu, program: &Program, evaluator: &'a Evaluator<'a>, call: &mut Call<'a>) -> Result<()> {
    let (len, width) = (program.shape.len(), evaluator.width());
    let turns = if width == 1 && len > FEW_ELEMENTS { evaluator.unrolling(NARROW_TURNS, width) } else { 1 };
    let stride = gpu.group_size() * width;
    // A stencil's turns go from column to column, so that the group's cache serves the neighbours. Stores stay aligned.
    let is_banded = |&pitch: &usize| turns > 1 && pitch >= MIN_BAND * stride && pitch <= (len / turns).min(MAX_PITCH);
    let pitch = evaluator.stencil_pitch().filter(is_banded).map(|pitch| pitch - pitch % PITCH_STEP);
    call.define("TURNS", turns).define("BANDED", pitch.is_some());
    if let Some(pitch) = pitch {
        call.arg(pitch as i32).arg(Divisor::new(pitch.div_ceil(stride)));
    }
    let pitch = pitch.unwrap_or(stride);
    call.program(evaluator).launch(len.div_ceil(pitch * turns) * pitch.div_ceil(stride))
}

/// Zeroes the first `len` elements.
pub fn clear(gpu: &'static Gpu, buffer: &Buffer, dtype: DType, len: usize) -> Result<()> {
    let shape = Shape::new(&[len])?;
    let buffer = Arc::new(Buffer::borrowed(gpu, buffer.address(), buffer.bytes()));
    map(
        gpu,
        &Program::filling(shape, Scalar::from_integer(dtype, 0)),
        &[View { buffer, layout: Layout::packed(shape) }],
    )
}

/// Scratch memory that holds `len` zeros.
pub fn zeroed(gpu: &'static Gpu, dtype: DType, len: usize) -> Result<Buffer> {
    let buffer = Buffer::scratch(gpu, len * dtype.size())?;
    clear(gpu, &buffer, dtype, len).map(|()| buffer)
}
