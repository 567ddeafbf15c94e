//! Changing an array. Lazy arrays that were made from it keep the values it had.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Array, Contents};
use crate::sync::Counted;
use crate::{Buffer, Layout, Result, View, device, ensure, graph};

/// Who sees a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// Every array on the same memory.
    Shared,
    /// This array alone, which is copied first if it shares its memory.
    Private,
}

impl Array {
    /// Its elements, ready to be written.
    pub fn writable(&self, sharing: Sharing) -> Result<View> {
        if sharing == Sharing::Private {
            self.eval()?;
            if self.is_shared() {
                self.rebind(&self.copy()?);
            }
        }
        let stored = self.contents()?;
        Ok(View { buffer: stored.storage.writable()?, layout: stored.layout })
    }

    /// Whether a write to its memory would reach another array, or have to move it away from an expression.
    pub fn is_shared(&self) -> bool {
        match &*self.0.contents.lock() {
            Contents::Lazy(_) => false,
            Contents::Stored(stored) if stored.storage.is_exposed() => stored.storage.arrays() > 1,
            Contents::Stored(stored) => stored.storage.holders() > 1,
        }
    }

    /// Its elements, for a client that is given their address. The memory never moves again.
    pub fn expose(&self) -> Result<View> {
        let view = self.writable(Sharing::Shared)?;
        view.buffer.expose();
        Ok(view)
    }

    /// Makes it another name for `other`, which has its shape, type and device. Its old memory is left alone.
    pub fn rebind(&self, other: &Self) {
        assert_eq!((self.shape(), self.dtype()), (other.shape(), other.dtype()), "rebinding an array");
        let contents = other.0.contents.lock().clone();
        self.0.contents.replace(contents);
    }

    /// Gives it, and no other array, the values of `source`, which has its shape and type.
    pub fn overwrite(&self, source: &Self) -> Result<()> {
        let exposed = matches!(&*self.0.contents.lock(), Contents::Stored(stored) if stored.storage.is_exposed());
        if exposed && !self.is_shared() {
            return self.assign(Sharing::Shared, |whole| *whole, source);
        }
        source.settle()?;
        self.rebind(source);
        Ok(())
    }

    /// Writes `source`, broadcast, to the part that `arrange` makes of its layout.
    pub fn assign(&self, sharing: Sharing, arrange: impl FnOnce(&Layout) -> Layout, source: &Self) -> Result<()> {
        let source = source.apart_from(self)?;
        let View { buffer, layout } = self.writable(sharing)?;
        let part = arrange(&layout);
        ensure!(part.fits(buffer.bytes() / self.dtype().size()), Size, "{part:?} reaches outside its buffer");
        self.write_part(&View { buffer, layout: part }, &source)
    }

    /// Writes `source` to the elements of its buffer that `locate` numbers, given its layout, as `S32` or `S64`.
    ///
    /// Arrays that `locate` reads must be [`Array::apart_from`] this one.
    pub fn scatter(&self, sharing: Sharing, locate: impl FnOnce(&Layout) -> Result<Self>, source: &Self) -> Result<()> {
        assert_eq!(self.dtype(), source.dtype(), "the source of a scatter");
        let source = source.apart_from(self)?;
        let target = self.writable(sharing)?;
        let program = Self::program(&[&source, &locate(&target.layout)?])?;
        match program.shape.len() * self.dtype().size() {
            0 => Ok(()),
            written => program.run("scatter", written, |program| self.device().scatter(program, &target.buffer)),
        }
    }

    /// The same values in a form that does not read the memory of `target`.
    pub fn apart_from(&self, target: &Self) -> Result<Cow<'_, Self>> {
        let buffer = target.with_stored(|stored| stored.storage.buffer())?;
        if !self.reads(&buffer) {
            return Ok(Cow::Borrowed(self));
        }
        // Storing it ends its claim, which would otherwise make the write copy all of the target.
        self.eval()?;
        if self.reads(&buffer) { self.copy().map(Cow::Owned) } else { Ok(Cow::Borrowed(self)) }
    }

    fn reads(&self, buffer: &Arc<Buffer>) -> bool {
        let node = match &*self.0.contents.lock() {
            Contents::Stored(stored) => return stored.storage.holds(buffer),
            Contents::Lazy(node) => Counted::clone(node),
        };
        graph::reads(&node, buffer)
    }

    pub(super) fn write_part(&self, part: &View, source: &Self) -> Result<()> {
        assert_eq!(self.dtype(), source.dtype(), "the source of an assignment");
        let shape = part.layout.shape;
        ensure!(device::same(self.device(), source.device()), WrongDevice, "the source is on another device");
        ensure!(shape.broadcast(&source.shape())? == shape, Size, "{} does not broadcast to {shape}", source.shape());
        if shape.is_empty() {
            return Ok(());
        }
        let program = source.program_over(shape)?;
        program.run("map", shape.len() * self.dtype().size(), |program| {
            self.device().map(program, std::slice::from_ref(part))
        })
    }
}
