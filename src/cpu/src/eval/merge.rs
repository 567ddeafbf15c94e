//! Lets a step do the work of an operand that nothing else needs, so that the operand is never put in a register.

use ferrofire_core::{Op, Program, Value};
use smallvec::{SmallVec, smallvec};

use super::pairs::{self, Pair};
use super::plan::{Action, MIN_BLOCK, NEVER, Plan};
use ferrofire_loops::arithmetic;
use ferrofire_loops::kernel::Single;

impl<'a> Plan<'a> {
    pub(super) fn merge_steps(&mut self) {
        let mut users = only_users(self.program);
        for step in 0..users.len() as Value {
            let is_spare = |value: Value| users[value as usize] == step;
            let (inner, action) = if let Some(by_column) = self.by_column(step, is_spare) {
                by_column
            } else if let Some(Pair { inner, kernel, operands }) = pairs::ending_in(self.program, step, is_spare) {
                self.instructions[step as usize].effort += self.instructions[inner as usize].effort;
                (inner, Action::Compute { kernel, operands })
            } else {
                continue;
            };
            self.instructions[inner as usize].action = Action::Merged;
            self.instructions[step as usize].action = action;
            users[step as usize] = NEVER;
        }
    }

    /// The load that a step could read an element of for each column, as in `x / tile(sum(x))`, and how it would.
    fn by_column(&self, step: Value, is_spare: impl Fn(Value) -> bool) -> Option<(Value, Action<'a>)> {
        let Op::Binary(op, a, b) = self.program.steps[step as usize].op else { return None };
        let dtype = self.program.dtype(a);
        [(b, a, Single::Right), (a, b, Single::Left)].into_iter().find_map(|(load, other, side)| {
            let Action::Load { stream, .. } = self.instructions[load as usize].action else { return None };
            let is_level = self.streams[stream as usize].level_len() >= MIN_BLOCK;
            let has_many = other != load && !self.program.is_scalar(other);
            (is_level && has_many && is_spare(load) && arithmetic::takes_single(op, dtype)).then(|| {
                let kernel = arithmetic::binary(op, dtype, side);
                (load, Action::ComputeByColumn { kernel, operands: [a, b, b], load, stream })
            })
        })
    }
}

/// The one step that reads each value, or [`NEVER`] for a value that must be stored.
fn only_users(program: &Program) -> SmallVec<[Value; 32]> {
    // The first step reads nothing, so 0 can stand for no user yet.
    let mut users: SmallVec<[Value; 32]> = smallvec![0; program.steps.len()];
    for (user, step) in (0..).zip(&program.steps) {
        for operand in step.op.operands().map(usize::from) {
            users[operand] = if users[operand] == 0 || users[operand] == user { user } else { NEVER };
        }
    }
    program.results.iter().for_each(|&result| users[result as usize] = NEVER);
    users
}
