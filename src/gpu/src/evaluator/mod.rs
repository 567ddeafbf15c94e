//! A [`Program`] as a function that kernels call. `evaluator.h` describes what they see.

mod folds;
mod space;
mod text;
mod values;

use std::hash::{Hash, Hasher};
use std::ops::Range;

use ferrofire_core::device::Memory;
use ferrofire_core::{Access, Buffer, Code, DType, EdgeRule, MAX_RANK, Op, Program, Result, Step, View};
use smallvec::SmallVec;

pub use self::folds::monoid;
use self::space::Space;
use crate::Gpu;
use crate::kernel::{Argument, Arguments};

/// The widest load or store.
pub const VECTOR_BYTES: usize = 16;
/// Numbers up to here use 32 bits, which leaves kernels room to step past the end before they test for it.
const MAX_NARROW: usize = (1 << 31) - (1 << 24);
/// A thread's copies of a program stay within these, to spare registers and the compiler's time.
const MAX_STEPS_IN_FLIGHT: usize = 512;
const MAX_LOADS_IN_FLIGHT: usize = 64;
/// Data of more bytes than this does not stay in a multiprocessor's own cache.
const FAR: usize = 1 << 20;
/// Bytes of arguments that are left for the kernel's own.
const KERNEL_ARGUMENT_BYTES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stride {
    Zero,
    One,
    Any,
}

/// What a kernel's text knows of how an access moves along a dimension.
#[derive(Clone, Copy, Hash)]
struct Walk {
    stride: Stride,
    edge: Option<EdgeRule>,
    /// Whether the edge's step is not 1.
    is_stepped: bool,
    /// See [`Evaluator::nudge`].
    nudge: Option<Nudge>,
}

/// Towards where an access is shifted by one element.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Nudge {
    Back = -1,
    Ahead = 1,
}

/// A program, and how to walk its elements. It prints as kernel text, and hashes as all that the text depends on.
pub struct Evaluator<'a> {
    program: &'a Program,
    outputs: &'a [View],
    /// Of the outputs that have the program's shape, with their numbers. The others have an element for each line.
    stores: SmallVec<[(usize, Access); 2]>,
    space: Space,
    /// The neighbouring elements that one evaluation computes.
    width: usize,
    /// Whether indices need 64 bits.
    wide: bool,
    /// Whether the values are too many for arguments, and go through memory.
    spilled: bool,
}

impl<'a> Evaluator<'a> {
    /// For a kernel that works along the dimensions `within`, on up to `max_width` neighbours at once (a power of
    /// two), and may store results to `outputs`.
    pub fn new(gpu: &Gpu, program: &'a Program, within: Range<usize>, max_width: usize, outputs: &'a [View]) -> Self {
        let whole = outputs.iter().enumerate().filter(|(_, output)| output.layout.shape.len() == program.shape.len());
        let stores: SmallVec<[_; 2]> = whole.map(|(n, output)| (n, Access::from(&output.layout))).collect();
        let space =
            Space::new(&program.shape, within, program.accesses.iter().chain(stores.iter().map(|(_, access)| access)));
        let mut evaluator = Self { program, outputs, stores, space, width: 1, wide: false, spilled: false };

        let reaches = evaluator.accesses().map(|access| evaluator.space.reach(access));
        let gathered = evaluator.gathers().map(|(_, len)| len);
        evaluator.wide = reaches.chain(gathered).fold(program.shape.len(), usize::max) > MAX_NARROW;

        let mut widths = (1..=max_width.min(evaluator.copies()).ilog2()).rev().map(|log| 1 << log);
        evaluator.width = widths.find(|&width| evaluator.has_vectors_of(gpu, width)).unwrap_or(1);

        let pointers = (program.buffers.len() + outputs.len()) * size_of::<u64>();
        evaluator.spilled =
            KERNEL_ARGUMENT_BYTES + pointers + evaluator.value_bytes() > gpu.capabilities.argument_bytes;
        evaluator
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// How often to unroll a loop in which each turn computes `elements`: `wanted`, unless the program is too long.
    pub fn unrolling(&self, wanted: usize, elements: usize) -> usize {
        wanted.min(self.copies() / elements).max(1)
    }

    /// The length of a column, if the program reads one buffer at several places, as a stencil does.
    pub fn stencil_pitch(&self) -> Option<usize> {
        let [first, _, ..] = self.space.dimensions[..] else { return None };
        let loads = self.program.steps.iter().filter(|step| matches!(step.op, Op::Load { .. }));
        (loads.count() > self.program.buffers.len()).then_some(first.extent)
    }

    /// How often the last dimension, which lies after the kernel's, goes over a large input that it broadcasts.
    pub fn laps(&self) -> usize {
        let Some(last) = self.space.dimensions.last().filter(|last| last.axis == 2) else { return 1 };
        let is_revisited = |step: &Step| {
            let Op::Load { access, .. } = step.op else { return false };
            let access = &self.program.accesses[access as usize];
            let walked = self.space.dimensions.iter().filter(|dimension| access.strides[dimension.first] != 0);
            let len: usize = walked.map(|dimension| dimension.extent).product();
            access.strides[last.first] == 0 && len * step.dtype.size() > FAR
        };
        if self.program.steps.iter().any(is_revisited) { last.extent } else { 1 }
    }

    /// The elements that a thread can compute side by side: a power of two. They share the load of a single value.
    fn copies(&self) -> usize {
        let memory = self.accesses().filter(|access| access.strides != [0; MAX_RANK]).count().max(1);
        1 << (MAX_STEPS_IN_FLIGHT / self.program.steps.len()).min(MAX_LOADS_IN_FLIGHT / memory).max(1).ilog2()
    }

    /// Those of the program, then those of the outputs.
    fn accesses(&self) -> impl Iterator<Item = &Access> {
        self.program.accesses.iter().chain(self.stores.iter().map(|(_, access)| access))
    }

    /// The number of each step that gathers, and the elements of its buffer.
    fn gathers(&self) -> impl Iterator<Item = (usize, usize)> {
        self.program.steps.iter().enumerate().filter_map(|(n, step)| match step.op {
            Op::Gather { buffer, .. } => Some((n, self.program.buffers[buffer as usize].bytes() / step.dtype.size())),
            _ => None,
        })
    }

    fn walk(&self, access: &Access, dimension: usize) -> Walk {
        let dim = self.space.dimensions[dimension].first;
        let stride = match access.strides[dim] {
            0 => Stride::Zero,
            1 if dimension == 0 => Stride::One,
            _ => Stride::Any,
        };
        let edge = access.edge(dim);
        Walk {
            stride,
            edge: edge.map(|edge| edge.rule),
            is_stepped: edge.is_some_and(|edge| edge.step != 1),
            nudge: if dimension == 0 && edge.is_some() { self.nudge(access, self.width) } else { None },
        }
    }

    /// Where an edge rule shifts whole columns by one, as in a stencil, all but one of `width` neighbours are in one vector.
    fn nudge(&self, access: &Access, width: usize) -> Option<Nudge> {
        let first = self.space.dimensions.first().filter(|first| width > 1 && first.extent.is_multiple_of(width))?;
        let edge = access.edge(first.first).filter(|edge| edge.step == 1 && edge.extent == first.extent)?;
        [Nudge::Back, Nudge::Ahead].into_iter().find(|&nudge| {
            let miss = edge.start - nudge as isize;
            let fits = miss == 0 || edge.rule == EdgeRule::Wrap && miss.unsigned_abs() == edge.extent;
            fits && access.strides[first.first] == 1
        })
    }

    /// Whether each load and store of `width` neighbours is one aligned vector, nudged or not, or one element for them all.
    ///
    /// The last vector of an axis may reach past its end, but not past the buffer's.
    fn has_vectors_of(&self, gpu: &Gpu, width: usize) -> bool {
        let is_vector = |buffer: &Buffer, dtype: DType, access: &Access| {
            let mut others = self.space.dimensions[1..].iter().map(|dimension| access.strides[dimension.first]);
            self.walk(access, 0).stride == Stride::One
                && width * dtype.size() <= VECTOR_BYTES
                && gpu.divides_into(buffer, width * dtype.size())
                && access.offset.is_multiple_of(width)
                && others.all(|stride| stride.unsigned_abs().is_multiple_of(width))
        };
        let (Program { buffers, accesses, .. }, Code { steps, results, .. }) = (self.program, &**self.program);
        self.space.has_runs_of(width)
            && self
                .stores
                .iter()
                .all(|(n, access)| is_vector(&self.outputs[*n].buffer, self.program.dtype(results[*n]), access))
            && steps.iter().all(|step| match step.op {
                Op::Position { access } => self.walk(&accesses[access as usize], 0).edge.is_none(),
                Op::Load { buffer, access } => {
                    let (buffer, access) = (&buffers[buffer as usize], &accesses[access as usize]);
                    let Walk { stride, edge, .. } = self.walk(access, 0);
                    (edge.is_none() || self.nudge(access, width).is_some())
                        && (stride == Stride::Zero || is_vector(buffer, step.dtype, access))
                }
                _ => true,
            })
    }

    /// Gives `PROGRAM_PARAMETERS` their values. Memory that it returns must be held until the kernel is queued.
    pub fn push_to(&self, gpu: &'static Gpu, arguments: &mut Arguments) -> Result<Option<Buffer>> {
        let outputs = self.outputs.iter().map(|output| &output.buffer);
        self.program.buffers.iter().chain(outputs).for_each(|buffer| buffer.push_to(arguments));
        let values = self.packed_values();
        if !self.spilled {
            arguments.push(&values);
            return Ok(None);
        }
        let spill = Buffer::scratch(gpu, values.len())?;
        gpu.upload(&spill, 0, &values)?;
        spill.push_to(arguments);
        Ok(Some(spill))
    }
}

impl Hash for Evaluator<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Code { steps, results, .. } = &**self.program;
        self.stores.iter().for_each(|&(n, _)| state.write_u16(n as u16 + 1));
        state.write_u16(0);
        let counts = [self.program.buffers.len(), self.outputs.len(), self.space.dimensions.len(), self.width];
        (steps, results, counts, self.wide, self.spilled).hash(state);
        for (n, dimension) in self.space.dimensions.iter().enumerate() {
            state.write_u8(dimension.axis as u8);
            self.accesses().for_each(|access| self.walk(access, n).hash(state));
        }
    }
}
