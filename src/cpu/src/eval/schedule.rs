//! How a program's steps are carried out: in what order, by which loops or machine code, and in which registers.
//!
//! It depends on no size or address, so the code of a program keeps it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, OnceLock};

use ferrofire_core::{BinaryOp, Code, Op, Step, UnaryOp, Value};
use ferrofire_loops::kernel::{Kernel, Single};
use ferrofire_loops::{arithmetic, cast};

use super::compile::{self, Compiled};
use super::pairs::{self, Pair};
use crate::reduce::Stages;

/// Steps of this [`effort`] take longer than reading their operands from memory does.
pub const SLOW: usize = 10;
/// The steps, times their elements, that take about as long as compiling does.
const WORTH_COMPILING: usize = 1 << 22;
/// The elements that take as long as calling a step's loop.
const CALL: usize = 100;
const MAX_SHARED: usize = 1024;

/// `AF_CPU_JIT` decides for every program, if it is set.
static COMPILES: LazyLock<Option<bool>> = LazyLock::new(|| std::env::var_os("AF_CPU_JIT").map(|value| value != "0"));

/// What a schedule depends on besides the code. A mask has a bit for each of the first streams.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Traits {
    /// Those that have one value in each block.
    pub levels: u64,
    /// Those that have the same values in many blocks.
    pub repeats: u64,
    pub is_compiled: bool,
}

/// What the CPU keeps with a program's code.
pub struct Prepared {
    schedules: Arc<Schedules>,
    pub stages: OnceLock<Option<Stages>>,
}

/// What all codes with the same steps share, so that a loop whose sizes change compiles once.
#[derive(Default)]
struct Schedules {
    known: [OnceLock<(Traits, Schedule)>; 6],
    work: AtomicUsize,
}

impl Schedules {
    #[cold]
    fn of(code: &Code) -> Arc<Self> {
        type Known = HashMap<(Vec<Step>, Vec<Value>), Arc<Schedules>>;
        thread_local!(static KNOWN: RefCell<Known> = RefCell::default());
        let find = |known: &mut Known| {
            if known.len() == MAX_SHARED {
                known.clear();
            }
            Arc::clone(known.entry((code.steps.clone(), code.results.clone())).or_default())
        };
        KNOWN.try_with(|known| find(&mut known.borrow_mut())).unwrap_or_default()
    }
}

impl Prepared {
    #[inline]
    pub fn of(code: &Code) -> &Self {
        code.prepared(|| Self { schedules: Schedules::of(code), stages: OnceLock::new() })
    }

    /// Counts a run over `len` elements, and tells whether the code has by now run long enough to repay compiling.
    #[inline]
    pub(super) fn is_hot(&self, code: &Code, len: usize) -> bool {
        let work = self.schedules.work.load(Relaxed).saturating_add((len + CALL).saturating_mul(code.steps.len()));
        if self.schedules.work.load(Relaxed) < WORTH_COMPILING {
            self.schedules.work.store(work, Relaxed);
        }
        COMPILES.unwrap_or(work >= WORTH_COMPILING)
    }

    /// `None` once it has no room for another.
    #[inline]
    pub(super) fn schedule(&self, code: &Code, traits: Traits) -> Option<&Schedule> {
        let known =
            self.schedules.known.iter().map(|place| place.get_or_init(|| (traits, Schedule::new(code, traits))));
        known.into_iter().find(|(own, _)| *own == traits).map(|(_, schedule)| schedule)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loading {
    Whole,
    /// Its register keeps the last block, which may serve again.
    Kept,
    /// Every user reads the one element.
    Single,
}

pub enum Action {
    Load {
        stream: usize,
        loading: Loading,
    },
    Gather {
        index: Value,
    },
    Compute {
        kernel: Kernel,
        operands: [Value; 3],
    },
    /// A run of steps, which stores only its outputs.
    Run {
        code: Compiled,
        inputs: Vec<Value>,
        outputs: Vec<Value>,
    },
}

pub struct Instruction {
    pub step: Value,
    pub action: Action,
    pub effort: usize,
}

impl Instruction {
    /// The values that it reads, some of them twice, and those that it writes.
    fn values(&self) -> [&[Value]; 2] {
        let own = std::slice::from_ref(&self.step);
        match &self.action {
            Action::Load { .. } => [&[], own],
            Action::Gather { index } => [std::slice::from_ref(index), own],
            Action::Compute { operands, .. } => [operands, own],
            Action::Run { inputs, outputs, .. } => [inputs, outputs],
        }
    }
}

/// Where a step's values are kept.
#[derive(Clone, Copy, Default)]
pub struct Home {
    /// Where its register begins, in bytes for each element of a block.
    pub register: usize,
    /// Whether it is one element, which stands for the whole block.
    pub is_single: bool,
    /// Whether its register must stay as it is from block to block.
    pub lasts: bool,
    /// Whether compiled code reads or writes it, and so prefetches where it lies.
    pub is_prefetched: bool,
}

#[derive(Default)]
pub struct Schedule {
    pub instructions: Vec<Instruction>,
    pub homes: Vec<Home>,
    /// The bytes that all registers take for each element of a block, and those of the widest.
    pub width: usize,
    pub widest: usize,
    pub frame_lines: usize,
    /// The fewest elements that it computes, however short the block is.
    pub least_len: usize,
    /// The work on each element, where 1 is a simple step's on one byte.
    pub cost: usize,
    /// The [`effort`] of the instructions that compute, and how many those are.
    pub effort: usize,
    pub loops: usize,
}

impl Schedule {
    #[cold]
    pub fn new(code: &Code, traits: Traits) -> Self {
        let (steps, mut schedule) = (&code.steps, Self::default());
        let is_stream = |step: &&Step| matches!(step.op, Op::Load { .. } | Op::Position { .. });
        let stream = |value: Value| steps[..value as usize].iter().filter(is_stream).count();
        let has = |mask: u64, value: Value| {
            is_stream(&&steps[value as usize]) && mask.unbounded_shr(stream(value) as u32) & 1 == 1
        };
        let is_single = |value: Value| matches!(steps[value as usize].op, Op::Scalar(_)) || has(traits.levels, value);
        schedule.homes =
            (0..steps.len() as Value).map(|n| Home { is_single: is_single(n), ..Home::default() }).collect();

        let mut users = vec![Vec::new(); steps.len()];
        for (user, step) in (0..).zip(steps) {
            step.op.operands().for_each(|operand| users[operand as usize].push(user));
        }
        code.results.iter().for_each(|&result| users[result as usize].push(Value::MAX));
        for (phase, own) in phases(code, traits.is_compiled).iter().enumerate() {
            if phase % 2 == 1 && schedule.add_run(code, own, &users, &is_single) {
                continue;
            }
            for &step in own {
                let action = match steps[step as usize].op {
                    Op::Load { .. } | Op::Position { .. } => {
                        let loading = if has(traits.repeats, step) { Loading::Kept } else { Loading::Whole };
                        Action::Load { stream: stream(step), loading }
                    }
                    Op::Gather { index, .. } => Action::Gather { index: schedule.whole(index) },
                    Op::Fold(_, value, label) => {
                        [value, label].into_iter().for_each(|folded| _ = schedule.whole(folded));
                        continue;
                    }
                    Op::Scalar(_) => continue,
                    _ => schedule.choose_loop(code, step, &users, &is_single),
                };
                schedule.instructions.push(Instruction { step, action, effort: effort(&steps[step as usize]) });
            }
        }
        code.results.iter().for_each(|&result| _ = schedule.whole(result));
        schedule.assign_registers(code);
        schedule.widest = steps.iter().map(|step| step.dtype.size()).max().unwrap_or(1);
        schedule.cost = steps.iter().map(|step| effort(step) * step.dtype.size()).sum::<usize>()
            + code.results.iter().map(|&result| 2 * steps[result as usize].dtype.size()).sum::<usize>();
        for instruction in schedule.instructions.iter().filter(|own| !matches!(own.action, Action::Load { .. })) {
            (schedule.effort, schedule.loops) = (schedule.effort + instruction.effort, schedule.loops + 1);
        }
        schedule
    }

    /// Notes that something reads a whole block of the value.
    fn whole(&mut self, value: Value) -> Value {
        self.homes[value as usize].is_single = false;
        value
    }

    /// Returns false if the loops would do as well, or no code can be made.
    fn add_run(
        &mut self,
        code: &Code,
        steps: &[Value],
        users: &[Vec<Value>],
        is_single: &dyn Fn(Value) -> bool,
    ) -> bool {
        let own = || steps.iter().map(|&step| &code.steps[step as usize]);
        let inputs: Vec<_> = own().flat_map(|step| step.op.operands()).filter(|value| !steps.contains(value)).collect();
        // The loops have more lanes for narrow types.
        let has_wide = steps.iter().chain(&inputs).any(|&value| code.steps[value as usize].dtype.size() >= 4);
        if !has_wide || steps.len() == 1 && !own().any(|step| matches!(step.op, Op::Gather { .. })) {
            return false;
        }
        let is_output = |step: &Value| users[*step as usize].iter().any(|user| !steps.contains(user));
        let outputs: Vec<_> = steps.iter().copied().filter(is_output).collect();
        let Some(compiled) = Compiled::new(code, steps, &outputs, is_single) else { return false };
        (self.frame_lines, self.least_len) = (self.frame_lines.max(compiled.frame_lines()), compile::MOST_LANES);
        inputs.iter().chain(&outputs).for_each(|&value| self.homes[value as usize].is_prefetched = true);
        let (effort, action) =
            (own().map(effort).sum::<usize>().div_ceil(3), Action::Run { code: compiled, inputs, outputs });
        self.instructions.push(Instruction { step: steps[0], action, effort });
        true
    }

    /// A step takes over an operand, if one loop does both and nothing else needs that.
    fn choose_loop(
        &mut self,
        code: &Code,
        step: Value,
        users: &[Vec<Value>],
        is_single: &dyn Fn(Value) -> bool,
    ) -> Action {
        let (Step { dtype, op }, of) = (code.steps[step as usize], |value: Value| code.steps[value as usize].dtype);
        let is_own_loop = |own: &Instruction| match (&own.action, code.steps[own.step as usize].op) {
            (Action::Compute { operands, .. }, Op::Binary(_, a, b)) => *operands == [a, b, b],
            _ => false,
        };
        let place = |value: Value| self.instructions.iter().rposition(|own| own.step == value && is_own_loop(own));
        let is_spare = |value: Value| users[value as usize].iter().all(|&user| user == step) && place(value).is_some();
        let (kernel, operands, singles) = match (pairs::ending_in(code, step, is_spare, is_single), op) {
            (Some(Pair { inner, kernel, operands }), _) => {
                self.instructions.remove(place(inner).expect("a spare step's loop"));
                (kernel, operands, [false, is_single(operands[1]), is_single(operands[2])])
            }
            (_, Op::Binary(op, a, b)) => {
                let side = match (is_single(a), is_single(b), arithmetic::takes_single(op, of(a))) {
                    (true, false, true) => Single::Left,
                    (false, true, true) => Single::Right,
                    _ => Single::Neither,
                };
                let [left, right] = [side == Single::Left, side == Single::Right];
                (arithmetic::binary(op, of(a), side), [a, b, b], [left, right, right])
            }
            (_, Op::Cast(a)) => (cast::cast(of(a), dtype), [a; 3], [false; 3]),
            (_, Op::Unary(op, a)) => (arithmetic::unary(op, of(a)), [a; 3], [false; 3]),
            (_, Op::Select(a, b, c)) => (arithmetic::select(dtype), [a, b, c], [false; 3]),
            _ => unreachable!("{op:?} has no loop"),
        };
        operands
            .into_iter()
            .zip(singles)
            .filter(|(_, is_single)| !is_single)
            .for_each(|(value, _)| _ = self.whole(value));
        Action::Compute { kernel, operands }
    }

    /// A register is free again after the instruction that last reads it. So no output overlaps an operand.
    fn assign_registers(&mut self, code: &Code) {
        const NEVER: usize = usize::MAX;
        let (steps, mut last_uses) = (&code.steps, vec![0; code.steps.len()]);
        for (at, instruction) in self.instructions.iter_mut().enumerate() {
            instruction.values()[0].iter().for_each(|&operand| last_uses[operand as usize] = at);
            if let (Action::Load { loading, .. }, home) =
                (&mut instruction.action, &mut self.homes[instruction.step as usize])
            {
                *loading = if home.is_single { Loading::Single } else { *loading };
                home.lasts = *loading == Loading::Kept;
            }
        }
        for &result in &code.results {
            let folded =
                if let Op::Fold(_, value, label) = steps[result as usize].op { [value, label] } else { [result; 2] };
            folded.into_iter().for_each(|value| last_uses[value as usize] = NEVER);
        }
        for (n, (home, step)) in self.homes.iter_mut().zip(steps).enumerate() {
            let is_scalar = matches!(step.op, Op::Scalar(_));
            home.lasts |= is_scalar && !home.is_single;
            if home.lasts {
                (home.register, self.width) = (self.width, self.width + step.dtype.size());
            }
            if home.lasts || is_scalar {
                last_uses[n] = NEVER;
            }
        }
        let mut free = Vec::<(usize, usize)>::new();
        for (at, [operands, results]) in self.instructions.iter().map(Instruction::values).enumerate() {
            for (home, size) in results.iter().map(|&result| (result as usize, steps[result as usize].dtype.size())) {
                if !self.homes[home].lasts {
                    let found = free.iter().rposition(|&(_, room)| room == size).map(|found| free.swap_remove(found).0);
                    self.homes[home].register = found.unwrap_or(self.width);
                    self.width += if found.is_some() { 0 } else { size };
                }
            }
            for operand in operands.iter().copied().map(usize::from) {
                if last_uses[operand] == at {
                    last_uses[operand] = NEVER;
                    free.push((self.homes[operand].register, steps[operand].dtype.size()));
                }
            }
        }
    }
}

/// The steps in turns: those that have loops, then those that compile, and so on. Each goes as late as it can, which
/// keeps few values alive between turns.
fn phases(code: &Code, compiles: bool) -> Vec<Vec<Value>> {
    let is_taken = |step: usize| compiles && compile::takes(code, step as Value);
    // Counted from the end.
    let mut depths = vec![0; code.steps.len()];
    for (n, step) in code.steps.iter().enumerate().rev() {
        depths[n] += usize::from((depths[n] % 2 == 1) != is_taken(n));
        step.op.operands().for_each(|operand| depths[operand as usize] = depths[operand as usize].max(depths[n]));
    }
    let deepest = depths.iter().max().map_or(0, |depth| depth.next_multiple_of(2));
    let mut phases = vec![Vec::new(); deepest + 1];
    (0..).zip(depths).for_each(|(step, depth)| phases[deepest - depth].push(step));
    phases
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
