//! Random arrays.

use std::sync::Arc;

use ferrofire_core::device::{Distribution, Draw, Generator};
use ferrofire_core::{Array, DType, DeviceRef, Lock, Result, Shape, ensure};

/// A generator and a position in its stream. A clone is the same engine; [`Engine::retain`] makes another.
#[derive(Clone, Default)]
pub struct Engine {
    generator: Arc<Lock<Generator>>,
    position: Arc<Lock<Position>>,
}

#[derive(Clone, Copy, Default)]
struct Position {
    seed: u64,
    counter: u64,
}

impl Engine {
    pub fn new(generator: Generator, seed: u64) -> Self {
        Self { generator: Arc::new(Lock::new(generator)), position: Arc::new(Lock::new(Position { seed, counter: 0 })) }
    }

    /// An engine that shares this one's seed and position, but chooses its own generator.
    pub fn retain(&self) -> Self {
        Self { generator: Arc::new(Lock::new(self.generator())), position: Arc::clone(&self.position) }
    }

    pub fn generator(&self) -> Generator {
        *self.generator.lock()
    }

    pub fn set_generator(&self, generator: Generator) {
        self.generator.replace(generator);
    }

    pub fn seed(&self) -> u64 {
        self.position.lock().seed
    }

    /// Goes back to the start of the stream.
    pub fn set_seed(&self, seed: u64) {
        self.position.replace(Position { seed, counter: 0 });
    }

    pub fn draw(&self, distribution: Distribution, device: DeviceRef, dtype: DType, shape: Shape) -> Result<Array> {
        ensure!(!shape.is_empty(), Size, "dims is {shape}, but must have elements");
        let is_defined = distribution == Distribution::Uniform || dtype.is_float();
        ensure!(is_defined, Type, "type is {dtype}, but normal numbers must be floats");
        let info = device.info();
        ensure!(info.has_f64 || !dtype.is_double(), NoDouble, "{} cannot compute in {dtype}", info.name);
        let len = shape.len() * if dtype.is_complex() { 2 } else { 1 };
        Array::generate(device, dtype, shape, |output| {
            let (generator, Position { seed, counter }) = (self.generator(), self.advance(len));
            device.random(Draw { generator, distribution, dtype: dtype.real(), len, seed, counter }, output)
        })
    }

    fn advance(&self, len: usize) -> Position {
        let mut position = self.position.lock();
        let start = *position;
        position.counter = start.counter.wrapping_add(len as u64);
        start
    }
}
