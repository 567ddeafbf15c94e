//! Random numbers.

use ferrofire_core::device::{Draw, Random};
use ferrofire_core::{Buffer, DType, Result};

use crate::Gpu;
use crate::kernel::Source;

static PHILOX: Source = Source { name: "philox", text: include_str!("random.cl") };

/// The consecutive counters whose blocks are interleaved, and the bytes of a block.
const TILE: usize = 256;
const BLOCK_BYTES: usize = 16;

impl Random for Gpu {
    fn random(&'static self, Draw { dtype, len, seed, counter }: Draw, output: &Buffer) -> Result<()> {
        let blocks = len.div_ceil(TILE * BLOCK_BYTES / dtype.size()) * TILE;
        let value = match dtype {
            DType::B8 => "(item) & 1",
            DType::F16 => "narrow_f16(UNIFORM(f32, item, 0x1p-16f))",
            DType::F32 => "UNIFORM(f32, item, 0x1p-32f)",
            DType::F64 => "UNIFORM(f64, item, 0x1p-64)",
            _ => "item",
        };
        self.kernel(&PHILOX)
            .define("T", dtype)
            .define("SIZE", dtype.size())
            .define("TILE", TILE)
            .define("VALUE(item)", value)
            .arg(output)
            .arg(len as u64)
            .arg(seed)
            .arg(counter)
            .launch(blocks.div_ceil(self.group_size()))
    }
}
