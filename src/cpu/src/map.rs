//! Stores a program's results.

use std::slice::{from_raw_parts, from_raw_parts_mut};
use std::sync::Arc;

use ferrofire_core::{Access, Code, Layout, Op, Program, Result, Shape, Step, View};
use smallvec::SmallVec;

use crate::eval::{Output, Plan, Stream};
use crate::parallel::copy;
use crate::parts::{Part, for_each_part};
use crate::transpose::transpose;

/// Where loads cross their memory, a tile is so many elements long, to give whole blocks, and so many bytes broad.
const TILE_LENGTH: usize = 2048;
const TILE_BREADTH: usize = 128;
/// Fewer elements are not worth tiles.
const MIN_TILED: usize = 4096;
/// Tiles share a side evenly, in whole vectors.
const VECTOR: usize = 16;

/// A program that is one load may be a plain copy, which needs no plan.
#[inline]
fn only_load(program: &Program) -> Option<Stream<'_>> {
    let [Step { dtype, op: Op::Load { buffer, access } }] = program.steps[..] else { return None };
    let (buffer, access) = (&program.buffers[buffer as usize], &program.accesses[access as usize]);
    Some(Stream::input(&program.shape, dtype, Some(buffer), access))
}

pub fn map(program: &Program, views: &[View]) -> Result<()> {
    let mut outputs = SmallVec::<[Output; 2]>::new();
    for (&result, view) in program.results.iter().zip(views) {
        outputs.push(Output::new(program, result, view));
    }
    let whole = 0..program.shape.len();
    if let (Some(from), [to]) = (only_load(program), &outputs[..])
        && let Some((from, to)) = from.contiguous(&whole).zip(to.stream.contiguous(&whole))
    {
        let bytes = if from == to { 0 } else { whole.end * program.result_dtype().size() };
        // SAFETY: both are whole stretches of their buffers, and unless they are the same, they do not overlap.
        unsafe { copy(from_raw_parts_mut(to, bytes), from_raw_parts(from, bytes)) };
        return Ok(());
    }
    if let [view] = views
        && let Some(transposition) = program.transposition(view)
    {
        transpose(program.result_dtype(), &transposition, view);
        return Ok(());
    }
    if whole.end >= MIN_TILED
        && let Some(dims) = program.crossing()
    {
        return map_by_tiles(program, dims, views);
    }
    Plan::only_writing(program, &outputs).for_each_block(|evaluator, block| {
        // SAFETY: the outputs are the program's, blocks are disjoint, and each reads only its own part of an output.
        unsafe { evaluator.run_into(block, &outputs) };
    });
    Ok(())
}

/// Transposes each tile of the loads that cross `dims` into the cache, where the program then reads it.
fn map_by_tiles(program: &Program, dims: [usize; 2], outputs: &[View]) -> Result<()> {
    let crosses = |step: &Step| program.crossing_of(step) == Some(dims);
    let crossers: Vec<Step> = program.steps.iter().copied().filter(crosses).collect();
    let size = crossers.iter().map(|step| step.dtype.size()).max().unwrap_or(1);
    let most = [TILE_LENGTH, TILE_BREADTH / size];
    let sides = [0, 1].map(|n| {
        let extent = program.shape[dims[n]];
        extent.div_ceil(extent.div_ceil(most[n])).next_multiple_of(VECTOR).min(extent).min(most[n])
    });
    let others = program.shape.collapsed(dims[0]..dims[0] + 1).collapsed(dims[1]..dims[1] + 1);
    let tile: Shape =
        others.leading(most[0] * most[1] / sides[0] / sides[1]).with(dims[0], sides[0])?.with(dims[1], sides[1])?;
    let (mut steps, packed) = (program.steps.clone(), program.accesses.len() as u16);
    for (buffer, step) in (program.buffers.len() as u16..).zip(steps.iter_mut().filter(|step| crosses(step))) {
        step.op = Op::Load { buffer, access: packed };
    }
    let code = Code::new(steps, program.results.clone());
    let room: Vec<_> = crossers.iter().map(|step| tile.len() * step.dtype.size()).collect();
    for_each_part(program, &tile, &room, |Part { mut program, corner, scratch }| {
        let shape = program.shape;
        for (&Step { dtype, op }, scratch) in crossers.iter().zip(scratch) {
            let Op::Load { buffer, access } = op else { continue };
            let (buffer, Access { offset, strides, .. }) =
                (&program.buffers[buffer as usize], &program.accesses[access as usize]);
            let source =
                View { buffer: Arc::clone(buffer), layout: Layout { shape, strides: *strides, offset: *offset } };
            map(
                &Program::reading(shape, dtype, source),
                &[View { buffer: Arc::clone(scratch), layout: Layout::packed(shape) }],
            )?;
        }
        program.buffers.extend(scratch.iter().cloned());
        program.accesses.push(Access::packed(shape));
        program.code = code.clone();
        map(&program, &outputs.iter().map(|output| output.part(&corner, shape)).collect::<SmallVec<[View; 2]>>())
    })
}
