//! The flat form of a pass, which is what devices run.

mod traffic;
mod transposition;

use std::any::Any;
use std::ops::{Deref, Range};
use std::sync::{Arc, LazyLock, OnceLock};

use smallvec::SmallVec;
pub use transposition::{Axis, Transposition};

use crate::device::Outlet;
use crate::graph::Origin;
use crate::plan::Reason;
use crate::sync::Counted;
use crate::{
    Access, BinaryOp, Buffer, DType, DeviceRef, Lock, MAX_RANK, ReduceOp, Result, Scalar, Shape, UnaryOp, View, device,
    trace,
};

/// The number of an earlier step.
pub type Value = u16;

/// `buffer`, `access` and the scalar's number index the lists of the [`Program`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Scalar(u16),
    Load {
        buffer: u16,
        access: u16,
    },
    /// The position that a load would read, as `S32` or `S64`; 0 where it would give a zero.
    Position {
        access: u16,
    },
    /// The element that an `S32` or `S64` numbers. Devices clamp it to the buffer.
    Gather {
        buffer: u16,
        index: Value,
    },
    /// Converts between real types as Rust's `as` does (a float saturates, and NaN gives 0), between `C32` and
    /// `C64`, or between `F16` and `F32`.
    Cast(Value),
    Unary(UnaryOp, Value),
    Binary(BinaryOp, Value, Value),
    /// The second value where the first, a `B8`, is not zero; else the third.
    Select(Value, Value, Value),
    /// The total of the element's line, in a program for [`crate::device::Fused::reduce`]. The second value is the label
    /// of [`ReduceOp::Least`], and otherwise the first again.
    Fold(ReduceOp, Value, Value),
    /// The element that a primitive has made, in a program for [`Outlet::Map`].
    Given,
}

impl Op {
    pub fn operands(&self) -> impl Iterator<Item = Value> + use<> {
        let (values, count) = match *self {
            Self::Scalar(_) | Self::Load { .. } | Self::Position { .. } | Self::Given => ([0; 3], 0),
            Self::Gather { index: a, .. } | Self::Cast(a) | Self::Unary(_, a) => ([a, 0, 0], 1),
            Self::Binary(_, a, b) | Self::Fold(_, a, b) => ([a, b, 0], 2),
            Self::Select(a, b, c) => ([a, b, c], 3),
        };
        values.into_iter().take(count)
    }

    /// The same operation on other values.
    pub fn renumbered(self, mut new: impl FnMut(Value) -> Value) -> Self {
        match self {
            Self::Scalar(_) | Self::Load { .. } | Self::Position { .. } | Self::Given => self,
            Self::Gather { buffer, index } => Self::Gather { buffer, index: new(index) },
            Self::Cast(a) => Self::Cast(new(a)),
            Self::Unary(op, a) => Self::Unary(op, new(a)),
            Self::Binary(op, a, b) => Self::Binary(op, new(a), new(b)),
            Self::Select(a, b, c) => Self::Select(new(a), new(b), new(c)),
            Self::Fold(op, a, b) => Self::Fold(op, new(a), new(b)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// The type of the step's value.
    pub dtype: DType,
    pub op: Op,
}

/// A program without its sizes, addresses and scalars' values. Each pass of a remembered plan keeps its own.
pub struct Code {
    /// Each after its operands, and none twice.
    pub steps: Vec<Step>,
    /// Any step can be one, and more than once.
    pub results: Vec<Value>,
    prepared: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Code {
    pub fn new(steps: Vec<Step>, results: Vec<Value>) -> Counted<Self> {
        Counted::new(Self { steps, results, prepared: OnceLock::new() })
    }

    /// What the device made of it when it first ran.
    pub fn prepared<T: Any + Send + Sync>(&self, prepare: impl FnOnce() -> T) -> &T {
        self.prepared.get_or_init(|| Box::new(prepare())).downcast_ref().expect("one device's preparation")
    }

    /// For each step, how many folds lie on the longest way down from it, itself included.
    pub fn stages(&self) -> SmallVec<[u8; 32]> {
        let mut stages = SmallVec::<[u8; 32]>::new();
        for step in &self.steps {
            let below = step.op.operands().map(|operand| stages[operand as usize]).max().unwrap_or(0);
            stages.push(below + u8::from(matches!(step.op, Op::Fold(..))));
        }
        stages
    }

    /// The code for `results` alone. A step for which `instead` has an operation becomes that.
    pub fn excerpt(&self, results: &[Value], instead: impl Fn(Value) -> Option<Op>) -> Counted<Self> {
        let mut ops = vec![None; self.steps.len()];
        let mut waiting = results.to_vec();
        while let Some(value) = waiting.pop() {
            if ops[value as usize].is_none() {
                let op = instead(value).unwrap_or(self.steps[value as usize].op);
                waiting.extend(ops[value as usize].insert(op).operands());
            }
        }
        let number = |value: Value| ops[..value as usize].iter().flatten().count() as Value;
        let steps =
            ops.iter().zip(&self.steps).filter_map(|(&op, step)| Some(Step { op: op?.renumbered(number), ..*step }));
        Self::new(steps.collect(), results.iter().copied().map(number).collect())
    }
}

/// Computes the results of its code for each element of `shape`.
#[derive(Clone)]
pub struct Program {
    pub shape: Shape,
    pub code: Counted<Code>,
    pub scalars: SmallVec<[Scalar; 2]>,
    pub buffers: SmallVec<[Arc<Buffer>; 4]>,
    /// One for each `Load` and `Position`.
    pub accesses: SmallVec<[Access; 2]>,
}

impl Deref for Program {
    type Target = Code;

    fn deref(&self) -> &Code {
        &self.code
    }
}

impl Program {
    #[inline]
    pub fn new(shape: Shape, code: Counted<Code>) -> Self {
        Self { shape, code, scalars: SmallVec::new(), buffers: SmallVec::new(), accesses: SmallVec::new() }
    }

    /// A trace shows a pass with the least bytes that it must move, and why it takes in no more.
    #[inline]
    fn span(&self, primitive: &str, reason: Reason, written: impl FnOnce() -> usize) -> Option<trace::Span> {
        self.span_reading(0, primitive, reason, written)
    }

    #[inline]
    fn span_reading(
        &self,
        others: usize,
        primitive: &str,
        reason: Reason,
        written: impl FnOnce() -> usize,
    ) -> Option<trace::Span> {
        let read = trace::is_on().then(|| self.bytes_read() + others)?;
        let span = trace::span("pass", primitive)?.with_text("shape", self.shape).with("steps", self.steps.len());
        Some(span.with("bytes read", read).with("bytes written", written()).with_text("ends because", reason.text()))
    }

    fn bytes_written(&self, outputs: &[View]) -> usize {
        outputs
            .iter()
            .zip(&self.results)
            .map(|(output, &result)| output.layout.shape.len() * self.dtype(result).size())
            .sum()
    }

    #[inline]
    pub(crate) fn map(&self, device: DeviceRef, outputs: &[View], reason: Reason) -> Result<()> {
        if self.shape.is_empty() {
            return Ok(());
        }
        let _span = self.span("map", reason, || self.bytes_written(outputs));
        device.map(self, outputs)
    }

    #[inline]
    pub(crate) fn reduce(&self, device: DeviceRef, dims: Range<usize>, outputs: &[View], reason: Reason) -> Result<()> {
        let _span = self.span("reduce", reason, || self.bytes_written(outputs));
        device.reduce(self, dims, outputs)
    }

    /// Runs it on what `origin` makes of `inputs`.
    pub(crate) fn map_from(&self, origin: &Origin, inputs: &[Arc<Buffer>], to: &[View], reason: Reason) -> Result<()> {
        let is_loaded = |input: &Arc<Buffer>| self.buffers.iter().any(|own| Arc::ptr_eq(own, input));
        let others = inputs.iter().zip(&origin.bytes_read).filter(|(input, _)| !is_loaded(input));
        let others = others.map(|(_, bytes)| bytes).sum();
        let _span = self.span_reading(others, origin.name, reason, || self.bytes_written(to));
        (origin.run)(inputs, self.outlet(to))
    }

    /// A map that does nothing needs no kernel of its own.
    pub(crate) fn outlet<'a>(&'a self, outputs: &'a [View]) -> Outlet<'a> {
        match (&self.steps[..], outputs) {
            ([_given], [output]) => Outlet::Memory(&output.buffer),
            _ => Outlet::Map(self, outputs),
        }
    }

    pub(crate) fn scatter(&self, device: DeviceRef, output: &Buffer) -> Result<()> {
        let _span = self.span("scatter", Reason::Written, || self.shape.len() * self.result_dtype().size());
        device.scatter(self, output)
    }

    /// Runs another primitive on it.
    pub(crate) fn consume<T>(
        &self,
        primitive: &str,
        written: usize,
        run: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        let _span = self.span(primitive, Reason::Consumed, || written);
        run(self)
    }

    /// One whose result is `view`, broadcast.
    #[inline]
    pub fn reading(shape: Shape, dtype: DType, View { buffer, layout }: View) -> Self {
        static LOADS: LazyLock<[Counted<Code>; DType::ALL.len()]> = LazyLock::new(|| {
            DType::ALL.map(|dtype| Code::new(vec![Step { dtype, op: Op::Load { buffer: 0, access: 0 } }], vec![0]))
        });
        let mut program = Self::new(shape, LOADS[dtype as usize].clone());
        program.buffers.push(buffer);
        program.accesses.push(Access::from(&layout));
        program
    }

    /// One that folds `view`, by any operation on single values.
    pub(crate) fn folding(op: ReduceOp, shape: Shape, dtype: DType, View { buffer, layout }: View) -> Self {
        // A code serves one device, which keeps its preparation with it.
        type Known = Vec<(DeviceRef, ReduceOp, DType, Counted<Code>)>;
        static FOLDS: Lock<Known> = Lock::new(Vec::new());
        let (device, mut known) = (buffer.device(), FOLDS.lock());
        let found = known.iter().position(|own| (own.1, own.2) == (op, dtype) && device::same(own.0, device));
        let place = found.unwrap_or_else(|| {
            let steps = [Op::Load { buffer: 0, access: 0 }, Op::Fold(op, 0, 0)].map(|op| Step { dtype, op });
            known.push((device, op, dtype, Code::new(steps.into(), vec![1])));
            known.len() - 1
        });
        let mut program = Self::new(shape, known[place].3.clone());
        program.buffers.push(buffer);
        program.accesses.push(Access::from(&layout));
        program
    }

    /// One whose results are what `buffers` hold, packed: for a primitive's second pass over its own scratch memory.
    pub fn loading(shape: Shape, buffers: impl IntoIterator<Item = (DType, Arc<Buffer>)>) -> Self {
        let (dtypes, buffers): (Vec<_>, SmallVec<_>) = buffers.into_iter().unzip();
        let steps = (0..).zip(dtypes).map(|(n, dtype)| Step { dtype, op: Op::Load { buffer: n, access: n } }).collect();
        let (code, accesses) = (
            Code::new(steps, (0..buffers.len() as Value).collect()),
            buffers.iter().map(|_| Access::packed(shape)).collect(),
        );
        Self { buffers, accesses, ..Self::new(shape, code) }
    }

    /// The same over the box of `shape` at `corner`. Where that is 1 long, an edge may remain.
    pub fn part(&self, corner: &[usize; MAX_RANK], shape: Shape) -> Self {
        let mut part = Self { shape, ..self.clone() };
        for Access { offset, strides, edges } in &mut part.accesses {
            for (dim, &start) in corner.iter().enumerate().filter(|&(_, &start)| start > 0) {
                match edges.iter_mut().find(|edge| edge.dim == dim) {
                    Some(edge) => edge.start += edge.step * start as isize,
                    None => *offset = offset.wrapping_add_signed(start as isize * strides[dim]),
                }
            }
        }
        part
    }

    /// [`Program::loading`] over fresh scratch memory, with a buffer for each result of `like`.
    pub fn loading_scratch(device: DeviceRef, shape: Shape, like: &Self) -> Result<Self> {
        let dtypes = like.results.iter().map(|&result| like.dtype(result));
        let buffers = dtypes.map(|dtype| Ok((dtype, Arc::new(Buffer::scratch(device, shape.len() * dtype.size())?))));
        Ok(Self::loading(shape, buffers.collect::<Result<Vec<_>>>()?))
    }

    /// One whose result is `value` everywhere.
    pub fn filling(shape: Shape, value: Scalar) -> Self {
        let steps = vec![Step { dtype: value.dtype(), op: Op::Scalar(0) }];
        Self { scalars: SmallVec::from_iter([value]), ..Self::new(shape, Code::new(steps, vec![0])) }
    }

    /// For each step, whether its value is the same all along `dims`.
    pub fn per_line(&self, dims: Range<usize>) -> SmallVec<[bool; 32]> {
        let mut is_level = SmallVec::<[bool; 32]>::new();
        for step in &self.steps {
            is_level.push(match step.op {
                Op::Load { access, .. } | Op::Position { access } => {
                    let access = &self.accesses[access as usize];
                    dims.clone().all(|dim| access.strides[dim] == 0 && access.edge(dim).is_none())
                }
                Op::Fold(..) => true,
                op => op.operands().all(|operand| is_level[operand as usize]),
            });
        }
        is_level
    }

    pub fn dtype(&self, value: Value) -> DType {
        self.steps[value as usize].dtype
    }

    #[inline]
    pub fn is_scalar(&self, value: Value) -> bool {
        matches!(self.steps[value as usize].op, Op::Scalar(_))
    }

    /// The type of the first result.
    pub fn result_dtype(&self) -> DType {
        self.dtype(self.results[0])
    }
}
