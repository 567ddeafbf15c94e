//! Numbers the elements that are set: one pass packs them into bits and counts them, and another unpacks the bits.

use std::sync::Arc;

use ferrofire_core::device::{Memory, Scan};
use ferrofire_core::{Buffer, DType, MAX_RANK, Program, ReduceOp, Result, Shape};

use super::scan::scan;
use crate::Gpu;
use crate::evaluator::Evaluator;
use crate::kernel::Source;

static MARK: Source = Source { name: "mark", text: include_str!("compact.cl") };
static NUMBER: Source = Source { name: "number", text: MARK.text };

const WORD: usize = u32::BITS as usize;

pub fn compact(gpu: &'static Gpu, program: &Program) -> Result<(Buffer, usize)> {
    let tiles = program.shape.len().div_ceil(WORD * gpu.group_size());
    let bits = Buffer::scratch(gpu, tiles * gpu.group_size() * size_of::<u32>())?;
    let counts = Arc::new(Buffer::scratch(gpu, tiles * size_of::<u64>())?);
    let evaluator = Evaluator::new(gpu, program, 0..MAX_RANK, 16, &[]);
    let unrolling = evaluator.unrolling((WORD / evaluator.width()).min(8), evaluator.width());
    let mut mark = gpu.kernel(&MARK);
    mark.define("MARKS", true)
        .define("UNROLLING", unrolling)
        .arg(&bits)
        .arg(&*counts)
        .program(&evaluator)
        .launch(tiles)?;

    let mut ends = Arc::clone(&counts);
    if tiles > 1 {
        ends = Arc::new(Buffer::scratch(gpu, tiles * size_of::<u64>())?);
        let counts = Program::loading(Shape::new(&[tiles])?, [(DType::U64, counts)]);
        scan(gpu, &counts, Scan { op: ReduceOp::Sum, dim: 0, inclusive: true }, &ends)?;
    }
    let mut count = [0; size_of::<u64>()];
    gpu.download(&mut count, &ends, (tiles - 1) * size_of::<u64>())?;
    let count = u64::from_le_bytes(count) as usize;
    let output = Buffer::for_elements(gpu, count, DType::U32)?;
    if count > 0 {
        gpu.kernel(&NUMBER).define("MARKS", false).arg(&output).arg(&bits).arg(&*ends).launch(tiles)?;
    }
    Ok((output, count))
}
