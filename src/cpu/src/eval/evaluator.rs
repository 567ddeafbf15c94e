//! One thread's registers, and the loop over a program's steps.

use std::mem::MaybeUninit;
use std::ops::Range;

use bytemuck::Pod;
use ferrofire_core::{Op, Value};
use ferrofire_loops::bypass::Bypass;
use ferrofire_loops::kernel::Kernel;
use smallvec::SmallVec;

use super::prefetch::Prefetcher;
use super::schedule::{Action, Instruction, Loading, SLOW, Schedule};
use super::{Output, Plan, Stream, moves};

#[repr(align(64))]
struct CacheLine(#[expect(dead_code, reason = "it is only room")] [u8; 64]);

/// Registers that fit this many lines live on the stack, as all do but those of the very longest programs.
const STACK_LINES: usize = 576;

/// A slow step pauses to prefetch after this many elements.
const PIECE: usize = 256;

/// Compiled code reads it too.
pub struct Slot {
    /// Where the step's values for the current block are.
    pub values: *const u8,
    /// Where the step writes them: its register, or an output.
    pub target: *mut u8,
    /// For a gather: its buffer, and the number of the last element there.
    pub table: usize,
    pub last: usize,
    /// For a load that repeats: the block that its register holds, and up to where later blocks have the same values.
    kept: Range<usize>,
    until: usize,
}

/// Computes a plan's results for one block at a time.
pub struct Evaluator<'a, 'program> {
    plan: &'a Plan<'program>,
    schedule: &'a Schedule,
    slots: &'a mut [Slot],
    registers: *mut u8,
    frame: *mut u8,
    prefetcher: Prefetcher,
    bypass: Option<Bypass>,
    /// The elements of the program, and of the last block.
    total: usize,
    len: usize,
}

impl Evaluator<'_, '_> {
    /// Lends `body` an evaluator on the calling thread.
    pub fn with(plan: &Plan, body: &mut dyn FnMut(&mut Evaluator)) {
        let (program, schedule) = (plan.program, &*plan.schedule);
        let lines = schedule.width * plan.capacity / size_of::<CacheLine>() + schedule.frame_lines;
        let mut stack = MaybeUninit::<[CacheLine; STACK_LINES]>::uninit();
        let mut heap = Vec::<CacheLine>::with_capacity(if lines > STACK_LINES { lines } else { 0 });
        let registers: *mut u8 = if lines > STACK_LINES { heap.as_mut_ptr().cast() } else { stack.as_mut_ptr().cast() };
        let mut slots = SmallVec::<[Slot; 32]>::new();
        for (home, step) in schedule.homes.iter().zip(&program.steps) {
            let target = registers.wrapping_add(home.register * plan.capacity);
            let mut slot = Slot { values: target, target, table: 0, last: 0, kept: 0..0, until: 0 };
            match step.op {
                Op::Scalar(n) if home.is_single => slot.values = program.scalars[n as usize].bytes().as_ptr(),
                // SAFETY: a scalar that fills has a register of its own.
                Op::Scalar(n) => unsafe {
                    moves::fill(step.dtype, target, program.scalars[n as usize].bytes().as_ptr(), plan.capacity);
                },
                Op::Gather { buffer, .. } => {
                    let buffer = &program.buffers[buffer as usize];
                    (slot.table, slot.last) = (buffer.address().0, buffer.bytes() / step.dtype.size() - 1);
                }
                _ => {}
            }
            slots.push(slot);
        }
        let (total, prefetcher) = (program.shape.len(), Prefetcher::default());
        let frame = registers.wrapping_add(schedule.width * plan.capacity);
        let bypass = plan.bypasses.then(Bypass::default);
        body(&mut Evaluator { plan, schedule, slots: &mut slots, registers, frame, prefetcher, bypass, total, len: 0 });
    }

    /// Calls `visit` with the first result's values over `range`, in order, and the position of each block's first.
    #[inline]
    pub fn blocks<T: Pod>(&mut self, range: Range<usize>, mut visit: impl FnMut(usize, &[T])) {
        for block in self.plan.blocks(range) {
            visit(block.start, self.run(block).result(0));
        }
    }

    /// Computes every result for one of the plan's blocks, or for a part of one.
    pub fn run(&mut self, block: Range<usize>) -> &Self {
        let (plan, schedule, slots, len) = (self.plan, self.schedule, &mut *self.slots, block.len());
        assert!(len <= plan.capacity && block.end <= self.total, "a block outside the plan");
        self.len = len;
        // The elements to prefetch for each unit of effort.
        let pace = if plan.prefetches { len.div_ceil(schedule.effort.max(1)) } else { 0 };
        for &Instruction { step, ref action, effort } in &schedule.instructions {
            let (n, target) = (step as usize, slots[step as usize].target);
            match *action {
                Action::Compute { kernel, operands } if !plan.prefetches || effort < SLOW => {
                    let values = |n: usize| slots[operands[n] as usize].values;
                    // SAFETY: the schedule chose the kernel for these types, and a target that no operand shares.
                    unsafe { kernel(target, values(0), values(1), values(2), len) };
                    self.prefetcher.advance(pace * effort);
                }
                // SAFETY: as above.
                Action::Compute { kernel, operands: [a, b, _] } => unsafe {
                    compute_slowly(plan, slots, &mut self.prefetcher, kernel, [step, a, b], effort, len);
                },
                Action::Run { ref code, ref outputs, .. } => {
                    // SAFETY: as above. A block that is shorter than a vector lies in registers, which are longer.
                    unsafe { code.call(slots.as_ptr(), len, self.frame) };
                    outputs.iter().for_each(|&n| slots[n as usize].values = slots[n as usize].target);
                    self.prefetcher.advance(pace * effort);
                    continue;
                }
                Action::Gather { index } => {
                    let (dtypes, indices) =
                        ([step, index].map(|n| plan.program.dtype(n)), slots[index as usize].values);
                    // SAFETY: an earlier step computed the indices, and a program gathers from no empty buffer.
                    unsafe { moves::gather(dtypes, target, slots[n].table, slots[n].last, indices, len) };
                    self.prefetcher.advance(pace * effort);
                }
                Action::Load { stream: number, loading } => {
                    let stream = &plan.streams[number];
                    if loading == Loading::Kept && slots[n].already_holds(stream, &block) {
                        continue;
                    }
                    if let Some(value) = (loading == Loading::Single).then(|| stream.element(block.start)).flatten() {
                        slots[n].values = value;
                        continue;
                    }
                    let is_direct = loading == Loading::Whole && len >= schedule.least_len;
                    if let Some(values) = is_direct.then(|| stream.contiguous(&block)).flatten() {
                        slots[n].values = values;
                        if plan.prefetches && !schedule.homes[n].is_prefetched {
                            self.prefetcher.follow(number, behind(values, len * stream.dtype.size()), len);
                        }
                        continue;
                    }
                    if plan.prefetches && loading == Loading::Whole && block.end < self.total {
                        self.prefetcher.follow(number, stream.span(block.end, len), len);
                    }
                    let end = if loading == Loading::Single { block.start + 1 } else { block.end };
                    // SAFETY: the block was checked above.
                    unsafe { stream.load(&(block.start..end), target) };
                }
            }
            slots[n].values = target;
        }
        self.prefetcher.advance(len);
        self
    }

    /// Result number `n` for the block that was last run, as its own type or as smaller pieces, such as bytes.
    #[inline]
    pub fn result<T: Pod>(&self, n: usize) -> &[T] {
        self.values(self.plan.program.results[n])
    }

    /// The same of a result's step, or of a step that a result folds.
    #[inline]
    pub fn values<T: Pod>(&self, value: Value) -> &[T] {
        let (values, size) = (self.slots[value as usize].values, self.plan.program.dtype(value).size());
        // SAFETY: such a step keeps its register until the next run.
        bytemuck::cast_slice(unsafe { std::slice::from_raw_parts(values, self.len * size) })
    }

    /// [`Self::run`], which also writes some results, with no copy where their output is contiguous.
    ///
    /// # Safety
    /// The outputs have the program's shape and its results' types, and nothing else uses the block's part of them.
    pub unsafe fn run_into(&mut self, block: Range<usize>, outputs: &[Output]) -> &Self {
        let plan = self.plan;
        let mut places = SmallVec::<[_; 4]>::new();
        for &Output { value, ref stream, is_read } in outputs {
            let (place, home) = (stream.contiguous(&block), self.schedule.homes[value as usize]);
            let direct = place.filter(|_| !plan.bypasses);
            if let Some(place) = direct.filter(|_| plan.prefetches && !is_read && !home.is_prefetched) {
                let span = behind(place, block.len() * stream.dtype.size());
                self.prefetcher.follow(plan.streams.len() + places.len(), span, block.len());
            }
            places.push(place);
            if !is_read && !home.lasts {
                let direct = direct.filter(|_| block.len() >= self.schedule.least_len);
                self.slots[value as usize].target =
                    direct.unwrap_or(self.registers.wrapping_add(home.register * plan.capacity));
            }
        }
        self.run(block.clone());
        for (Output { value, stream, .. }, &place) in outputs.iter().zip(&places) {
            let values = self.values::<u8>(*value);
            // SAFETY: the caller's promise; the values are in a register, an input or another output.
            unsafe {
                match (place, &self.bypass) {
                    (Some(place), _) if place.cast_const() == values.as_ptr() => {}
                    (Some(place), Some(bypass)) => bypass.copy(place, values),
                    (Some(place), None) => place.copy_from_nonoverlapping(values.as_ptr(), values.len()),
                    (None, _) => stream.store(&block, values.as_ptr()),
                }
            }
        }
        self
    }
}

/// As many bytes again as those at `values`.
#[inline]
fn behind(values: *const u8, bytes: usize) -> Range<usize> {
    values.addr() + bytes..values.addr() + 2 * bytes
}

/// Computes a slow step, and pauses to prefetch.
///
/// # Safety
/// The kernel is the first value's own, and the others are its operands.
#[inline(always)]
unsafe fn compute_slowly(
    plan: &Plan,
    slots: &[Slot],
    prefetcher: &mut Prefetcher,
    kernel: Kernel,
    values: [Value; 3],
    effort: usize,
    len: usize,
) {
    let spacing = |n: Value| if plan.schedule.homes[n as usize].is_single { 0 } else { plan.program.dtype(n).size() };
    let ([own, a, b], sizes) = (values.map(|n| &slots[n as usize]), values.map(spacing));
    let share = (PIECE * effort).div_ceil(plan.schedule.effort);
    for done in (0..len).step_by(PIECE) {
        let (a, b) = (a.values.wrapping_add(done * sizes[1]), b.values.wrapping_add(done * sizes[2]));
        // SAFETY: the caller's promise.
        unsafe { kernel(own.target.add(done * sizes[0]), a, b, b, PIECE.min(len - done)) };
        prefetcher.advance(share);
    }
}

impl Slot {
    /// Whether the register has the block's values. If not, it notes that it is about to.
    #[inline]
    fn already_holds(&mut self, stream: &Stream, block: &Range<usize>) -> bool {
        let holds = block.start == self.kept.end && block.len() == self.kept.len() && block.end <= self.until;
        if !holds {
            let whole_periods = stream.walk.repeats().next().filter(|(period, _)| block.len().is_multiple_of(*period));
            self.until = whole_periods.map_or(0, |(_, span)| (block.start + 1).next_multiple_of(span));
        }
        self.kept = block.clone();
        holds
    }
}
