//! From steps to instructions. An integer of under 32 bits takes a lane of 32, and the widest type decides how many
//! lanes there are.

mod arithmetic;
mod memory;

use ferrofire_core::{BinaryOp, Code, DType, Op, Value};
use ferrofire_loops::simd::Simd;
use iced_x86::Mnemonic;

use super::machine::*;

pub fn lower(
    code: &Code,
    steps: &[Value],
    outputs: &[Value],
    is_single: &dyn Fn(Value) -> bool,
    simd: Simd,
) -> Routine {
    let touched = steps.iter().flat_map(|&step| code.steps[step as usize].op.operands().chain([step]));
    let widest = touched.map(|value| code.steps[value as usize].dtype.size()).fold(4, usize::max);
    let is_wide = simd == Simd::Avx512;
    let routine = Routine { lanes: if is_wide { LINE } else { LINE / 2 } / widest, is_wide, ..Routine::default() };
    let mut lowering = Lowering { code, steps, is_single, routine, known: vec![None; code.steps.len()] };
    for &step in steps {
        // A comparison that only selects is made by each selection.
        if lowering.comparison(step).is_none() || outputs.contains(&step) {
            let vector = lowering.value(step);
            if outputs.contains(&step) {
                lowering.store(step, vector);
            }
        }
    }
    lowering.routine
}

struct Lowering<'a> {
    code: &'a Code,
    steps: &'a [Value],
    is_single: &'a dyn Fn(Value) -> bool,
    routine: Routine,
    known: Vec<Option<Vector>>,
}

/// The bytes of its lanes.
fn lane(dtype: DType) -> usize {
    if dtype == DType::F16 { 2 } else { dtype.size().max(4) }
}

/// The mnemonic for lanes of 4 bytes, or of 8.
fn sized(dtype: DType, [narrow, wide]: [Mnemonic; 2]) -> Mnemonic {
    if dtype.size() == 8 { wide } else { narrow }
}

/// Whether `a op b`, for operands of a type.
#[derive(Clone, Copy)]
struct Test(BinaryOp, DType, Vector, Vector);

impl Lowering<'_> {
    fn dtype(&self, value: Value) -> DType {
        self.code.steps[value as usize].dtype
    }

    fn comparison(&self, step: Value) -> Option<(BinaryOp, Value, Value)> {
        use BinaryOp::{Eq, Le, Lt, Ne};
        let Op::Binary(op @ (Eq | Ne | Lt | Le), a, b) = self.code.steps[step as usize].op else { return None };
        self.steps.contains(&step).then_some((op, a, b))
    }

    fn test(&mut self, condition: Value) -> Test {
        match self.comparison(condition) {
            Some((op, a, b)) => Test(op, self.dtype(a), self.value(a), self.value(b)),
            None => Test(BinaryOp::Ne, DType::S32, self.value(condition), self.bits(DType::S32, 0)),
        }
    }

    fn value(&mut self, step: Value) -> Vector {
        if let Some(known) = self.known[step as usize] {
            return known;
        }
        let dtype = self.dtype(step);
        let vector = match self.code.steps[step as usize].op {
            _ if !self.steps.contains(&step) => self.load(step),
            _ if self.comparison(step).is_some() => {
                let (test, one, zero) = (self.test(step), self.bits(dtype, 1), self.bits(dtype, 0));
                self.select(test, dtype, one, zero)
            }
            Op::Select(condition, a, b) => {
                let (test, a, b) = (self.test(condition), self.value(a), self.value(b));
                self.select(test, dtype, a, b)
            }
            Op::Binary(op, a, b) => {
                let (a, b) = (self.value(a), self.value(b));
                self.binary(op, dtype, a, b)
            }
            Op::Unary(op, a) => {
                let a = self.value(a);
                self.unary(op, dtype, a)
            }
            Op::Cast(a) => {
                let (from, a) = (self.dtype(a), self.value(a));
                self.cast(from, dtype, a)
            }
            Op::Gather { index, .. } => self.gather(step, index),
            op => unreachable!("{op:?} in a run"),
        };
        *self.known[step as usize].insert(vector)
    }

    /// A vector with these bits in each lane.
    fn bits(&mut self, dtype: DType, bits: i64) -> Vector {
        let word = if lane(dtype) == 8 { bits as u64 } else { u64::from(bits as u32) * (1 << 32 | 1) };
        let Routine { constants, origins, lanes, .. } = &mut self.routine;
        let line = constants.iter().position(|&known| known == word).unwrap_or(constants.len());
        if line == constants.len() {
            constants.push(word);
            origins.push(Origin::Constant(line));
        }
        let number = origins.iter().position(|&origin| origin == Origin::Constant(line)).expect("it has a number");
        Vector { number, bytes: *lanes * lane(dtype) }
    }

    fn float(&mut self, dtype: DType, value: f64) -> Vector {
        self.bits(dtype, if dtype == DType::F64 { value.to_bits() as i64 } else { (value as f32).to_bits().into() })
    }

    /// Adds the instructions that `write` gives for `N` new vectors, and returns the first of those.
    fn group<const N: usize>(&mut self, dtype: DType, write: impl FnOnce([Vector; N]) -> Vec<Instruction>) -> Vector {
        let Routine { origins, prologue, body, lanes, .. } = &mut self.routine;
        let (first_new, bytes) = (origins.len(), *lanes * lane(dtype));
        let instructions = write(std::array::from_fn(|n| Vector { number: first_new + n, bytes }));
        let group = Group { instructions, first_new, writes_early: N > 1 };
        let varies = group.vectors().any(|number| origins.get(number) == Some(&Origin::Body))
            || group.operands().any(|operand| matches!(operand, Operand::Element(ELEMENT, _)));
        origins.extend([if varies { Origin::Body } else { Origin::Prologue }; N]);
        if varies { body } else { prologue }.push(group);
        Vector { number: first_new, bytes }
    }

    /// One instruction, whose result has the type.
    fn apply<const N: usize>(&mut self, dtype: DType, mnemonic: Mnemonic, operands: [Operand; N]) -> Vector {
        self.group(dtype, |[result]| vec![(mnemonic, [&[result.into()], &operands[..]].concat())])
    }

    fn combine(&mut self, dtype: DType, mnemonic: Mnemonic, a: Vector, b: Vector) -> Vector {
        self.apply(dtype, mnemonic, [a.into(), Operand::Anywhere(b)])
    }
}
