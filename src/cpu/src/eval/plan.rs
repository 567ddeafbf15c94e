//! What every thread needs to know to run a program: a loop and a register for each step, and where blocks end.

use std::ops::Range;

use ferrofire_core::{BinaryOp, Buffer, DType, Op, Program, Step, UnaryOp, Value};
use smallvec::{SmallVec, smallvec};

use super::kernel::{self, Kernel, Single};
use super::{Evaluator, Stream, arithmetic, cast};
use crate::{parallel, with_type};

/// The bytes of the L1 cache that a block's registers, inputs and outputs may take.
const CACHE_SHARE: usize = 24 << 10;
const MIN_BLOCK: usize = 128;
const MAX_BLOCK: usize = 2048;
/// The work of one task, where 1 is a simple step's work on one byte.
const TASK_COST: usize = 1 << 21;
/// The last use of a value that keeps its register.
const NEVER: Value = Value::MAX;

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
}

pub(super) struct Instruction<'a> {
    pub action: Action<'a>,
    /// Where its register begins, in bytes for each element of a block.
    pub register: usize,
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
    /// Blocks are a multiple of this many elements, so that each holds whole short dimensions.
    unit: usize,
    /// Blocks do not cross a multiple of this, so that they lie in one piece of each buffer.
    row: usize,
    cost: usize,
}

impl<'a> Plan<'a> {
    #[inline]
    pub fn new(program: &'a Program) -> Self {
        Self::writing(program, &[])
    }

    /// A plan whose blocks also suit `outputs`.
    #[inline]
    pub(crate) fn writing(program: &'a Program, outputs: &[Stream<'a>]) -> Self {
        let (instructions, streams) = (SmallVec::new(), SmallVec::new());
        let mut plan =
            Self { program, instructions, streams, width: 0, capacity: 0, unit: 1, row: usize::MAX, cost: 0 };
        plan.choose_actions();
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
        (TASK_COST / self.cost).next_multiple_of(self.longest_block())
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
            len = self.longest_block();
        }
        if self.row != usize::MAX {
            len = len.min(self.row - range.start % self.row);
        }
        range.start..range.start + len
    }

    /// Calls `task` with each number below `count`, in parallel.
    pub fn for_each_task(&self, count: usize, task: impl Fn(&mut Evaluator, usize) + Sync) {
        parallel::workers(count, &|mut tasks| {
            Evaluator::with(self, &mut |evaluator| tasks.by_ref().for_each(|n| task(evaluator, n)));
        });
    }

    /// Calls `visit` with blocks that cover the program's elements, in parallel. None has been run yet.
    pub fn for_each_block(&self, visit: impl Fn(&mut Evaluator, Range<usize>) + Sync) {
        let (len, task_len) = (self.program.shape.len(), self.task_len());
        self.for_each_task(len.div_ceil(task_len), |evaluator, task| {
            let mut rest = parallel::piece(task, task_len, len);
            while !rest.is_empty() {
                let block = self.first_block(rest.clone());
                rest.start = block.end;
                visit(evaluator, block);
            }
        });
    }

    #[inline]
    fn longest_block(&self) -> usize {
        if self.unit == 1 { self.capacity } else { self.capacity - self.capacity % self.unit }
    }

    fn choose_actions(&mut self) {
        let program = self.program;
        let is_scalar = |value: Value| matches!(program.steps[value as usize].op, Op::Scalar(_));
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
                Op::Select(a, b, c) => compute(with_type!(dtype, T in bits => kernel::select::<T>()), [a, b, c]),
            };
            op.operands().filter(|&operand| Some(operand) != single).for_each(|operand| self.need_whole(operand));
            self.instructions.push(Instruction { action, register: 0 });
            self.cost += cost(step);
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
        let Program { steps, results, .. } = self.program;
        let mut last_uses: SmallVec<[Value; 32]> = smallvec![0; steps.len()];
        for (user, step) in (0..).zip(steps) {
            step.op.operands().for_each(|operand| last_uses[operand as usize] = user);
        }
        results.iter().for_each(|&result| last_uses[result as usize] = NEVER);
        let mut free = SmallVec::<[(usize, usize); 8]>::new();
        for (n, step) in steps.iter().enumerate() {
            let (size, lasts) = match self.instructions[n].action {
                Action::Scalar { fills: false, .. } => (0, true),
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
            for operand in step.op.operands().map(usize::from) {
                if last_uses[operand] == n as Value {
                    last_uses[operand] = NEVER;
                    free.push((self.instructions[operand].register, steps[operand].dtype.size()));
                }
            }
        }
    }

    fn size_blocks(&mut self, outputs: &[Stream<'a>]) {
        let mut width = self.width;
        for stream in self.streams.iter().chain(outputs) {
            width += stream.dtype.size();
            for seam in stream.walk.seams() {
                if seam < MIN_BLOCK {
                    self.unit = self.unit.max(seam);
                } else {
                    self.row = self.row.min(seam);
                }
            }
        }
        // A multiple of 64 keeps every register aligned to a cache line.
        let fitting = (CACHE_SHARE / width / MIN_BLOCK * MIN_BLOCK).clamp(MIN_BLOCK, MAX_BLOCK);
        self.capacity = fitting.min(self.program.shape.len().next_multiple_of(64));
    }
}

/// A rough measure of a step's work on one element.
fn cost(step: &Step) -> usize {
    use BinaryOp::{Atan2, Div, Hypot, Mod, Pow, Remainder};
    let factor = match step.op {
        Op::Scalar(_) => 0,
        Op::Load { .. } => 2,
        Op::Unary(UnaryOp::Real | UnaryOp::Imag | UnaryOp::Neg | UnaryOp::Abs, _) => 1,
        Op::Unary(..) | Op::Gather { .. } | Op::Binary(Div | Hypot | Mod | Remainder, ..) => 10,
        Op::Binary(Pow | Atan2, ..) => 30,
        _ => 1,
    };
    factor * step.dtype.size()
}
