//! Changing an array. Every array that shares its memory sees the change; lazy ones keep the values that it had.

use std::sync::Arc;

use super::expression::record;
use super::{Array, Contents, joins};
use crate::graph::{Kind, Mark, Named, Node, Operands, Shared};
use crate::plan::Reason;
use crate::run::{self, Turn};
use crate::sync::Counted;
use crate::{Layout, Program, Result, View, device, ensure};

/// An array's elements, for a primitive to write while this lasts.
pub struct Writable {
    view: View,
    _turn: Turn<'static>,
}

impl std::ops::Deref for Writable {
    type Target = View;

    fn deref(&self) -> &View {
        &self.view
    }
}

impl Array {
    /// Its elements, once no expression would see a write to them.
    pub fn writable(&self) -> Result<Writable> {
        if let Some(writable) = self.writable_now() {
            return Ok(writable);
        }
        if self.is_empty() {
            return Ok(Writable { view: self.stored()?, _turn: self.device().pool().watch.turn(false) });
        }
        self.eval()?;
        run::release_readers(&self.snapshot().0)?;
        let turn = self.device().pool().watch.turn(true);
        loop {
            self.eval()?;
            if let Some(view) = self.unread() {
                return Ok(Writable { view, _turn: turn });
            }
            let (old, layout) = self.snapshot();
            let Some(buffer) = old.buffer() else { continue };
            let buffer = run::copied(buffer, old.dtype, old.shape)?;
            if self.replace_node(&old, Node::stored(Arc::clone(&buffer), old.dtype, old.shape)) {
                return Ok(Writable { view: View { buffer, layout }, _turn: turn });
            }
        }
    }

    #[inline(always)]
    fn writable_now(&self) -> Option<Writable> {
        let turn = self.device().pool().watch.turn(false);
        self.unread().map(|view| Writable { view, _turn: turn })
    }

    /// Its elements, if they are stored and nothing else reads them. Memory whose address a client has cannot move.
    #[inline(always)]
    fn unread(&self) -> Option<View> {
        let contents = self.0.contents.lock();
        let free = |node: &Named| {
            node.buffer().filter(|buffer| node.is_alone() && buffer.is_alone() || buffer.is_exposed()).cloned()
        };
        let buffer = contents.with_node(free).filter(|_| !matches!(*contents, Contents::Lazy(_)))?;
        Some(View { buffer, layout: contents.layout(self.shape()) })
    }

    /// Returns false if another thread has written to it meanwhile.
    fn replace_node(&self, old: &Shared, new: Shared) -> bool {
        let swap =
            |current: &mut Named| Counted::ptr_eq(current, old).then(|| std::mem::replace(current, Named::new(new)));
        let replaced = match &mut *self.0.contents.lock() {
            Contents::Lazy(_) => None,
            Contents::Own(current) => swap(current),
            Contents::Shared(place) => swap(&mut place.cell.lock()),
        };
        replaced.is_some()
    }

    /// Whether a write to it would reach another array, or have to move it away from an expression.
    pub fn is_shared(&self) -> bool {
        let arrays = match &*self.0.contents.lock() {
            Contents::Shared(place) => Counted::strong_count(&place.cell),
            _ => 1,
        };
        arrays > 1 || self.holders() > 1 && !self.is_exposed()
    }

    /// [`Self::is_shared`], once the results that clients take to be stored have let go of it.
    pub fn stays_shared(&self) -> Result<bool> {
        if !self.is_shared() {
            return Ok(false);
        }
        if let Some(node) = Some(self.snapshot().0).filter(|node| node.buffer().is_some()) {
            run::catch_up_on(&node)?;
        }
        Ok(self.is_shared())
    }

    /// Whether a client has the address of its memory.
    pub fn is_exposed(&self) -> bool {
        self.0.contents.lock().with_node(|node| node.buffer().is_some_and(|buffer| buffer.is_exposed()))
    }

    /// Its elements, for a client that is given their address. The memory never moves again.
    pub fn expose(&self) -> Result<View> {
        run::catch_up(self.device())?;
        let view = self.writable()?;
        view.buffer.expose();
        self.snapshot().0.mark(Mark::Exposed);
        Ok(view.clone())
    }

    /// Makes it another name for `other`, which has its shape, type and device. Its old memory is left alone.
    pub fn rebind(&self, other: Self) {
        assert_eq!((self.shape(), self.dtype()), (other.shape(), other.dtype()), "rebinding an array");
        let other = other.into_distinct();
        std::mem::swap(&mut *self.0.contents.lock(), &mut *other.0.contents.lock());
    }

    /// Gives it, and no other array, the values of `source`, which has its shape and type.
    pub fn overwrite(&self, source: Self) -> Result<()> {
        if self.is_exposed() && !self.is_shared() {
            return self.assign(|whole| *whole, &source);
        }
        source.settle()?;
        self.rebind(source);
        Ok(())
    }

    /// Another array with the same values, which writes to neither change for the other. It is copied only if need be.
    pub fn detached(&self) -> Result<Self> {
        if self.is_exposed() { self.copy() } else { self.broadcast_to(self.shape()).map(Self::promised) }
    }

    /// Writes `source`, broadcast, to the part that `arrange` makes of its layout.
    pub fn assign(&self, arrange: impl Fn(&Layout) -> Layout, source: &Self) -> Result<()> {
        assert_eq!(self.dtype(), source.dtype(), "the source of an assignment");
        let part_of = |layout: &Layout, len: usize| {
            let part = arrange(layout);
            ensure!(part.fits(len), Size, "{part:?} reaches outside its array");
            let shape = part.shape;
            ensure!(
                shape.broadcast(&source.shape())? == shape,
                Size,
                "{} does not broadcast to {shape}",
                source.shape()
            );
            Ok(part)
        };
        ensure!(device::same(self.device(), source.device()), WrongDevice, "the source is on another device");
        // Between stored arrays there is nothing to plan.
        if let Some(from) = source.in_memory()
            && let Some(to) = self.writable_now().filter(|to| !Arc::ptr_eq(&to.buffer, &from.buffer))
        {
            let layout = part_of(&to.layout, to.buffer.bytes() / self.dtype().size())?;
            let program = Program::reading(layout.shape, self.dtype(), from);
            return program.map(self.device(), &[View { buffer: Arc::clone(&to.buffer), layout }], Reason::Written);
        }
        self.write(|layout, len| {
            let part = part_of(layout, len)?;
            Ok((!part.shape.is_empty()).then(|| (Kind::Assign(Box::new(part)), Operands::from_iter([source.node()]))))
        })
    }

    /// Writes `source` to the elements that `locate` numbers, given its layout, as `S32` or `S64`.
    pub fn scatter(&self, locate: impl Fn(&Layout) -> Result<Self>, source: &Self) -> Result<()> {
        assert_eq!(self.dtype(), source.dtype(), "the source of a scatter");
        self.write(|layout, _| {
            let positions = locate(layout)?;
            let (_, space) = Self::meet(&[source, &positions])?;
            Ok((!space.is_empty())
                .then(|| (Kind::Scatter(space), Operands::from_iter([source.node(), positions.node()]))))
        })
    }

    /// `describe` is given the layout and the length of the node, and answers with the write, if there is any.
    ///
    /// A write waits while expressions hold the old values. Most are temporaries, and then it can be made in place.
    fn write(&self, describe: impl Fn(&Layout, usize) -> Result<Option<(Kind, Operands)>>) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        self.0.contents.lock().own(self.shape());
        loop {
            let (old, layout) = self.snapshot();
            let Some((kind, mut operands)) = describe(&layout, old.shape.len())? else { return Ok(()) };
            let is_unread = old.buffer().is_some() && Counted::strong_count(&old) == 2;
            let joined =
                if let Kind::Assign(part) = &kind { joins::with_planes(&old, part, &operands[0]) } else { None };
            let (kind, operands) = joined.unwrap_or_else(|| {
                operands.insert(0, old.clone());
                (kind, operands)
            });
            let new = record(self.device(), self.dtype(), old.shape, kind, operands)?;
            if self.replace_node(&old, new.clone()) {
                drop(old);
                let outcome = match is_unread || new.is(Mark::Exposed) {
                    true => run::store(self.device(), std::slice::from_ref(&new)),
                    false if new.is(Mark::Joined) => run::promise(&new),
                    false => run::defer(&new),
                };
                return outcome.inspect_err(|_| self.undo(&new));
            }
        }
    }

    /// Takes back a write that could not be made.
    fn undo(&self, write: &Shared) {
        if let Some(mut recipe) = write.recipe().filter(|recipe| recipe.kind.is_write()) {
            self.replace_node(write, recipe.operands.swap_remove(0));
        }
    }
}
