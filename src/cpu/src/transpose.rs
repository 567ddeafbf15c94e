//! Shares a transposition among threads, by tiles.

use ferrofire_core::{Axis, DType, Transposition, View};

use crate::parallel::{self, piece};
use ferrofire_loops::transpose::Matrices;
use ferrofire_loops::with_type;

/// A tile's side in bytes: long enough for the prefetcher to follow, and its square fits the L2 cache.
const TILE_SIDE: usize = 512;
const TASK_BYTES: usize = 256 << 10;

pub fn transpose(dtype: DType, job: &Transposition, output: &View) {
    with_type!(dtype, T in bits => by_tiles::<T>(job, output));
}

fn by_tiles<T: Copy>(job: &Transposition, output: &View) {
    let Transposition { rows, columns, batches: [near, far], .. } = *job;
    let (source, target, side) = (job.source.address().0, output.buffer.address().0, TILE_SIDE / size_of::<T>());
    let (down, across) = (rows.extent.div_ceil(side), columns.extent.div_ceil(side));
    let tiles = down * across * near.extent * far.extent;
    let per_task = TASK_BYTES.div_ceil(rows.extent.min(side) * columns.extent.min(side) * size_of::<T>());
    parallel::for_each(tiles.div_ceil(per_task), |task| {
        for tile in piece(task, per_task, tiles) {
            let (is, js) = (piece(tile % down, side, rows.extent), piece(tile / down % across, side, columns.extent));
            let batch = tile / down / across;
            let corner =
                [(rows, is.start), (columns, js.start), (near, batch % near.extent), (far, batch / near.extent)];
            let reach = |stride: fn(&Axis) -> isize| corner.iter().map(|(axis, n)| stride(axis) * *n as isize).sum();
            let from = (source as *const T).wrapping_add(job.offset).wrapping_offset(reach(|axis| axis.from));
            let to = (target as *mut T).wrapping_add(output.layout.offset).wrapping_offset(reach(|axis| axis.to));
            // SAFETY: both layouts fit their buffers, which do not overlap, and each tile belongs to one task.
            unsafe { Matrices { from, from_stride: rows.from, to, to_stride: columns.to }.tile(is.len(), js.len()) };
        }
    });
}
