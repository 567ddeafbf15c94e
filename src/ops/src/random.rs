//! Random arrays.

use std::sync::Arc;

use ferrofire_core::device::Draw;
use ferrofire_core::{Array, DType, DeviceRef, Lock, Result, Shape};

/// A position in a stream of random numbers. Clones share it.
#[derive(Clone, Default)]
pub struct Engine(Arc<Lock<Position>>);

#[derive(Clone, Copy, Default)]
struct Position {
    seed: u64,
    counter: u64,
}

impl Engine {
    pub fn uniform(&self, device: DeviceRef, dtype: DType, shape: Shape) -> Result<Array> {
        let len = shape.len() * if dtype.is_complex() { 2 } else { 1 };
        Array::generate(device, dtype, shape, |output| {
            let Position { seed, counter } = self.advance(len);
            device.random(Draw { dtype: dtype.real(), len, seed, counter }, output)
        })
    }

    fn advance(&self, len: usize) -> Position {
        let mut position = self.0.lock();
        let start = *position;
        position.counter = start.counter.wrapping_add(len as u64);
        start
    }
}
