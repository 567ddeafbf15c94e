//! The same elements in other places. Movement is a map of indices: it stores nothing.

use super::expression::record;
use super::{Array, Contents, Place, joins, spread};
use crate::graph::{Kind, Operands, Shared};
use crate::{Access, EdgeRule, Layout, MAX_RANK, Result, Shape, device, ensure};

impl Array {
    /// Repeats its dimensions of extent 1 to fill `shape`. The result is lazy even if the shape is the same.
    pub fn broadcast_to(&self, shape: Shape) -> Result<Self> {
        ensure!(shape.broadcast(&self.0.shape)? == shape, Size, "{} does not broadcast to {shape}", self.shape());
        Ok(Self::lazy(shape, self.node()))
    }

    /// Lazily reads its elements in the order that `arrange` makes of its layout.
    pub fn rearranged(&self, arrange: impl FnOnce(&Layout) -> Layout) -> Result<Self> {
        let (node, layout) = self.snapshot();
        let layout = arrange(&layout);
        ensure!(layout.fits(node.shape.len()), Size, "{layout:?} reaches outside its array");
        self.reading(node, layout.shape, Some(Access::from(&layout)))
    }

    /// Lazily reads a box of `shape` whose corner lies at `starts`, and which may reach past the edges.
    pub fn window(&self, shape: Shape, starts: &[isize], rule: EdgeRule) -> Result<Self> {
        let (node, layout) = self.snapshot();
        let has_elements = !self.is_empty() && !shape.is_empty();
        self.reading(node, shape, has_elements.then(|| Access::window(&layout, &shape, starts, rule)).flatten())
    }

    /// With no access, zeros.
    fn reading(&self, node: Shared, shape: Shape, access: Option<Access>) -> Result<Self> {
        let Some(access) = access.filter(|_| !shape.is_empty()) else {
            return Ok(Self::zeros(self.device(), self.dtype(), shape));
        };
        let (node, access) = joins::shortcut(node, shape, access);
        let is_level = |dim: usize| access.strides[dim] == 0 && access.edge(dim).is_none();
        let least = (0..MAX_RANK).filter(|&dim| is_level(dim)).fold(shape, |least, dim| least.collapsed(dim..dim + 1));
        if least == node.shape && access == Access::packed(least) {
            return Ok(Self::lazy(shape, node));
        }
        record(self.device(), self.dtype(), least, Kind::Move(access), Operands::from_iter([node]))
            .map(|node| Self::lazy(shape, node))
    }

    /// Lazily reads the elements that `locate` numbers, given its layout, as `S32` or `S64`.
    pub fn gather(&self, locate: impl FnOnce(&Layout) -> Result<Self>) -> Result<Self> {
        let (node, layout) = self.snapshot();
        self.gathered(node, &locate(&layout)?)
    }

    /// Lazily reads the elements that `numbers` count to, in column-major order.
    pub fn pick(&self, numbers: &Self) -> Result<Self> {
        self.gathered(spread(&self.node(), self.shape()), numbers)
    }

    fn gathered(&self, node: Shared, positions: &Self) -> Result<Self> {
        ensure!(device::same(self.device(), positions.device()), WrongDevice, "the indices are on another device");
        if positions.is_empty() {
            return Ok(Self::zeros(self.device(), self.dtype(), positions.shape()));
        }
        ensure!(!self.is_empty(), Size, "an empty array has no elements to pick");
        let operands = Operands::from_iter([node, positions.node()]);
        let node = record(self.device(), self.dtype(), operands[1].shape, Kind::Gather, operands)?;
        Ok(Self::lazy(positions.shape(), node))
    }

    /// A part of it, as `arrange` makes of its layout. Each sees what is written to the other.
    pub fn view(&self, arrange: impl FnOnce(&Layout) -> Layout) -> Result<Self> {
        let Place { cell, layout, .. } = self.0.contents.lock().share(self.shape()).clone();
        let (len, is_stored) = {
            let node = cell.lock();
            (node.shape.len(), node.buffer().is_some())
        };
        let layout = arrange(&layout);
        ensure!(layout.fits(len), Size, "{layout:?} reaches outside its array");
        let contents = Contents::Shared(Place { cell, layout, is_view: true });
        Ok(Self::born(self.device(), self.dtype(), layout.shape, is_stored, contents))
    }

    /// The same elements in the same order under a shape with as many. Contiguous memory is shared.
    pub fn reshape(&self, shape: Shape) -> Result<Self> {
        ensure!(shape.len() == self.len(), Size, "{} and {shape} differ in their number of elements", self.shape());
        if shape == self.shape() {
            return Ok(self.clone());
        }
        // A fold gets memory anyway, which would otherwise be copied.
        let is_fold = |node: &Shared| node.with_recipe(|own| own.is_some_and(|own| matches!(own.kind, Kind::Fold(..))));
        let place = match &mut *self.0.contents.lock() {
            Contents::Lazy(node) if node.shape != self.shape() || !is_fold(node) => None,
            placed => Some(placed.share(self.shape()).clone()),
        };
        if let Some((layout, place)) = place.and_then(|place| Some((place.layout.reshaped(shape)?, place))) {
            return Ok(Self::new(self.device(), self.dtype(), shape, Contents::Shared(Place { layout, ..place })));
        }
        match self.constant() {
            Some(value) => Ok(Self::full(self.device(), value, shape)),
            None => self.reading(spread(&self.node(), self.shape()), shape, Some(Access::packed(shape))),
        }
    }
}
