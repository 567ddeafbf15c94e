//! Lazy arrays, and the passes that consume them.
//!
//! Operands broadcast. Their types must be those that the operation documents: promotion is the caller's job.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Array, Contents};
use crate::device::{self, ReduceOp, Scan};
use crate::graph::{self, Kind, Named, Node};
use crate::sync::Counted;
use crate::{
    Access, BinaryOp, Buffer, DType, DeviceRef, EdgeRule, Layout, Program, Result, Scalar, Shape, UnaryOp, ensure,
};

impl Array {
    fn lazy(device: DeviceRef, shape: Shape, node: Counted<Node>) -> Self {
        Self::new(device, node.dtype, shape, Contents::Lazy(Named::new(node)))
    }

    pub fn full(device: DeviceRef, value: Scalar, shape: Shape) -> Self {
        Self::lazy(device, shape, Node::leaf(value.dtype(), Shape::SCALAR, Kind::Scalar(value)))
    }

    pub fn zeros(device: DeviceRef, dtype: DType, shape: Shape) -> Self {
        Self::full(device, Scalar::from_integer(dtype, 0), shape)
    }

    /// The number that `layout` gives each element, as `S32` or `S64`.
    pub fn positions(device: DeviceRef, dtype: DType, layout: &Layout) -> Self {
        Self::lazy(device, layout.shape, Node::leaf(dtype, layout.shape, Kind::Position(layout.into())))
    }

    /// 0, 1, 2, ... along `dim`, which is `extent` long; the other dimensions are 1.
    pub fn coordinates(device: DeviceRef, dtype: DType, dim: usize, extent: usize) -> Result<Self> {
        Ok(Self::positions(device, dtype, &Layout::packed(Shape::SCALAR.with(dim, extent)?)))
    }

    /// The expression for its values as they are now.
    pub(super) fn node(&self) -> Counted<Node> {
        match &*self.0.contents.lock() {
            Contents::Lazy(node) => Counted::clone(node),
            Contents::Stored(stored) => {
                Node::leaf(self.dtype(), self.shape(), Kind::Load(stored.storage.claim(), (&stored.layout).into()))
            }
        }
    }

    fn apply(kind: Kind, dtype: DType, operands: &[&Self]) -> Result<Self> {
        let (device, shape) = Self::meet(operands)?;
        if shape.is_empty() {
            return Ok(Self::zeros(device, dtype, shape));
        }
        let nodes = operands.iter().map(|operand| operand.node()).collect();
        Ok(Self::lazy(device, shape, graph::extend(device, dtype, kind, nodes)?))
    }

    /// The device that the arrays share, and the shape that they broadcast to.
    #[inline(always)]
    fn meet(arrays: &[&Self]) -> Result<(DeviceRef, Shape)> {
        let (device, mut shape) = (arrays[0].device(), arrays[0].shape());
        for array in &arrays[1..] {
            ensure!(device::same(device, array.device()), WrongDevice, "the arrays are on different devices");
            shape.stretch(&array.0.shape)?;
        }
        Ok((device, shape))
    }

    pub fn unary(&self, op: UnaryOp) -> Result<Self> {
        Self::apply(Kind::Unary(op), op.result(self.dtype()), &[self])
    }

    pub fn binary(&self, op: BinaryOp, other: &Self) -> Result<Self> {
        assert_eq!(self.dtype(), other.dtype(), "the operands of {op:?}");
        Self::apply(Kind::Binary(op), op.result(self.dtype()), &[self, other])
    }

    /// `chosen` where this `B8` array is not zero, else `otherwise`.
    pub fn select(&self, chosen: &Self, otherwise: &Self) -> Result<Self> {
        assert_eq!((self.dtype(), chosen.dtype()), (DType::B8, otherwise.dtype()), "the operands of a selection");
        Self::apply(Kind::Select, chosen.dtype(), &[self, chosen, otherwise])
    }

    /// One of the conversions that [`crate::Op::Cast`] lists.
    pub fn convert(&self, dtype: DType) -> Result<Self> {
        if dtype == self.dtype() { Ok(self.clone()) } else { Self::apply(Kind::Cast, dtype, &[self]) }
    }

    /// Repeats its dimensions of extent 1 to fill `shape`. The result is lazy even if the shape is the same.
    pub fn broadcast_to(&self, shape: Shape) -> Result<Self> {
        ensure!(shape.broadcast(&self.0.shape)? == shape, Size, "{} does not broadcast to {shape}", self.shape());
        Ok(Self::lazy(self.device(), shape, self.node()))
    }

    /// Lazily reads its stored elements in the order that `arrange` makes of its layout.
    pub fn rearranged(&self, arrange: impl FnOnce(&Layout) -> Layout) -> Result<Self> {
        let view = self.view(arrange)?;
        view.broadcast_to(view.shape())
    }

    /// Lazily reads a box of `shape` whose corner lies at `starts`, and which may reach past the edges.
    pub fn window(&self, shape: Shape, starts: &[isize], rule: EdgeRule) -> Result<Self> {
        if self.is_empty() || shape.is_empty() {
            return Ok(Self::zeros(self.device(), self.dtype(), shape));
        }
        let stored = self.contents()?;
        Ok(match Access::window(&stored.layout, &shape, starts, rule) {
            Some(access) => Self::lazy(
                self.device(),
                shape,
                Node::leaf(self.dtype(), shape, Kind::Load(stored.storage.claim(), access)),
            ),
            None => Self::zeros(self.device(), self.dtype(), shape),
        })
    }

    /// Lazily reads the elements of its buffer that `locate` numbers, given its layout, as `S32` or `S64`.
    pub fn gather(&self, locate: impl FnOnce(&Layout) -> Result<Self>) -> Result<Self> {
        let stored = self.contents()?;
        let positions = locate(&stored.layout)?;
        ensure!(!self.is_empty() || positions.is_empty(), Size, "an empty array has no elements to pick");
        ensure!(device::same(self.device(), positions.device()), WrongDevice, "the indices are on another device");
        Self::apply(Kind::Gather(stored.storage.claim()), self.dtype(), &[&positions])
    }

    /// The one value of an array that was made by [`Array::full`] and is still lazy.
    pub fn constant(&self) -> Option<Scalar> {
        let Contents::Lazy(node) = &*self.0.contents.lock() else { return None };
        match node.recipe.lock().kind {
            Kind::Scalar(value) => Some(value),
            _ => None,
        }
    }

    /// The program whose results are `arrays`, for a primitive that does not store them.
    pub fn program(arrays: &[&Self]) -> Result<Program> {
        if let [array] = arrays {
            return array.program_over(array.shape());
        }
        let (device, shape) = Self::meet(arrays)?;
        let roots: SmallVec<[_; 3]> = arrays.iter().map(|array| array.node()).collect();
        graph::consume(device, shape, &roots)
    }

    /// The program for its values, broadcast to `shape`. Stored ones need no graph.
    pub(super) fn program_over(&self, shape: Shape) -> Result<Program> {
        let node = match &*self.0.contents.lock() {
            Contents::Stored(stored) => return Ok(Program::reading(shape, self.dtype(), stored.view())),
            Contents::Lazy(node) => Counted::clone(node),
        };
        graph::consume(self.device(), shape, &[node])
    }

    /// Folds the neighbouring dimensions `dims`, none of them empty, to extent 1.
    pub fn reduce(&self, op: ReduceOp, dims: Range<usize>) -> Result<Self> {
        Self::reduce_together([self], op, dims).map(|[total]| total)
    }

    /// [`Array::reduce`] for an operation on tuples.
    pub fn reduce_together<const N: usize>(arrays: [&Self; N], op: ReduceOp, dims: Range<usize>) -> Result<[Self; N]> {
        let (device, shape) = Self::meet(&arrays)?;
        assert!(!shape[dims.clone()].contains(&0), "nothing to reduce");
        let left = shape.collapsed(dims.clone());
        if shape.is_empty() {
            return Ok(arrays.map(|array| Self::zeros(device, array.dtype(), left)));
        }
        let mut buffers = SmallVec::<[_; N]>::new();
        for array in arrays {
            buffers.push(Buffer::for_elements(device, left.len(), array.dtype())?);
        }
        let outputs = std::array::from_fn::<_, N, _>(|n| &buffers[n]);
        let written = arrays.iter().map(|array| left.len() * array.dtype().size()).sum();
        Self::program(&arrays)?.run("reduce", written, |program| device.reduce(program, op, dims, &outputs))?;
        let mut totals = arrays.map(Self::clone);
        for (total, buffer) in totals.iter_mut().zip(buffers) {
            *total = Self::from_buffer(buffer, total.dtype(), Layout::packed(left))?;
        }
        Ok(totals)
    }

    /// For each slice after `rank` dimensions, how often this `S32` array has each value below `bins`, as a column.
    pub fn histogram(&self, rank: usize, bins: usize) -> Result<Self> {
        Self::generate(self.device(), DType::U32, self.shape().collapsed(0..rank).with(0, bins)?, |output| {
            Self::program(&[self])?
                .run("histogram", output.bytes(), |program| self.device().histogram(program, rank, bins, output))
        })
    }

    /// Running totals, which also begin anew wherever the `B8` array `heads` is not zero.
    pub fn scan(&self, scan: Scan, heads: Option<&Self>) -> Result<Self> {
        let (device, shape) = (self.device(), self.shape());
        Self::generate(device, self.dtype(), shape, |output| {
            let run = |arrays: &[&Self]| {
                Self::program(arrays)?.run("scan", self.bytes(), |program| device.scan(program, scan, output))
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

    /// The numbers, as a `U32` column, of the elements of this `B8` array that are not zero. It has 1 to 2^32.
    pub fn compact(&self) -> Result<Self> {
        let (numbers, count) = Self::program(&[self])?.run("compact", 0, |program| self.device().compact(program))?;
        Self::from_buffer(numbers, DType::U32, Layout::packed(Shape::new(&[count])?))
    }
}
