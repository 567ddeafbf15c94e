//! Random programs give the same bits compiled as they do through the loops.

use std::sync::Arc;

use ferrofire_core::DType::{self, *};
use ferrofire_core::{Access, BinaryOp, Buffer, Code, Layout, Op, Program, Scalar, Shape, Step, UnaryOp, Value, View};

use super::takes;
use crate::device;
use crate::eval::{Output, Plan};

const TYPES: [DType; 12] = [F32, S32, U8, B8, S8, S16, U16, U32, F16, F64, S64, U64];
const FLOATS: [f64; 12] =
    [0.0, 0.5, 0.49999997, 1.5, 2.5, 127.5, 255.9, 65535.5, 2147483648.0, 1e19, f64::INFINITY, f64::NAN];

struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % count
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn scalar(&mut self, dtype: DType) -> Scalar {
        let sign = self.pick(&[1, 1, -1]);
        match (dtype.is_float(), self.below(3)) {
            (true, 0) => Scalar::from_f64(dtype, self.pick(&FLOATS) * f64::from(sign)),
            (true, _) => Scalar::from_f64(dtype, self.below(2000) as f64 / 7.0 * f64::from(sign)),
            (false, 0) => Scalar::from_integer(dtype, i128::from(sign) * (1 << self.below(64)) - self.below(2) as i128),
            (false, _) => Scalar::from_integer(dtype, i128::from(sign) * self.below(40) as i128),
        }
    }
}

/// It loads each type, and has a scalar of each. Its every step is a result, or only some are.
fn random_program(dice: &mut Dice, types: &[DType], shape: Shape) -> Program {
    use {BinaryOp::*, UnaryOp::*};
    let mut program = Program::new(shape, Code::new(Vec::new(), Vec::new()));
    let mut steps = vec![Step { dtype: S32, op: Op::Position { access: 0 } }];
    program.accesses.push(Access::packed(shape));
    for (n, &dtype) in (0..).zip(types) {
        let bytes: Vec<u8> = (0..shape.len().max(16)).flat_map(|_| dice.scalar(dtype).bytes().to_vec()).collect();
        let buffer = Buffer::new(device(), bytes.len()).unwrap();
        device()
            .upload(&buffer, 0, &vec![0; buffer.bytes()])
            .and_then(|()| device().upload(&buffer, 0, &bytes))
            .unwrap();
        program.buffers.push(Arc::new(buffer));
        program.scalars.push(dice.scalar(dtype));
        steps.extend([Op::Load { buffer: n, access: 0 }, Op::Scalar(n)].map(|op| Step { dtype, op }));
    }
    let (leaves, count) = (steps.len(), steps.len() + dice.pick(&[3, 10, 120]));
    while steps.len() < count {
        let [a, other] = [(); 2].map(|()| dice.below(steps.len()) as Value);
        let (dtype, to) = (steps[a as usize].dtype, steps[other as usize].dtype);
        let mut of = |dtype| {
            dice.pick(&(0..).zip(&steps).filter(|(_, step)| step.dtype == dtype).map(|(n, _)| n).collect::<Vec<_>>())
        };
        let (b, condition, index) = (of(dtype), of(B8), of(if types.contains(&S64) && a % 2 == 0 { S64 } else { S32 }));
        let (dtype, op) = match (dice.below(8), dtype) {
            (0, _) if dtype != to && (dtype != F16 || to == F32) && (to != F16 || dtype == F32) => (to, Op::Cast(a)),
            (1, _) => (dtype, Op::Select(condition, a, b)),
            (2, _) => (dtype, Op::Gather { buffer: types.iter().position(|&own| own == dtype).unwrap() as u16, index }),
            (_, F16) => continue,
            (3, _) => (B8, Op::Binary(dice.pick(&[Eq, Ne, Lt, Le]), a, b)),
            (4, F32 | F64) => {
                (dtype, Op::Unary(dice.pick(&[Neg, Abs, Sqrt, Rsqrt, Floor, Ceil, Trunc, Round, Exp]), a))
            }
            (_, F32 | F64) => (dtype, Op::Binary(dice.pick(&[Add, Sub, Mul, Div, Min, Max]), a, b)),
            _ => (dtype, Op::Binary(dice.pick(&[Add, Sub, Mul, Min, Max, And, Or, Xor, Shl, Shr]), a, b)),
        };
        steps.push(Step { dtype, op });
    }
    let every = dice.pick(&[1, 4]);
    Program { code: Code::new(steps, (leaves as Value..count as Value).rev().step_by(every).collect()), ..program }
}

/// Every NaN counts as the same.
fn results(program: &Program, compiles: bool) -> Vec<Vec<Option<Vec<u8>>>> {
    let (shape, dtypes) = (program.shape, program.results.iter().map(|&result| program.dtype(result)));
    let fresh = |dtype| Arc::new(Buffer::for_elements(device(), shape.len(), dtype).unwrap());
    let views: Vec<_> =
        dtypes.clone().map(|dtype| View { buffer: fresh(dtype), layout: Layout::packed(shape) }).collect();
    let outputs: Vec<_> = program.results.iter().zip(&views).map(|(&n, view)| Output::new(program, n, view)).collect();
    Plan::choosing(program, &outputs, compiles).for_each_block(|evaluator, block| {
        // SAFETY: the outputs are the program's, and blocks are disjoint.
        unsafe { evaluator.run_into(block, &outputs) };
    });
    let read = |(dtype, view): (DType, &View)| {
        let mut bytes = vec![0; shape.len() * dtype.size()];
        device().download(&mut bytes, &view.buffer, 0).unwrap();
        let is_nan = |bytes| dtype.is_float() && Scalar::from_bytes(dtype, bytes).parts()[0].is_nan();
        bytes.chunks(dtype.size()).map(|bytes| (!is_nan(bytes)).then(|| bytes.to_vec())).collect()
    };
    dtypes.zip(&views).map(read).collect()
}

#[test]
fn compiled_steps_equal_their_loops() {
    let mut dice = Dice(1);
    for round in 0..1500 {
        let (types, len) = (&TYPES[..dice.pick(&[4, 9, 10, 12])], dice.pick(&[1, 7, 16, 37, 256, 1100]));
        let program = random_program(&mut dice, types, Shape::new(&[len]).unwrap());
        let (compiled, looped) = (results(&program, true), results(&program, false));
        for (n, &step) in program.results.iter().enumerate().rev() {
            let Step { dtype, op } = program.steps[step as usize];
            let operands: Vec<_> = op.operands().map(|operand| program.dtype(operand)).collect();
            let is_taken = takes(&program, step);
            assert!(compiled[n] == looped[n], "round {round}: {op:?} of {operands:?} as {dtype}, compiled: {is_taken}");
        }
    }
}
