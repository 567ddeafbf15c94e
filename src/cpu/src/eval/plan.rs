//! What every thread needs to know to run a program: its schedule, its streams, and where blocks end.

use std::ops::{Deref, Range};

use ferrofire_core::{Op, Program, Step};
use smallvec::SmallVec;

use super::compile::MOST_LANES;
use super::schedule::{Prepared, Schedule, Traits};
use super::{Evaluator, Output, Stream};
use crate::parallel;
use crate::platform::outruns_caches;

/// The bytes of the L1 cache that a block's registers may take.
const CACHE_SHARE: usize = 32 << 10;
const MIN_BLOCK: usize = 128;
/// Copying so many bytes takes as long as setting up a block does.
const BLOCK_COST: usize = 2 << 10;
/// Loops hand blocks to each other fastest at so many bytes. A program with one loop, or none, gains from longer ones.
const BLOCK_BYTES: usize = 4 << 10;
/// The work that is worth sharing, where 1 is a simple step's work on one byte.
const SHARED_COST: usize = 1 << 21;
/// Data of more bytes than this is unlikely to be in a core's own caches.
const FAR: usize = 1 << 20;

pub(super) enum Held<'a> {
    Kept(&'a Schedule),
    Own(Box<Schedule>),
}

impl Deref for Held<'_> {
    type Target = Schedule;

    #[inline]
    fn deref(&self) -> &Schedule {
        match self {
            Self::Kept(schedule) => schedule,
            Self::Own(schedule) => schedule,
        }
    }
}

/// A program, ready to run on any number of threads.
pub struct Plan<'a> {
    pub(super) program: &'a Program,
    pub(super) schedule: Held<'a>,
    pub(super) streams: SmallVec<[Stream<'a>; 4]>,
    /// The elements that a register has room for.
    pub(super) capacity: usize,
    /// The length of a full block, which holds whole short dimensions.
    block: usize,
    /// Blocks do not cross a multiple of this, so that they lie in one piece of each buffer.
    row: usize,
    /// Whether there are buffers beyond the cache.
    pub(super) prefetches: bool,
    /// Whether the outputs are written past the caches.
    pub(super) bypasses: bool,
    /// How often the program goes over a large input that it broadcasts.
    laps: usize,
}

impl<'a> Plan<'a> {
    #[inline]
    pub fn new(program: &'a Program) -> Self {
        Self::writing(program, &[])
    }

    /// A plan whose blocks also suit `outputs`.
    #[inline]
    pub fn writing(program: &'a Program, outputs: &[Output<'a>]) -> Self {
        Self::choosing(program, outputs, Prepared::of(program).is_hot(program, program.shape.len()))
    }

    /// The same, where nothing reads the outputs before the evaluators have ended.
    #[inline]
    pub fn only_writing(program: &'a Program, outputs: &[Output<'a>]) -> Self {
        let mut plan = Self::writing(program, outputs);
        let size: usize = outputs.iter().map(|output| output.stream.dtype.size()).sum();
        let is_fresh = |output: &Output| !output.is_read && output.stream.walk.seams().all(|seam| seam >= MIN_BLOCK);
        plan.bypasses = outruns_caches(size * program.shape.len()) && outputs.iter().all(is_fresh);
        plan
    }

    #[inline(always)]
    pub(super) fn choosing(program: &'a Program, outputs: &[Output<'a>], is_compiled: bool) -> Self {
        let (prepared, mut streams) = (Prepared::of(program), SmallVec::<[Stream; 4]>::new());
        let mut traits = Traits { is_compiled, ..Traits::default() };
        for &Step { dtype, op } in &program.steps {
            let (buffer, access) = match op {
                Op::Load { buffer, access } => (Some(&*program.buffers[buffer as usize]), access),
                Op::Position { access } => (None, access),
                Op::Gather { buffer, .. } => {
                    let len = program.buffers[buffer as usize].bytes() / dtype.size();
                    traits.is_compiled &= (MOST_LANES..=i32::MAX as usize).contains(&len);
                    continue;
                }
                _ => continue,
            };
            streams.push(Stream::input(&program.shape, dtype, buffer, &program.accesses[access as usize]));
        }
        // Columns shorter than this share a block, and are copied unless they lie in one piece.
        let all = streams.iter().chain(outputs.iter().map(|output| &output.stream));
        let copied = all.filter(|stream| stream.walk.seams().next().is_some()).map(|stream| stream.dtype.size()).sum();
        let long = BLOCK_COST.checked_div(copied).unwrap_or(0).max(MIN_BLOCK);
        for (n, stream) in (0..).zip(&streams) {
            if let Some((period, span)) = stream.walk.repeats().next() {
                let bit = 1u64.unbounded_shl(n);
                traits.levels |= if period == 1 && span >= long.min(program.shape.len()) { bit } else { 0 };
                traits.repeats |= if period < long && span > long { bit } else { 0 };
            }
        }
        let own = || Held::Own(Box::new(Schedule::new(program, Traits { is_compiled: false, ..traits })));
        let schedule = prepared.schedule(program, traits).map_or_else(own, Held::Kept);
        let mut plan = Self {
            program,
            schedule,
            streams,
            capacity: 0,
            block: 0,
            row: usize::MAX,
            prefetches: false,
            bypasses: false,
            laps: 1,
        };
        plan.size_blocks(outputs, long);
        plan
    }

    /// How many elements are worth a task of their own. It depends on the program, but not on the threads.
    pub fn task_len(&self) -> usize {
        let len = self.program.shape.len();
        if len.saturating_mul(self.schedule.cost) <= SHARED_COST {
            return len;
        }
        (SHARED_COST / parallel::CUTS).div_ceil(self.schedule.cost).next_multiple_of(self.block)
    }

    /// The most elements that one [`Evaluator::run`] takes. At least 128, unless the program has fewer.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// The best block with which to begin `range`.
    #[inline]
    pub fn first_block(&self, range: Range<usize>) -> Range<usize> {
        let mut len = range.len();
        if len > self.capacity {
            len = self.block;
        }
        if self.row != usize::MAX {
            len = len.min(self.row - range.start % self.row);
        }
        range.start..range.start + len
    }

    /// The best blocks that cover `range`, in order.
    #[inline]
    pub fn blocks(&self, mut range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        std::iter::from_fn(move || {
            let block = (!range.is_empty()).then(|| self.first_block(range.clone()))?;
            range.start = block.end;
            Some(block)
        })
    }

    /// Calls `task` with each number below `count`, in parallel.
    ///
    /// Tasks are taken to divide the elements evenly and in order. Those that read the same part of a broadcast input
    /// run one after another, while it is in the cache.
    pub fn for_each_task(&self, count: usize, task: impl Fn(&mut Evaluator, usize) + Sync) {
        if count == 1 {
            return Evaluator::with(self, &mut |evaluator| task(evaluator, 0));
        }
        let laps = if self.laps < count { self.laps } else { 1 };
        let lap_start = |lap: usize| (lap as u128 * count as u128 / laps as u128) as usize;
        parallel::workers(if laps == 1 { count } else { count.next_multiple_of(laps) }, &|mut turns| {
            Evaluator::with(self, &mut |evaluator| {
                for turn in turns.by_ref() {
                    let n = if laps == 1 { turn } else { lap_start(turn % laps) + turn / laps };
                    if laps == 1 || n < lap_start(turn % laps + 1) {
                        task(evaluator, n);
                    }
                }
            });
        });
    }

    /// Calls `visit` with blocks that cover the program's elements, in parallel. None has been run yet.
    pub fn for_each_block(&self, visit: impl Fn(&mut Evaluator, Range<usize>) + Sync) {
        let (len, task_len) = (self.program.shape.len(), self.task_len());
        self.for_each_task(len.div_ceil(task_len), |evaluator, task| {
            self.blocks(parallel::piece(task, task_len, len)).for_each(|block| visit(evaluator, block));
        });
    }

    fn size_blocks(&mut self, outputs: &[Output<'a>], long: usize) {
        let (&Schedule { width, widest, loops, .. }, len) = (&*self.schedule, self.program.shape.len());
        let streams = || self.streams.iter().chain(outputs.iter().map(|output| &output.stream));
        for stream in streams() {
            match stream.walk.repeats().last() {
                Some((period, _)) if period * stream.dtype.size() > FAR => self.laps = len / period,
                Some(_) => {}
                None => self.prefetches |= len * stream.dtype.size() > FAR,
            }
            for seam in stream.walk.seams() {
                if seam >= long && !stream.walk.is_broken() {
                    self.row = self.row.min(seam);
                }
            }
        }
        // In one quick loop or none, the processor follows plain streams better than bursts of requests do.
        if self.prefetches && self.schedule.effort <= 1 {
            self.prefetches = streams().any(|stream| stream.contiguous(&(0..len)).is_none());
        }
        // A multiple of 64 keeps every register aligned to a cache line.
        let bytes = match loops {
            0 => 4 * BLOCK_BYTES,
            1 => 2 * BLOCK_BYTES,
            _ => BLOCK_BYTES,
        };
        self.capacity = len.next_multiple_of(64).min(bytes >> widest.ilog2());
        if self.capacity * width > CACHE_SHARE {
            self.capacity = (CACHE_SHARE / width / MIN_BLOCK * MIN_BLOCK).max(MIN_BLOCK);
        }
        let seams = streams().flat_map(|stream| stream.walk.seams());
        let unit = seams.filter(|&seam| seam < long && seam <= self.capacity).max().unwrap_or(1);
        self.block = if unit == 1 { self.capacity } else { self.capacity - self.capacity % unit };
    }
}
