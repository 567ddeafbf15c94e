//! One thread's registers, and the loop over a program's steps.

use std::mem::MaybeUninit;
use std::ops::Range;

use bytemuck::Pod;
use ferrofire_core::Value;
use smallvec::SmallVec;

use super::plan::{Action, Plan, SLOW};
use super::prefetch::Prefetcher;
use super::{Output, Stream, moves};
use ferrofire_loops::kernel::Kernel;

#[repr(align(64))]
struct CacheLine(#[expect(dead_code, reason = "it is only room")] [u8; 64]);

/// Registers that fit this many lines live on the stack, as all do but those of the very longest programs.
const STACK_LINES: usize = 512;

/// A slow step pauses to prefetch after this many elements.
const PIECE: usize = 256;

struct Slot {
    /// Where the step's values for the current block are.
    values: *const u8,
    /// Where the step writes them: its register, or an output.
    target: *mut u8,
    /// For a load that repeats: the block that its register holds, and up to where later blocks have the same values.
    kept: Range<usize>,
    until: usize,
}

/// Computes a plan's results for one block at a time.
pub struct Evaluator<'a, 'program> {
    plan: &'a Plan<'program>,
    slots: &'a mut [Slot],
    registers: *mut u8,
    prefetcher: Prefetcher,
    /// The elements of the program, and of the last block.
    total: usize,
    len: usize,
}

impl Evaluator<'_, '_> {
    /// Lends `body` an evaluator on the calling thread.
    pub fn with(plan: &Plan, body: &mut dyn FnMut(&mut Evaluator)) {
        let lines = plan.width * plan.capacity / size_of::<CacheLine>();
        let mut stack = MaybeUninit::<[CacheLine; STACK_LINES]>::uninit();
        let mut heap = Vec::<CacheLine>::with_capacity(if lines > STACK_LINES { lines } else { 0 });
        let registers: *mut u8 = if lines > STACK_LINES { heap.as_mut_ptr().cast() } else { stack.as_mut_ptr().cast() };
        let mut slots = SmallVec::<[Slot; 32]>::new();
        for (instruction, step) in plan.instructions.iter().zip(&plan.program.steps) {
            let target = registers.wrapping_add(instruction.register * plan.capacity);
            let values = match instruction.action {
                Action::Scalar { value, fills: false } => value.as_ptr(),
                Action::Scalar { value, fills: true } => {
                    // SAFETY: a scalar that fills has a register of its own.
                    unsafe { moves::fill(step.dtype, target, value.as_ptr(), plan.capacity) };
                    target
                }
                _ => target,
            };
            slots.push(Slot { values, target, kept: 0..0, until: 0 });
        }
        let (total, prefetcher) = (plan.program.shape.len(), Prefetcher::default());
        body(&mut Evaluator { plan, slots: &mut slots, registers, prefetcher, total, len: 0 });
    }

    /// Calls `visit` with the first result's values over `range`, in order, and the position of each block's first.
    #[inline]
    pub fn blocks<T: Pod>(&mut self, range: Range<usize>, mut visit: impl FnMut(usize, &[T])) {
        for block in self.plan.blocks(range) {
            visit(block.start, self.run(block).result(0));
        }
    }

    /// Computes every result for a block no longer than [`Plan::capacity`].
    pub fn run(&mut self, block: Range<usize>) -> &Self {
        let (plan, slots, len) = (self.plan, &mut *self.slots, block.len());
        assert!(len <= plan.capacity && block.end <= self.total, "a block outside the plan");
        self.len = len;
        // The elements to prefetch for each unit of effort.
        let pace = if plan.prefetches { len.div_ceil(plan.effort) } else { 0 };
        for (n, instruction) in plan.instructions.iter().enumerate() {
            let target = slots[n].target;
            match instruction.action {
                Action::Scalar { .. } | Action::Merged => continue,
                Action::Compute { kernel, operands } if !plan.prefetches || instruction.effort < SLOW => {
                    let values = |n: usize| slots[operands[n] as usize].values;
                    // SAFETY: the plan chose the kernel for these types, and a target that no operand shares.
                    unsafe { kernel(target, values(0), values(1), values(2), len) };
                    self.prefetcher.advance(pace * instruction.effort);
                }
                // SAFETY: as above.
                Action::Compute { kernel, operands } => unsafe {
                    compute_part(plan, slots, &mut self.prefetcher, n, kernel, operands, 0..len);
                },
                Action::ComputeByColumn { kernel, operands, load, stream } => {
                    plan.streams[stream as usize].levels(&block, |part, element| {
                        slots[load as usize].values = element;
                        // SAFETY: as above; the block was checked, so the element lies in its buffer.
                        unsafe { compute_part(plan, slots, &mut self.prefetcher, n, kernel, operands, part) };
                    });
                }
                Action::Gather { buffer, index } => {
                    let (dtype, indices) = (plan.program.steps[n].dtype, slots[index as usize].values);
                    // SAFETY: an earlier step computed the indices, and a program gathers from no empty buffer.
                    unsafe { moves::gather(dtype, target, buffer, plan.program.dtype(index), indices, len) };
                }
                Action::Load { stream: number, repeats } => {
                    let stream = &plan.streams[number as usize];
                    if repeats {
                        if slots[n].already_holds(stream, &block) {
                            continue;
                        }
                    } else if let Some(values) = stream.contiguous(&block) {
                        slots[n].values = values;
                        if plan.prefetches {
                            self.prefetcher.follow(number as usize, values, len, stream.dtype.size());
                        }
                        continue;
                    }
                    // SAFETY: the block was checked above.
                    unsafe { stream.load(&block, target) };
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
            let place = stream.contiguous(&block);
            if let Some(place) = place.filter(|_| plan.prefetches && !is_read) {
                self.prefetcher.follow(plan.streams.len() + places.len(), place, block.len(), stream.dtype.size());
            }
            places.push(place);
            let instruction = &plan.instructions[value as usize];
            if !is_read && !matches!(instruction.action, Action::Load { repeats: true, .. }) {
                self.slots[value as usize].target =
                    place.unwrap_or(self.registers.wrapping_add(instruction.register * plan.capacity));
            }
        }
        self.run(block.clone());
        for (Output { value, stream, .. }, &place) in outputs.iter().zip(&places) {
            let values = self.slots[*value as usize].values;
            match place {
                Some(place) if place.cast_const() == values => {}
                // SAFETY: the caller's promise; the values are in a register, an input or another output.
                Some(place) => unsafe { place.copy_from_nonoverlapping(values, block.len() * stream.dtype.size()) },
                // SAFETY: as above.
                None => unsafe { stream.store(&block, values) },
            }
        }
        self
    }
}

/// Computes a part of the block for step `n`. A slow step pauses to prefetch.
///
/// # Safety
/// The kernel is the step's own and has no third operand, and the others hold the part.
#[inline(always)]
unsafe fn compute_part(
    plan: &Plan,
    slots: &[Slot],
    prefetcher: &mut Prefetcher,
    n: usize,
    kernel: Kernel,
    [a, b, _]: [Value; 3],
    part: Range<usize>,
) {
    let (effort, sizes) = (plan.instructions[n].effort, [plan.spacing(n as Value), plan.spacing(a), plan.spacing(b)]);
    let piece = if plan.prefetches && effort >= SLOW { PIECE } else { part.len() };
    let share = if plan.prefetches { (piece * effort).div_ceil(plan.effort) } else { 0 };
    let mut done = part.start;
    while done < part.end {
        let at = |value: Value, size: usize| slots[value as usize].values.wrapping_add(done * size);
        let (a, b) = (at(a, sizes[1]), at(b, sizes[2]));
        // SAFETY: the caller's promise.
        unsafe { kernel(slots[n].target.add(done * sizes[0]), a, b, b, piece.min(part.end - done)) };
        prefetcher.advance(share);
        done += piece;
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
