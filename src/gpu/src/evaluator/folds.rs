//! Lists a program's folds as macros, for `reduce.cl`.

use std::fmt::{self, Formatter};

use ferrofire_core::{Op, ReduceOp, Value};

use super::Evaluator;

/// Its name in `fold.h`.
pub fn monoid(op: ReduceOp) -> &'static str {
    match op {
        ReduceOp::Sum => "sum",
        ReduceOp::Product => "product",
        ReduceOp::Min => "minimum",
        ReduceOp::Max => "maximum",
        ReduceOp::Least => "least",
    }
}

impl Evaluator<'_> {
    /// The number of each step that folds, with its operation and its operands.
    pub(super) fn folds(&self) -> impl Iterator<Item = (usize, ReduceOp, [Value; 2])> {
        self.program.steps.iter().enumerate().filter_map(|(n, step)| match step.op {
            Op::Fold(op, value, label) => Some((n, op, [value, label])),
            _ => None,
        })
    }

    pub(super) fn declare_folds(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (stages, [mut fields, mut totals, mut list]) = (self.program.stages(), <[String; 3]>::default());
        let Some(count) = self.folds().map(|(n, ..)| stages[n]).max() else { return Ok(()) };
        for (n, op, values) in self.folds() {
            let [value, label] = values.map(|value| self.program.dtype(value));
            let kind = match op {
                ReduceOp::Least => "LABELLED",
                ReduceOp::Min | ReduceOp::Max if value.is_complex() => "RANKED",
                _ => "PLAIN",
            };
            fields += &format!("{label} total{n}[WIDTH]; ");
            totals += &format!(" {kind}({n}, {}, {value}, {label})", monoid(op));
            list += &format!(" X({n}, {})", stages[n] - 1);
        }
        let is_per_line = |n: &usize| self.stores.iter().all(|(whole, _)| whole != n);
        let lines: String = (0..self.outputs.len()).filter(is_per_line).map(|n| format!(" X({n})")).collect();
        let storing = self.stores.iter().map(|&(n, _)| i32::from(stages[self.program.results[n] as usize])).max();
        writeln!(f, "typedef struct {{ {fields}}} Known;")?;
        writeln!(f, "#define TOTALS{totals}\n#define FOLDS(X){list}\n#define LINE_RESULTS(X){lines}")?;
        writeln!(f, "#define FOLDING_STAGES {count}\n#define STORING_STAGE {}", storing.unwrap_or(-1))
    }
}
