//! Transposes through a tile of shared memory, so that both the reads and the writes coalesce.

use ferrofire_core::{DType, Result, Transposition, View};

use crate::Gpu;
use crate::kernel::{Divisor, Source};

static TRANSPOSE: Source = Source { name: "transpose", text: include_str!("transpose.cl") };

pub fn transpose(gpu: &'static Gpu, dtype: DType, job: &Transposition, output: &View) -> Result<()> {
    let Transposition { rows, columns, batches: [near, far], .. } = *job;
    let (mover, widest) = match dtype.size() {
        1 => ("u8", 64),
        2 => ("u16", 64),
        4 => ("u32", 64),
        8 => ("uint2", 32),
        _ => ("uint4", 32),
    };
    let side = rows.extent.min(columns.extent).next_power_of_two().clamp(16, widest).min(gpu.group_size());
    let (down, across) = (rows.extent.div_ceil(side), columns.extent.div_ceil(side));
    let mut call = gpu.kernel(&TRANSPOSE);
    call.define("T", mover).define("SIDE", side).arg(&*output.buffer).arg(job.source);
    let sizes = [output.layout.offset, job.offset, rows.extent, columns.extent].map(|size| size as isize);
    for number in sizes.into_iter().chain([rows.from, columns.to, near.from, near.to, far.from, far.to]) {
        call.arg(number as i64);
    }
    call.arg(Divisor::new(down)).arg(Divisor::new(across)).arg(Divisor::new(near.extent));
    call.launch(down * across * near.extent * far.extent)
}
