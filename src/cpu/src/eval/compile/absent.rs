//! On this processor no code is made, and the loops serve for every step.

use ferrofire_core::{Code, Value};

use super::evaluator::Slot;

pub const MOST_LANES: usize = 1;

pub fn takes(_: &Code, _: Value) -> bool {
    false
}

pub enum Compiled {}

impl Compiled {
    pub fn new(_: &Code, _: &[Value], _: &[Value], _: &dyn Fn(Value) -> bool) -> Option<Self> {
        None
    }

    pub fn frame_lines(&self) -> usize {
        match *self {}
    }

    pub unsafe fn call(&self, _: *const Slot, _: usize, _: *mut u8) {
        match *self {}
    }
}
