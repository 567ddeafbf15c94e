//! Long runs, a digit at a time: from the lowest for a sort, and from the highest for a selection.
//!
//! A pass counts digits, sums the counts, and then moves the keys or chooses a digit. No group waits for another.

use std::ops::Range;

use ferrofire_core::device::{Memory, Packed};
use ferrofire_core::{Buffer, DType, Result, ensure};

use super::Job;
use crate::kernel::{Call, Source};

static COUNT: Source = source!("count");
static ACCUMULATE: Source = Source { name: "accumulate", text: include_str!("accumulate.cl") };
static DISTRIBUTE: Source = source!("distribute");
static CHOOSE: Source = source!("choose");

/// Enough strips for each multiprocessor to keep it busy to the end.
const STRIPS_PER_MULTIPROCESSOR: usize = 16;
/// The most threads that share the summing of one digit's counts, and the strips that make another worthwhile.
const MAX_SLICES: usize = 32;
const SLICE: usize = 16;

pub struct Radix<'a> {
    job: Job<'a>,
    /// There is one for each thread of a group.
    digits: usize,
    /// The keys of a tile that one thread takes.
    items: usize,
    /// The shared memory in which a tile is ordered.
    stage_bytes: usize,
    /// The tiles and strips of a run, and the tiles of a strip.
    tiles: usize,
    strips: usize,
    strip_tiles: usize,
    position: DType,
}

impl<'a> Radix<'a> {
    pub fn new(job: Job<'a>) -> Result<Self> {
        let (gpu, runs, digits) = (job.gpu, job.runs, job.gpu.group_size());
        ensure!(digits > 1, NotSupported, "{} has no groups of threads, which sorting needs", gpu.info().name);
        let tally_bytes = digits.div_ceil(32) * digits * size_of::<u32>();
        // Before the tile, the stage serves the ranking and a scan.
        let least = tally_bytes.max(digits * size_of::<u64>());
        let stage_bytes = |items: usize| least.max(items * digits * job.key_size().max(job.value_size()));
        let room = gpu.capabilities.shared_memory.saturating_sub(tally_bytes + digits * size_of::<u64>());
        // As many keys for each thread as its registers hold.
        let most = match job.key_size() + job.value_size() {
            ..=4 if job.value_size() == 0 => 24,
            ..=8 => 16,
            _ => 12,
        };
        let items = (1..=most).rfind(|&items| stage_bytes(items) <= room).unwrap_or(1);
        let tiles = runs.len.div_ceil(items * digits);
        let wanted = STRIPS_PER_MULTIPROCESSOR * gpu.capabilities.multiprocessors;
        let strip_tiles = (tiles * runs.count).div_ceil(wanted).min(tiles);
        let (strips, stage_bytes) = (tiles.div_ceil(strip_tiles), stage_bytes(items));
        let position = if runs.len > u32::MAX as usize { DType::U64 } else { DType::U32 };
        Ok(Self { job, digits, items, stage_bytes, tiles, strips, strip_tiles, position })
    }

    pub fn sort(&self, output: &Buffer) -> Result<()> {
        let Self { job, tiles, .. } = *self;
        let (runs, passes) = (job.runs, self.shifts().len());
        let strip_counts = self.strip_counts(runs.count)?;
        let tile_counts = Buffer::scratch(job.gpu, runs.count * tiles * self.digits * size_of::<u32>())?;
        let keys = Route::new(job, runs.keys, output, passes)?;
        let values = job.values().map(|(values, output)| Route::new(job, values, output, passes)).transpose()?;
        let values = values.as_ref().unwrap_or(&keys);
        for (pass, shift) in self.shifts().enumerate() {
            self.count(&strip_counts, keys.source(pass), pass > 0, shift)
                .define("SELECTS", false)
                .arg(&tile_counts)
                .launch(runs.count * self.strips)?;
            self.accumulate(&strip_counts, runs.count)?;
            job.moving_kernel(&DISTRIBUTE)
                .define("Position", self.position)
                .define("ITEMS", self.items)
                .define("STAGE_BYTES", self.stage_bytes)
                .arg(keys.target(pass))
                .arg(keys.source(pass))
                .arg(values.target(pass))
                .arg(values.source(pass))
                .arg(&strip_counts)
                .arg(&tile_counts)
                .arg(runs.coding())
                .arg(u32::from(pass == 0))
                .arg(u32::from(pass == passes - 1))
                .arg(shift)
                .arg(runs.len as u64)
                .arg(tiles as u32)
                .arg(self.strips as u32)
                .arg(self.strip_tiles as u32)
                .launch(runs.count * tiles)?;
        }
        Ok(())
    }

    /// Each rank of each run is a search of its own.
    pub fn select(&self, ranks: Range<usize>, output: &Buffer) -> Result<()> {
        let (job, runs) = (self.job, self.job.runs);
        let searches = runs.count * ranks.len();
        let strip_counts = self.strip_counts(searches)?;
        let progress = Buffer::scratch(job.gpu, searches * size_of::<[u64; 2]>())?;
        let mut known = 0;
        for shift in self.shifts().rev() {
            self.count(&strip_counts, runs.keys, false, shift)
                .define("SELECTS", true)
                .arg(&progress)
                .arg(ranks.len() as u32)
                .arg(known)
                .launch(searches * self.strips)?;
            self.accumulate(&strip_counts, searches)?;
            job.kernel(&CHOOSE)
                .define("Position", self.position)
                .arg(output)
                .arg(&progress)
                .arg(&strip_counts)
                .arg(runs.coding())
                .arg(shift)
                .arg(self.strips as u32)
                .arg(ranks.len() as u32)
                .arg(known)
                .arg(ranks.start as u64)
                .launch(searches)?;
            known = u64::MAX << shift;
        }
        Ok(())
    }

    /// Where each digit starts, from the lowest.
    fn shifts(&self) -> impl DoubleEndedIterator<Item = u32> + ExactSizeIterator {
        (0..self.job.runs.bits as u32).step_by(self.digits.ilog2() as usize)
    }

    fn strip_counts(&self, tables: usize) -> Result<Buffer> {
        Buffer::scratch(self.job.gpu, tables * (self.strips + 1) * self.digits * self.position.size())
    }

    /// A count with the arguments that sorts and selections share.
    fn count(&self, strip_counts: &Buffer, keys: Packed, are_codes: bool, shift: u32) -> Call<'a> {
        let mut call = self.job.kernel(&COUNT);
        call.define("Position", self.position)
            .define("ITEMS", self.items)
            .arg(strip_counts)
            .arg(keys)
            .arg(self.job.runs.coding())
            .arg(u32::from(are_codes))
            .arg(shift)
            .arg(self.job.runs.len as u64)
            .arg(self.tiles as u32)
            .arg(self.strips as u32)
            .arg(self.strip_tiles as u32);
        call
    }

    fn accumulate(&self, strip_counts: &Buffer, tables: usize) -> Result<()> {
        let slices = self.strips.div_ceil(SLICE).next_power_of_two().min(MAX_SLICES).min(self.digits);
        (self.job.gpu.kernel(&ACCUMULATE).define("Position", self.position))
            .arg(strip_counts)
            .arg(self.strips as u32)
            .arg(slices as u32)
            .launch(tables * slices)
    }
}

/// The way of keys or values, to and fro between the output and a spare buffer, so as to end in the output.
struct Route<'a> {
    input: Packed<'a>,
    output: &'a Buffer,
    spare: Option<Buffer>,
    passes: usize,
}

impl<'a> Route<'a> {
    fn new(job: Job, input: Packed<'a>, output: &'a Buffer, passes: usize) -> Result<Self> {
        let bytes = job.runs.len * job.runs.count * input.dtype.size();
        let spare = (passes > 1 || input.is_in(output)).then(|| Buffer::scratch(job.gpu, bytes)).transpose()?;
        let route = Self { input, output, spare, passes };
        if route.starts_in_spare() {
            job.gpu.copy(route.source(0).buffer, 0, output, 0, bytes)?;
        }
        Ok(route)
    }

    /// The first pass cannot write the buffer that it reads.
    fn starts_in_spare(&self) -> bool {
        self.input.is_in(self.target(0))
    }

    fn source(&self, pass: usize) -> Packed<'_> {
        if pass == 0 && !self.starts_in_spare() {
            return self.input;
        }
        Packed { buffer: self.target(pass + 1), offset: 0, ..self.input }
    }

    fn target(&self, pass: usize) -> &Buffer {
        self.spare.as_ref().filter(|_| pass % 2 == self.passes % 2).unwrap_or(self.output)
    }
}
