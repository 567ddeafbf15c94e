//! Cuts a program into boxes that stay in the cache while several loops go over each.

use std::sync::Arc;

use ferrofire_core::{Buffer, MAX_RANK, Program, Result, Shape};

use crate::parallel;

pub struct Part<'a> {
    pub program: Program,
    pub corner: [usize; MAX_RANK],
    /// The thread's own.
    pub scratch: &'a [Arc<Buffer>],
}

/// Calls `visit` with each box that has these sides, in parallel. `room` has the bytes of each scratch buffer.
pub fn for_each_part(
    program: &Program,
    sides: &Shape,
    room: &[usize],
    visit: impl Fn(Part) -> Result<()> + Sync,
) -> Result<()> {
    parallel::try_workers(program.shape.boxes(sides), &|mut tasks| {
        let scratch = room.iter().map(|&bytes| Buffer::lasting(crate::device(), bytes).map(Arc::new));
        let scratch = &scratch.collect::<Result<Vec<_>>>()?;
        tasks.try_for_each(|task| {
            let (corner, shape) = program.shape.nth_box(sides, task);
            visit(Part { program: program.part(&corner, shape), corner, scratch })
        })
    })
}
