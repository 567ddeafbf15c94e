//! A program that goes on from its folds, as a chain of simpler ones over lines that stay in the cache.
//!
//! Stages with even numbers compute one value for each line. Those between them go over the elements, and fold.

use std::ops::Range;
use std::sync::Arc;

use ferrofire_core::{Access, Code, Counted, DType, Layout, MAX_RANK, Op, Program, Result, Shape, Step, Value, View};
use smallvec::SmallVec;

use super::{inner, totals};
use crate::map::map;
use crate::parts::{Part, for_each_part};

/// The bytes of one value that a part would best hold, and those that it may.
const PART: usize = 64 << 10;
const MAX_PART: usize = 1 << 20;
/// Lines that lie side by side are taken at least so many at a time, to read whole stretches of memory.
const MIN_STRIP: usize = 128;

pub fn holds_lines(shape: &Shape, dims: Range<usize>, size: usize) -> bool {
    let [inner, count, _] = shape.split(dims);
    count * inner.min(MIN_STRIP) * size <= MAX_PART
}

pub struct Stages {
    stages: Vec<Stage>,
    /// The type of each value that a later stage reads, and whether there is one for each line.
    saved: Vec<(DType, bool)>,
}

/// Its code reads the saved values from buffers after the program's own, by two more accesses: for elements, for lines.
struct Stage {
    code: Counted<Code>,
    is_per_line: bool,
    folds: bool,
    targets: Vec<Target>,
}

#[derive(Clone, Copy)]
enum Target {
    Output(usize),
    Saved(usize),
}

impl Stages {
    /// `None` if nothing goes on from a fold.
    pub fn of(program: &Program, dims: Range<usize>, outputs: &[View]) -> Option<Self> {
        let (steps, depths) = (&program.steps, program.stages());
        let is_fold = |n: usize| matches!(steps[n].op, Op::Fold(..));
        let is_per_line = program.per_line(dims);
        let stage_of = |(&result, output): (&Value, &View)| {
            2 * depths[result as usize] + u8::from(output.layout.shape == program.shape)
        };
        let ends: Vec<u8> = program.results.iter().zip(outputs).map(stage_of).collect();
        if program.results.iter().zip(&ends).all(|(&result, &end)| end == 1 || end == 2 && is_fold(result as usize)) {
            return None;
        }
        // A step is computed in the first stage that needs it, or in the one for lines just before that.
        let mut needs = vec![[u8::MAX, 0]; steps.len()];
        let need = |[first, last]: &mut [u8; 2], stage: u8| (*first, *last) = (stage.min(*first), stage.max(*last));
        program.results.iter().zip(&ends).for_each(|(&result, &end)| need(&mut needs[result as usize], end));
        let (mut homes, mut saved) = (vec![0; steps.len()], Vec::new());
        for n in (0..steps.len()).rev().filter(|&n| steps[n].op.operands().next().is_some()) {
            let [first, last] = needs[n];
            homes[n] = if is_fold(n) { 2 * depths[n] - 1 } else { first - u8::from(is_per_line[n]) * (first % 2) };
            steps[n].op.operands().for_each(|operand| need(&mut needs[operand as usize], homes[n]));
            saved.extend((last > homes[n]).then_some(n));
        }
        let stage = |number: u8| {
            let outputs = program.results.iter().zip(&ends).enumerate().filter(|(_, (_, end))| **end == number);
            let saves = saved.iter().enumerate().filter(|&(_, &n)| homes[n] == number);
            let (results, targets): (Vec<Value>, _) = outputs
                .map(|(n, (&result, _))| (result, Target::Output(n)))
                .chain(saves.map(|(slot, &n)| (n as Value, Target::Saved(slot))))
                .unzip();
            let code = program.excerpt(&results, |value| {
                let slot = saved.iter().position(|&n| n == value as usize && homes[n] < number)?;
                let access = program.accesses.len() + usize::from(is_per_line[value as usize]);
                Some(Op::Load { buffer: (program.buffers.len() + slot) as u16, access: access as u16 })
            });
            let folds = code.steps.iter().any(|step: &Step| matches!(step.op, Op::Fold(..)));
            (!results.is_empty()).then_some(Stage { code, is_per_line: number.is_multiple_of(2), folds, targets })
        };
        let stages = (0..=ends.iter().copied().max()?).filter_map(stage).collect();
        Some(Self { stages, saved: saved.iter().map(|&n| (steps[n].dtype, is_per_line[n])).collect() })
    }

    pub fn run(&self, whole: &Program, dims: Range<usize>, outputs: &[View]) -> Result<()> {
        let (sides, inner) = (self.sides(whole, dims.clone()), inner(&whole.shape, &dims));
        let lens = [sides.len(), sides.collapsed(dims.clone()).len()];
        let room: SmallVec<[usize; 8]> =
            self.saved.iter().map(|&(dtype, is_per_line)| lens[usize::from(is_per_line)] * dtype.size()).collect();
        for_each_part(whole, &sides, &room, |Part { mut program, corner, scratch }| {
            let shapes = [program.shape, program.shape.collapsed(dims.clone())];
            program.accesses.extend(shapes.map(Access::packed));
            program.buffers.extend(scratch.iter().cloned());
            self.stages.iter().try_for_each(|stage| {
                (program.code, program.shape) = (stage.code.clone(), shapes[usize::from(stage.is_per_line)]);
                let view = |&target: &Target| match target {
                    Target::Output(n) => outputs[n].part(&corner, program.shape),
                    Target::Saved(slot) => View {
                        buffer: Arc::clone(&scratch[slot]),
                        layout: Layout::packed(shapes[usize::from(self.saved[slot].1)]),
                    },
                };
                let views: SmallVec<[View; 2]> = stage.targets.iter().map(view).collect();
                if stage.folds {
                    totals::fold(&program, shapes[0].split(dims.clone()), inner, &views)
                } else {
                    map(&program, &views)
                }
            })
        })
    }

    /// Of a part, which holds whole lines. Elements that only one stage goes over gain nothing from the cache.
    fn sides(&self, program: &Program, dims: Range<usize>) -> Shape {
        if self.stages.iter().filter(|stage| !stage.is_per_line).count() == 1 {
            return program.shape;
        }
        let ([inner, count, _], size) =
            (program.shape.split(dims.clone()), self.saved.iter().map(|(dtype, _)| dtype.size()).max());
        let lines =
            program.shape.collapsed(dims.clone()).leading((PART / size.unwrap_or(1) / count).max(inner.min(MIN_STRIP)));
        let sides: [usize; MAX_RANK] =
            std::array::from_fn(|dim| if dims.contains(&dim) { program.shape[dim] } else { lines[dim] });
        Shape::new(&sides).expect("a part of a shape")
    }
}
