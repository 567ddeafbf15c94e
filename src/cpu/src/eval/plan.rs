//! What every thread needs to know to run a program: a loop and a register for each step, and where blocks end.

use std::ops::Range;

use ferrofire_core::{BinaryOp, Buffer, DType, Op, Program, Step, UnaryOp, Value};
use smallvec::{SmallVec, smallvec};

use super::{Evaluator, Output, Stream};
use crate::parallel;
use ferrofire_loops::kernel::{Kernel, Single};
use ferrofire_loops::{arithmetic, cast};

/// The bytes of the L1 cache that a block's registers may take.
const CACHE_SHARE: usize = 32 << 10;
pub(super) const MIN_BLOCK: usize = 128;
/// Steps hand blocks to each other fastest at this length. A program that only loads gains from longer ones.
const MAX_BLOCK: usize = 1024;
/// The work of one task, where 1 is a simple step's work on one byte.
const TASK_COST: usize = 1 << 21;
/// Data of more bytes than this is unlikely to be in a core's own caches.
const FAR: usize = 1 << 20;
/// Steps of this [`effort`] take longer than reading their operands from memory does.
pub(super) const SLOW: usize = 10;
/// The last use of a value that keeps its register.
pub(super) const NEVER: Value = Value::MAX;

#[derive(Clone, Copy)]
pub(super) enum Action<'a> {
    /// Its register is filled once, unless every user reads the single element.
    Scalar {
        value: &'a [u8],
        fills: bool,
    },
    /// Loads the stream with this number. If it `repeats`, its register keeps the last block, which may serve again.
    Load {
        stream: u16,
        repeats: bool,
    },
    Gather {
        buffer: &'a Buffer,
        index: Value,
    },
    Compute {
        kernel: Kernel,
        operands: [Value; 3],
    },
    /// A binary step whose operand `load` keeps one value down each long column. The kernel takes that single element.
    ComputeByColumn {
        kernel: Kernel,
        operands: [Value; 3],
        load: Value,
        stream: u16,
    },
    /// Its one user computes or reads it on the way; or it is a fold, which the caller makes.
    Merged,
}

impl Action<'_> {
    /// The values that it reads, some of them twice.
    #[inline]
    fn operands(&self) -> &[Value] {
        match self {
            Self::Compute { operands, .. } | Self::ComputeByColumn { operands, .. } => operands,
            Self::Gather { index, .. } => std::slice::from_ref(index),
            Self::Scalar { .. } | Self::Load { .. } | Self::Merged => &[],
        }
    }
}

pub(super) struct Instruction<'a> {
    pub action: Action<'a>,
    /// Where its register begins, in bytes for each element of a block.
    pub register: usize,
    pub effort: usize,
}

/// A program, ready to run on any number of threads.
pub struct Plan<'a> {
    pub(super) program: &'a Program,
    pub(super) instructions: SmallVec<[Instruction<'a>; 8]>,
    pub(super) streams: SmallVec<[Stream<'a>; 3]>,
    /// The bytes that all registers take for each element of a block.
    pub(super) width: usize,
    /// The elements that a register has room for.
    pub(super) capacity: usize,
    /// The length of a full block, which holds whole short dimensions.
    block: usize,
    /// Blocks do not cross a multiple of this, so that they lie in one piece of each buffer.
    row: usize,
    cost: usize,
    /// The [`effort`] of all the steps that compute.
    pub(super) effort: usize,
    /// Whether there are buffers beyond the cache, and work to do while they are fetched.
    pub(super) prefetches: bool,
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
        let (instructions, streams) = (SmallVec::new(), SmallVec::new());
        let mut plan = Self {
            program,
            instructions,
            streams,
            width: 0,
            capacity: 0,
            block: 0,
            row: usize::MAX,
            cost: 0,
            effort: 0,
            prefetches: false,
            laps: 1,
        };
        plan.choose_actions();
        if program.shape.len() > MAX_BLOCK {
            plan.merge_steps();
        }
        plan.assign_registers();
        plan.size_blocks(outputs);
        plan
    }

    /// How many elements are worth a task of their own. It depends on the program, but not on the threads.
    pub fn task_len(&self) -> usize {
        let len = self.program.shape.len();
        if len.saturating_mul(self.cost) <= TASK_COST {
            return len;
        }
        (TASK_COST / self.cost).next_multiple_of(self.block)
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

    /// The bytes from one element of a value to the next that differs: none for a single element.
    pub(super) fn spacing(&self, value: Value) -> usize {
        match self.instructions[value as usize].action {
            Action::Scalar { .. } | Action::Merged => 0,
            _ => self.program.dtype(value).size(),
        }
    }

    fn choose_actions(&mut self) {
        let program = self.program;
        let is_scalar = |value| program.is_scalar(value);
        self.instructions.reserve(program.steps.len());
        for step @ &Step { dtype, op } in &program.steps {
            let compute = |kernel, operands| Action::Compute { kernel, operands };
            let mut single = None;
            let action = match op {
                Op::Scalar(n) => Action::Scalar { value: program.scalars[n as usize].bytes(), fills: false },
                Op::Load { buffer, access } => self.load(dtype, Some(&program.buffers[buffer as usize]), access),
                Op::Position { access } => self.load(dtype, None, access),
                Op::Gather { buffer, index } => Action::Gather { buffer: &program.buffers[buffer as usize], index },
                Op::Cast(a) => compute(cast::cast(program.dtype(a), dtype), [a; 3]),
                Op::Unary(op, a) => compute(arithmetic::unary(op, program.dtype(a)), [a; 3]),
                Op::Binary(op, a, b) => {
                    let side;
                    (side, single) = match (is_scalar(a), is_scalar(b), arithmetic::takes_single(op, program.dtype(a)))
                    {
                        (true, false, true) => (Single::Left, Some(a)),
                        (false, true, true) => (Single::Right, Some(b)),
                        _ => (Single::Neither, None),
                    };
                    compute(arithmetic::binary(op, program.dtype(a), side), [a, b, b])
                }
                Op::Select(a, b, c) => compute(arithmetic::select(dtype), [a, b, c]),
                Op::Fold(..) => Action::Merged,
            };
            op.operands().filter(|&operand| Some(operand) != single).for_each(|operand| self.need_whole(operand));
            let effort = effort(step);
            self.cost += effort * dtype.size();
            self.effort += if matches!(action, Action::Compute { .. }) { effort } else { 0 };
            self.instructions.push(Instruction { action, register: 0, effort });
        }
        for &result in &program.results {
            self.need_whole(result);
            self.cost += 2 * program.dtype(result).size();
        }
    }

    fn need_whole(&mut self, value: Value) {
        if let Action::Scalar { fills, .. } = &mut self.instructions[value as usize].action {
            *fills = true;
        }
    }

    #[inline]
    fn load(&mut self, dtype: DType, buffer: Option<&'a Buffer>, access: u16) -> Action<'a> {
        let stream = Stream::input(&self.program.shape, dtype, buffer, &self.program.accesses[access as usize]);
        let repeats = stream.walk.repeats().next().is_some_and(|(period, span)| period < MIN_BLOCK && span > MIN_BLOCK);
        self.streams.push(stream);
        Action::Load { stream: self.streams.len() as u16 - 1, repeats }
    }

    /// A register is free again after the step that last reads it. So no loop's output overlaps its operands.
    fn assign_registers(&mut self) {
        let (steps, results) = (&self.program.steps, &self.program.results);
        let mut last_uses: SmallVec<[Value; 32]> = smallvec![0; steps.len()];
        for (user, instruction) in (0..).zip(&self.instructions) {
            instruction.action.operands().iter().for_each(|&operand| last_uses[operand as usize] = user);
        }
        for &result in results {
            last_uses[result as usize] = NEVER;
            if let Op::Fold(_, value, label) = steps[result as usize].op {
                (last_uses[value as usize], last_uses[label as usize]) = (NEVER, NEVER);
            }
        }
        let mut free = SmallVec::<[(usize, usize); 8]>::new();
        for (n, step) in steps.iter().enumerate() {
            let action = self.instructions[n].action;
            let (size, lasts) = match action {
                Action::Scalar { fills: false, .. } | Action::Merged => (0, true),
                Action::Scalar { .. } | Action::Load { repeats: true, .. } => (step.dtype.size(), true),
                _ => (step.dtype.size(), false),
            };
            self.instructions[n].register = match free.iter().rposition(|&(_, room)| room == size && !lasts) {
                Some(found) => free.swap_remove(found).0,
                None => {
                    self.width += size;
                    self.width - size
                }
            };
            if lasts {
                last_uses[n] = NEVER;
            }
            for operand in action.operands().iter().copied().map(usize::from) {
                if last_uses[operand] == n as Value {
                    last_uses[operand] = NEVER;
                    free.push((self.instructions[operand].register, steps[operand].dtype.size()));
                }
            }
        }
    }

    fn size_blocks(&mut self, outputs: &[Output<'a>]) {
        let (len, mut unit) = (self.program.shape.len(), 1);
        for stream in self.streams.iter().chain(outputs.iter().map(|output| &output.stream)) {
            match stream.walk.repeats().last() {
                Some((period, _)) if period * stream.dtype.size() > FAR => self.laps = len / period,
                Some(_) => {}
                None => self.prefetches |= self.effort > 0 && len * stream.dtype.size() > FAR,
            }
            for seam in stream.walk.seams() {
                if seam < MIN_BLOCK {
                    unit = unit.max(seam);
                } else {
                    self.row = self.row.min(seam);
                }
            }
        }
        // A multiple of 64 keeps every register aligned to a cache line.
        self.capacity = len.next_multiple_of(64).min(if self.effort == 0 { 4 * MAX_BLOCK } else { MAX_BLOCK });
        if self.capacity * self.width > CACHE_SHARE {
            self.capacity = (CACHE_SHARE / self.width / MIN_BLOCK * MIN_BLOCK).max(MIN_BLOCK);
        }
        self.block = if unit == 1 { self.capacity } else { self.capacity - self.capacity % unit };
    }
}

/// A rough measure of a step's work on one byte.
fn effort(step: &Step) -> usize {
    use BinaryOp::{Atan2, Div, Hypot, Mod, Pow, Remainder};
    use UnaryOp::{Abs, Ceil, Floor, Imag, Neg, Real, Round, SignBit, Trunc};
    match step.op {
        Op::Scalar(_) => 0,
        Op::Load { .. } => 2,
        Op::Unary(Real | Imag | SignBit | Neg | Abs | Floor | Ceil | Trunc | Round, _) => 1,
        Op::Unary(..) | Op::Gather { .. } | Op::Binary(Div | Hypot | Mod | Remainder, ..) => SLOW,
        Op::Binary(Pow | Atan2, ..) => 3 * SLOW,
        _ => 1,
    }
}
