//! A range of indices, as clients write it and as it applies to one dimension.

use std::fmt;

use ferrofire_core::{Result, ensure};

/// From `begin` to `end` inclusive. Negative positions count from the end of the dimension.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seq {
    pub begin: f64,
    pub end: f64,
    pub step: f64,
}

/// The coordinates `start + step * n` for `n < len`, all inside their dimension.
#[derive(Clone, Copy)]
pub struct Run {
    pub start: usize,
    pub step: isize,
    pub len: usize,
}

impl Run {
    pub fn whole(len: usize) -> Self {
        Self { start: 0, step: 1, len }
    }
}

impl Seq {
    /// All of a dimension.
    pub const SPAN: Self = Self { begin: 1.0, end: 1.0, step: 0.0 };

    #[inline]
    pub(super) fn resolve(self, dim: usize, extent: usize) -> Result<Run> {
        if self == Self::SPAN {
            return Ok(Run::whole(extent));
        }
        let absolute = |position: f64| if position.is_sign_negative() { position + extent as f64 } else { position };
        let (begin, end) = (absolute(self.begin), absolute(self.end));
        ensure!(begin >= 0.0 && end >= 0.0, Argument, "index {dim} is {self}, which starts before the array does");
        let steps = if begin == end { 0.0 } else { (end - begin) / self.step };
        ensure!(steps >= 0.0 && steps.is_finite(), Argument, "index {dim} is {self}, which never reaches its end");
        ensure!(begin.max(end) < extent as f64, Size, "index {dim} is {self}, but that dimension is {extent} long");
        ensure!(steps < 1.0 || self.step.abs() >= 1.0, Argument, "index {dim} is {self}, whose step is a fraction");
        // A longer step changes nothing, and could overflow a stride.
        let step = self.step.clamp(-1.0 - extent as f64, 1.0 + extent as f64) as isize;
        Ok(Run { start: begin as usize, step: if step == 0 { 1 } else { step }, len: steps as usize + 1 })
    }
}

impl fmt::Display for Seq {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seq({}, {}, {})", self.begin, self.end, self.step)
    }
}
