//! Functions of elements, reductions, and the primitives that take a lazy array's program.
//!
//! Operands broadcast. Their types must be those that the operation documents: promotion is the caller's job.

use std::ops::Range;
use std::sync::Arc;

use super::{Array, Contents};
use crate::device::{self, Scan};
use crate::graph::{Kind, Mark, Named, Node, Operands, Shared};
use crate::plan::Reason;
use crate::{
    BinaryOp, Buffer, DType, DeviceRef, Layout, MAX_RANK, Program, ReduceOp, Result, Scalar, Shape, UnaryOp, View,
    ensure, run,
};

/// A node over `operands`, some of which are stored first if the graph would grow too deep or press on memory.
#[inline(always)]
pub(super) fn record(device: DeviceRef, dtype: DType, shape: Shape, kind: Kind, operands: Operands) -> Result<Shared> {
    ensure!(!dtype.is_double() || device.info().has_f64, NoDouble, "{} cannot compute in {dtype}", device.info().name);
    run::make_headroom(device, &kind, &operands)?;
    if let Some(manager) = device.pool().manager.get() {
        let is_computed = |node: &&Shared| node.buffer().is_none() && node.pinned() > 0;
        let computed: Operands = operands.iter().filter(is_computed).cloned().collect();
        let pinned = operands.iter().fold(0usize, |sum, operand| sum.saturating_add(operand.pinned()));
        if !computed.is_empty() && manager.is_pressed_by(device, pinned.min(device.info().memory))? {
            run::store(device, &computed)?;
        }
    }
    Ok(Node::new(device, dtype, shape, kind, operands))
}

impl Array {
    #[inline(always)]
    pub(super) fn lazy(shape: Shape, node: Shared) -> Self {
        Self::new(node.device, node.dtype, shape, Contents::Lazy(Named::new(node)))
    }

    #[inline]
    pub fn full(device: DeviceRef, value: Scalar, shape: Shape) -> Self {
        Self::lazy(shape, Node::new(device, value.dtype(), Shape::SCALAR, Kind::Scalar(value), Operands::new()))
    }

    pub fn zeros(device: DeviceRef, dtype: DType, shape: Shape) -> Self {
        Self::full(device, Scalar::from_integer(dtype, 0), shape)
    }

    /// The number that `layout` gives each element, as `S32` or `S64`.
    pub fn positions(device: DeviceRef, dtype: DType, layout: &Layout) -> Self {
        if layout.shape.is_empty() {
            return Self::zeros(device, dtype, layout.shape);
        }
        Self::lazy(layout.shape, Node::new(device, dtype, layout.shape, Kind::Position(layout.into()), Operands::new()))
    }

    /// 0, 1, 2, ... along `dim`, which is `extent` long; the other dimensions are 1.
    pub fn coordinates(device: DeviceRef, dtype: DType, dim: usize, extent: usize) -> Result<Self> {
        Ok(Self::positions(device, dtype, &Layout::packed(Shape::SCALAR.with(dim, extent)?)))
    }

    #[inline(always)]
    fn apply<const N: usize>(kind: Kind, dtype: DType, arrays: [&Self; N]) -> Result<Self> {
        let (device, shape) = Self::meet(&arrays)?;
        if shape.is_empty() {
            return Ok(Self::zeros(device, dtype, shape));
        }
        let (operands, mut least) = (Operands::from_iter(arrays.map(Self::node)), Shape::SCALAR);
        for operand in &operands {
            least.stretch(&operand.shape)?;
        }
        Ok(Self::lazy(shape, record(device, dtype, least, kind, operands)?))
    }

    /// The device that the arrays share, and the shape that they broadcast to.
    #[inline(always)]
    pub(super) fn meet(arrays: &[&Self]) -> Result<(DeviceRef, Shape)> {
        let (device, mut shape) = (arrays[0].device(), arrays[0].shape());
        for array in &arrays[1..] {
            ensure!(device::same(device, array.device()), WrongDevice, "the arrays are on different devices");
            shape.stretch(&array.0.shape)?;
        }
        Ok((device, shape))
    }

    pub fn unary(&self, op: UnaryOp) -> Result<Self> {
        Self::apply(Kind::Unary(op), op.result(self.dtype()), [self])
    }

    pub fn binary(&self, op: BinaryOp, other: &Self) -> Result<Self> {
        assert_eq!(self.dtype(), other.dtype(), "the operands of {op:?}");
        Self::apply(Kind::Binary(op), op.result(self.dtype()), [self, other])
    }

    /// `chosen` where this `B8` array is not zero, else `otherwise`.
    pub fn select(&self, chosen: &Self, otherwise: &Self) -> Result<Self> {
        assert_eq!((self.dtype(), chosen.dtype()), (DType::B8, otherwise.dtype()), "the operands of a selection");
        Self::apply(Kind::Select, chosen.dtype(), [self, chosen, otherwise])
    }

    /// One of the conversions that [`crate::Op::Cast`] lists.
    pub fn convert(&self, dtype: DType) -> Result<Self> {
        if dtype == self.dtype() { Ok(self.clone()) } else { Self::apply(Kind::Cast, dtype, [self]) }
    }

    /// The one value of an array that was made by [`Array::full`] and is still lazy.
    pub fn constant(&self) -> Option<Scalar> {
        let Contents::Lazy(node) = &*self.0.contents.lock() else { return None };
        node.is(Mark::Constant).then_some(node)?.with_recipe(|recipe| match recipe?.kind {
            Kind::Scalar(value) => Some(value),
            _ => None,
        })
    }

    /// Folds the neighbouring dimensions `dims`, none of them empty, to extent 1.
    pub fn reduce(&self, op: ReduceOp, dims: Range<usize>) -> Result<Self> {
        Self::fold(op, &[self], dims)
    }

    /// The fold of all its elements, on the host. Stored ones need no plan.
    pub fn total(&self, op: ReduceOp) -> Result<Scalar> {
        let (device, dtype, shape) = (self.device(), self.dtype(), self.shape());
        let (first, last) = (shape.iter().position(|&extent| extent > 1), shape.rank());
        let Some((first, view)) = first.zip(self.in_memory()) else {
            return self.reduce(op, 0..MAX_RANK)?.first();
        };
        let buffer = Arc::new(run::with_room(device, || Buffer::for_host(device, dtype.size()))?);
        let (output, mut bytes) = ([View { buffer, layout: Layout::packed(Shape::SCALAR) }], [0; 16]);
        Program::folding(op, shape, dtype, view).reduce(device, first..last, &output, Reason::Wanted)?;
        device.download(&mut bytes[..dtype.size()], &output[0].buffer, 0).map(|()| Scalar::from_bytes(dtype, &bytes))
    }

    /// The label of the least of these ranks along `dims`. See [`ReduceOp::Least`].
    pub fn least(&self, labels: &Self, dims: Range<usize>) -> Result<Self> {
        Self::fold(ReduceOp::Least, &[self, labels], dims)
    }

    #[inline(always)]
    fn fold(op: ReduceOp, arrays: &[&Self], mut dims: Range<usize>) -> Result<Self> {
        let ((device, space), folded) = (Self::meet(arrays)?, arrays[arrays.len() - 1]);
        assert!(!space[dims.clone()].contains(&0), "nothing to reduce");
        let (dtype, left) = (folded.dtype(), space.collapsed(dims.clone()));
        if space.is_empty() {
            return Ok(Self::zeros(device, dtype, left));
        }
        // Folds share a pass if their dimensions are the same, so those of extent 1 must not tell them apart.
        let is_long = |dim: &usize| space[*dim] > 1;
        match (dims.clone().find(is_long), dims.clone().rfind(is_long)) {
            (Some(first), Some(last)) => dims = first..last + 1,
            _ => return folded.broadcast_to(left),
        }
        let operands = arrays.iter().map(|array| array.node()).collect();
        let adds_planes = op == ReduceOp::Sum && dims.len() == 1 && space.has_planes(dims.start);
        let kind =
            if adds_planes { Kind::PlaneSum(dims.start, space[dims.start]) } else { Kind::Fold(op, dims, space) };
        Ok(Self::lazy(left, record(device, dtype, left, kind, operands)?))
    }

    /// The program whose results are `arrays`, for a primitive that does not store them.
    pub fn program(arrays: &[&Self]) -> Result<Program> {
        let (device, shape) = Self::meet(arrays)?;
        match arrays {
            [array] => array.program_over(shape),
            _ => run::consume(device, shape, &arrays.iter().map(|array| array.node()).collect::<Operands>()),
        }
    }

    /// The program for its values, broadcast to `shape`. Stored ones need no plan.
    #[inline]
    pub(super) fn program_over(&self, shape: Shape) -> Result<Program> {
        match self.in_memory() {
            Some(view) => Ok(Program::reading(shape, self.dtype(), view)),
            None => run::consume(self.device(), shape, &[self.node()]),
        }
    }

    /// Where its elements are, if its node is stored.
    #[inline(always)]
    pub(super) fn in_memory(&self) -> Option<View> {
        let contents = self.0.contents.lock();
        let buffer = contents.with_node(|node| node.buffer().cloned())?;
        Some(View { buffer, layout: contents.layout(self.shape()) })
    }

    /// For each slice after `rank` dimensions, how often this `S32` array has each value below `bins`, as a column.
    pub fn histogram(&self, rank: usize, bins: usize) -> Result<Self> {
        Self::generate(self.device(), DType::U32, self.shape().collapsed(0..rank).with(0, bins)?, |output| {
            Self::program(&[self])?
                .consume("histogram", output.bytes(), |program| self.device().histogram(program, rank, bins, output))
        })
    }

    /// Running totals, which also begin anew wherever the `B8` array `heads` is not zero.
    pub fn scan(&self, scan: Scan, heads: Option<&Self>) -> Result<Self> {
        let (device, shape) = (self.device(), self.shape());
        Self::generate(device, self.dtype(), shape, |output| {
            let run = |arrays: &[&Self]| {
                Self::program(arrays)?.consume("scan", self.bytes(), |program| device.scan(program, scan, output))
            };
            if heads.is_none() && shape.rank() <= scan.dim + 1 {
                return run(&[self]);
            }
            let along = Self::coordinates(device, DType::index_for(shape[scan.dim]), scan.dim, shape[scan.dim])?;
            let firsts = along.binary(BinaryOp::Eq, &Self::zeros(device, along.dtype(), Shape::SCALAR))?;
            let heads = heads.map_or(Ok(firsts.clone()), |heads| heads.binary(BinaryOp::Or, &firsts))?;
            run(&[self, &heads])
        })
    }

    /// A packed copy with each of `values` folded into the element that `positions` numbers. See [`device::Fused::folds_at`].
    pub fn folded_at(&self, op: ReduceOp, values: &Self, positions: &Self) -> Result<Self> {
        let result = self.copy()?;
        let output = result.stored()?.buffer;
        let fold = |program: &Program| self.device().fold_at(program, op, &output, self.len());
        Self::program(&[values, positions])?.consume("scatter", values.bytes(), fold).map(|()| result)
    }

    /// [`crate::device::Shortcuts::spread`] of these weights, if the device has that.
    pub fn spread_at(&self, [x, y, z]: [&Self; 3], bins: [usize; 3]) -> Result<Option<Self>> {
        let Some(shortcuts) = self.device().shortcuts() else { return Ok(None) };
        let shape = Shape::new(&[bins[0], bins[1], bins[2], self.shape().split(0..2)[2]])?;
        let spread = |output: &Buffer| {
            Self::program(&[self, x, y, z])?.consume("histogram", output.bytes(), |program| {
                shortcuts.spread(program, bins, output);
                Ok(())
            })
        };
        Self::generate(self.device(), DType::F32, shape, spread).map(Some)
    }

    /// The numbers, as a `U32` column, of the elements of this `B8` array that are not zero. It has 1 to 2^32.
    pub fn compact(&self) -> Result<Self> {
        let program = Self::program(&[self])?;
        let (numbers, count) = program.consume("compact", 0, |program| self.device().compact(program))?;
        Self::from_buffer(numbers, DType::U32, Layout::packed(Shape::new(&[count])?))
    }
}
