//! The flat form of a graph, which is what devices run.

use std::sync::Arc;

use super::{Access, BinaryOp, UnaryOp};
use crate::{Buffer, DType, DeviceRef, Layout, Result, Scalar, Shape, View, trace};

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
}

impl Op {
    pub fn operands(&self) -> impl Iterator<Item = Value> + use<> {
        let (values, count) = match *self {
            Self::Scalar(_) | Self::Load { .. } | Self::Position { .. } => ([0; 3], 0),
            Self::Gather { index: a, .. } | Self::Cast(a) | Self::Unary(_, a) => ([a, 0, 0], 1),
            Self::Binary(_, a, b) => ([a, b, 0], 2),
            Self::Select(a, b, c) => ([a, b, c], 3),
        };
        values.into_iter().take(count)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// The type of the step's value.
    pub dtype: DType,
    pub op: Op,
}

/// Computes `results` for each element of `shape`.
///
/// `steps` and `results` hold no size, address or scalar's value, so they can key a cache of compiled code.
pub struct Program {
    pub shape: Shape,
    /// Each after its operands, and none twice.
    pub steps: Vec<Step>,
    /// Any step can be one, and more than once.
    pub results: Vec<Value>,
    pub scalars: Vec<Scalar>,
    pub buffers: Vec<Arc<Buffer>>,
    /// One for each `Load` and `Position`.
    pub accesses: Vec<Access>,
}

impl Program {
    /// Runs a primitive on it. A trace shows the pass with the least bytes that it must move.
    #[inline]
    pub(crate) fn run<T>(&self, primitive: &str, written: usize, run: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let _span = trace::span("pass", primitive).map(|span| {
            let span = span.with_text("shape", self.shape).with("steps", self.steps.len());
            span.with("bytes read", self.bytes_read()).with("bytes written", written)
        });
        run(self)
    }

    fn bytes_read(&self) -> usize {
        let mut bytes = vec![0; self.buffers.len()];
        for step in &self.steps {
            if let Op::Load { buffer, .. } | Op::Gather { buffer, .. } = step.op {
                bytes[buffer as usize] += self.shape.len() * step.dtype.size();
            }
        }
        bytes.into_iter().zip(&self.buffers).map(|(bytes, buffer)| bytes.min(buffer.bytes())).sum()
    }

    /// One whose result is `view`, broadcast.
    #[inline]
    pub(crate) fn reading(shape: Shape, dtype: DType, View { buffer, layout }: View) -> Self {
        let steps = vec![Step { dtype, op: Op::Load { buffer: 0, access: 0 } }];
        let (buffers, accesses) = (vec![buffer], vec![Access::from(&layout)]);
        Self { shape, steps, results: vec![0], scalars: Vec::new(), buffers, accesses }
    }

    /// One whose results are what `buffers` hold, packed: for a primitive's second pass over its own scratch memory.
    pub fn loading(shape: Shape, buffers: impl IntoIterator<Item = (DType, Arc<Buffer>)>) -> Self {
        let (dtypes, buffers): (Vec<_>, Vec<_>) = buffers.into_iter().unzip();
        let load = |(n, dtype)| Step { dtype, op: Op::Load { buffer: n, access: n } };
        Self {
            shape,
            steps: (0..).zip(dtypes).map(load).collect(),
            results: (0..buffers.len() as Value).collect(),
            scalars: Vec::new(),
            accesses: vec![Access::from(&Layout::packed(shape)); buffers.len()],
            buffers,
        }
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
        Self { steps, results: vec![0], scalars: vec![value], ..Self::loading(shape, []) }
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
