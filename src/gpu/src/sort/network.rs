//! Short runs, any number of them, in one launch.

use std::ops::Range;

use ferrofire_core::{Buffer, Result};

use super::{Job, unsigned};
use crate::kernel::Source;

static NETWORK: Source = source!("network");

/// A thread holds at most 2 to this power of items.
const MAX_ITEM_BITS: usize = 4;

pub struct Network<'a> {
    job: Job<'a>,
    word_size: usize,
    /// Whether positions lie apart from the codes.
    apart: bool,
    item_bits: usize,
}

impl<'a> Network<'a> {
    /// None if a run does not fit shared memory.
    pub fn new(job: Job<'a>) -> Option<Self> {
        let (gpu, has_payload) = (job.gpu, job.values().is_some());
        let word_size = (job.key_size() << usize::from(has_payload)).clamp(4, 8);
        let apart = has_payload && job.key_size() == 8;
        let bytes = |bits: usize| ((1 << bits) + 1) * gpu.group_size() * (word_size + 2 * usize::from(apart));
        let item_bits = (1..=MAX_ITEM_BITS).rfind(|&bits| bytes(bits) <= gpu.capabilities.shared_memory)?;
        (job.runs.len <= gpu.group_size() << item_bits).then_some(Self { job, word_size, apart, item_bits })
    }

    /// Writes the `ranks` of each run: all of them, if there is a payload.
    pub fn sort(&self, ranks: Range<usize>, output: &Buffer) -> Result<()> {
        let Self { job, item_bits, .. } = *self;
        let (runs, tile) = (job.runs, job.gpu.group_size() << item_bits);
        let (values, sorted_values) = job.values().unwrap_or((runs.keys, output));
        let slots = runs.len.next_power_of_two();
        job.moving_kernel(&NETWORK)
            .define("Word", unsigned(self.word_size))
            .define("APART", self.apart)
            .define("ITEM_BITS", item_bits)
            .define("TILE_BITS", tile.ilog2() as usize)
            .arg(output)
            .arg(runs.keys)
            .arg(sorted_values)
            .arg(values)
            .arg(runs.coding())
            .arg(runs.count as u64)
            .arg(runs.len as u32)
            .arg(slots.ilog2())
            .arg(ranks.start as u32)
            .arg(ranks.len() as u32)
            .launch(runs.count.div_ceil(tile / slots))
    }
}
