//! Random numbers.

use ferrofire_core::device::{Distribution, Draw, Generator, Outlet, Random};
use ferrofire_core::{DType, Result};

use crate::Gpu;
use crate::kernel::Source;

static DRAW: Source =
    Source { name: "draw", text: concat!(include_str!("evaluator/outlet.h"), include_str!("random.cl")) };

/// The tiles that a group makes from counters.
const TILES: usize = 2;

impl Random for Gpu {
    fn random(&'static self, draw: Draw, outlet: Outlet) -> Result<()> {
        self.groups.fit(|| {
            let uniform = match draw.dtype {
                DType::B8 => "(item) & 1",
                float if float.is_float() => "NARROW(1 - FRACTION(item))",
                _ => "item",
            };
            let tiles = if draw.generator == Generator::Mersenne { Draw::STRAND } else { TILES };
            let mut call = self.kernel(&DRAW);
            match draw.generator {
                Generator::Philox => call.define("BLOCK(seed, counter)", "philox(seed, counter, 0, 0)"),
                Generator::Threefry => call.define("BLOCK", "threefry"),
                Generator::Mersenne => &mut call,
            }
            .define("T", draw.dtype)
            .define("ITEM_SIZE", draw.item_size())
            .define("BLOCKS", Draw::BLOCKS)
            .define("TILES", tiles)
            .define("NORMAL", draw.distribution == Distribution::Normal)
            .define("UNIFORM(item)", uniform)
            .define("NARROW", if draw.dtype == DType::F16 { "narrow_f16" } else { "" })
            .arg(draw.len as u64)
            .arg(draw.seed)
            .arg(draw.counter);
            call.launch_to(outlet, draw.len.div_ceil(tiles * draw.tile_len()))
        })
    }
}
