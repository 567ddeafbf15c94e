//! Adds a program's values to the elements that it numbers. The additions are atomic, and of integers, so their order
//! changes nothing. `add_at.cl` says how floats become those.

use ferrofire_core::device::Memory;
use ferrofire_core::{Buffer, DType, MAX_RANK, Program, Result};

use crate::Gpu;
use crate::evaluator::Evaluator;
use crate::kernel::{Divisor, Source};

const TEXT: &str = include_str!("add_at.cl");
static SURVEY: Source = Source { name: "survey", text: TEXT };
static EMPTY: Source = Source { name: "empty", text: TEXT };
static DEPOSIT: Source = Source { name: "deposit", text: TEXT };
static COLLECT: Source = Source { name: "collect", text: TEXT };

/// The values, or the elements, that a thread takes.
const TURNS: usize = 16;
const ELEMENTS: usize = 4;
const MAX_SURVEYORS: usize = 1024;
/// More would leave bands too narrow for one word to list them.
const MAX_VALUES: usize = 1 << 31;
/// With fewer values than one for so many elements, sorting them is quicker than going over the elements.
const SPARSEST: usize = 2;
/// The bands may take this share of the device's memory.
const MEMORY_SHARE: usize = 64;

/// A float's exponents, in ranges so narrow that some number of values of one range add up within 64 bits.
#[derive(Clone, Copy)]
struct Bands {
    exponents: usize,
    /// The last is for what is not finite.
    count: usize,
}

impl Bands {
    fn for_values(values: usize) -> Self {
        let exponents = (u64::BITS - f32::MANTISSA_DIGITS - values.next_power_of_two().ilog2()) as usize;
        Self { exponents, count: 255usize.div_ceil(exponents) + 1 }
    }
}

pub fn suits(gpu: &Gpu, dtype: DType, len: usize, values: usize) -> bool {
    let has_room = |cells: usize| cells < u32::MAX as usize && cells <= gpu.info().memory / MEMORY_SHARE / 8;
    gpu.capabilities.has_wide_atomics
        && (len.div_ceil(SPARSEST)..=MAX_VALUES).contains(&values)
        && match dtype {
            DType::F32 => gpu.info().has_f64 && has_room(len * Bands::for_values(values).count),
            _ => dtype.is_integer() && len < u32::MAX as usize,
        }
}

pub fn add_at(gpu: &'static Gpu, program: &Program, output: &Buffer, len: usize) -> Result<()> {
    let (values, bands) = (program.shape.len(), Bands::for_values(program.shape.len()));
    // Neighbouring threads take neighbouring values, so that the additions of a slice travel together.
    let evaluator = Evaluator::new(gpu, program, 0..MAX_RANK, 1, &[]);
    let (is_float, groups) = (program.result_dtype().is_float(), values.div_ceil(TURNS * gpu.group_size()));
    let kernel = |source: &'static Source, stage: &'static str| {
        let mut call = gpu.kernel(source);
        call.define(stage, true).define("BANDED", is_float).define("TURNS", TURNS).define("ELEMENTS", ELEMENTS);
        call.arg(Divisor::new(bands.exponents)).arg(bands.count as u32 - 1).arg(len as u32);
        call
    };
    let reading = |source, stage, target: &Buffer, groups| {
        let unrolling = evaluator.unrolling(8, 1);
        kernel(source, stage).define("UNROLLING", unrolling).arg(target).program(&evaluator).launch(groups)
    };
    if !is_float {
        return reading(&DEPOSIT, "DEPOSIT", output, groups);
    }
    let (surveyors, sweepers) = (groups.min(MAX_SURVEYORS), len.div_ceil(ELEMENTS * gpu.group_size()));
    let (lists, cells) = (Buffer::scratch(gpu, 4 * surveyors)?, Buffer::scratch(gpu, 8 * len * bands.count)?);
    reading(&SURVEY, "SURVEY", &lists, surveyors)?;
    kernel(&EMPTY, "EMPTY").arg(&cells).arg(&lists).arg(surveyors as u32).launch(sweepers)?;
    reading(&DEPOSIT, "DEPOSIT", &cells, groups)?;
    kernel(&COLLECT, "COLLECT").arg(&cells).arg(&lists).arg(surveyors as u32).arg(output).launch(sweepers)
}
