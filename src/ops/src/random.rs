//! Random arrays.

use std::iter::successors;
use std::sync::Arc;

use ferrofire_core::DType::{self, U64};
use ferrofire_core::device::{Distribution, Draw, Generator, Outlet};
use ferrofire_core::{Array, DeviceRef, Lock, Result, Scalar, Shape, ensure};

use crate::data::join;
use crate::expr::{Expr, Formula};
use crate::sort::{sort, sort_index};

/// So many bits leave enough of a key of 64 for ties of three to be unheard of.
const NUMBER_BITS: usize = 22;
/// Integers that share one draw. With more, drawing is no longer what costs.
const MOST_DIGITS: usize = 4;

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
        let generator = self.generator();
        let draw = || {
            let Position { seed, counter } = self.advance(len);
            Draw { generator, distribution, dtype: dtype.real(), len, seed, counter }
        };
        // A thread makes too many narrower numbers to go on from each.
        if !dtype.is_complex() && dtype.size() >= 4 && Array::may_wait(device, len * dtype.size()) {
            let draw = draw();
            return Array::originate("random", (device, dtype, shape), [], move |[], outlet| {
                device.random(draw, outlet)
            });
        }
        Array::generate(device, dtype, shape, |output| device.random(draw(), Outlet::Memory(output)))
    }

    /// Uniform from `low` up to `high`, which is left out. No value is likelier than another by more than 2^-32.
    pub fn integers(&self, device: DeviceRef, [low, high]: [i64; 2], dtype: DType, shape: Shape) -> Result<Array> {
        ensure!(!dtype.is_float() && dtype != DType::B8, Type, "type is {dtype}, but must be an integer");
        ensure!(low < high, Argument, "low is {low} and high is {high}, but low must be less");
        let [least, most] = [Scalar::lowest(dtype), Scalar::highest(dtype)].map(|limit| limit.parts()[0]);
        ensure!(low as f64 >= least, Argument, "low is {low}, which {dtype} cannot hold");
        ensure!((high - 1) as f64 <= most, Argument, "high is {high}, but {dtype} ends at {most}");
        let (count, len) = (high.abs_diff(low), shape.len());
        let bits = |shape| self.draw(Distribution::Uniform, device, U64, shape).map(|bits| bits.expr());
        let finished = |offsets: Expr| (offsets + low).cast(dtype).done();
        // A value is a digit, in the base of their count, of a random fraction of 64 bits or of 128.
        if count > 1 << 32 {
            let fraction = bits(shape)?;
            let rest = low_product(&fraction, count);
            return finished(high_product(&fraction, count) + (&rest + high_product(&bits(shape)?, count)).lt(&rest));
        }
        let most = (32 / count.next_power_of_two().ilog2().max(1) as usize).min(MOST_DIGITS);
        let digits = (2..=most).rfind(|digits| len > 0 && len % digits == 0).unwrap_or(1);
        let fraction = bits(if digits == 1 { shape } else { Shape::new(&[len / digits])? })?;
        // No join runs inside a draw's kernel, so that may as well start.
        if digits > 1 {
            fraction.clone().done()?.eval()?;
        }
        let shifted = successors(Some(fraction), |fraction| Some(low_product(fraction, count))).take(digits);
        let planes = shifted.map(|fraction| finished(high_product(&fraction, count))).collect::<Result<Vec<_>>>()?;
        join(1, &planes)?.reshape(shape)
    }

    /// The numbers below `len` in a random order, as `U32`.
    pub fn permutation(&self, device: DeviceRef, len: usize) -> Result<Array> {
        ensure!(len as u64 <= 1 << 32, Size, "count is {len}, but can be at most 2^32");
        if len == 0 {
            return Ok(Array::zeros(device, DType::U32, Shape::EMPTY));
        }
        let keys = self.draw(Distribution::Uniform, device, U64, Shape::new(&[len])?)?;
        if len > 1 << NUMBER_BITS {
            return sort_index(&keys, 0, false).map(|[_, order]| order);
        }
        // A number rides in its key's low bits. The bit above them decides which way a tie falls.
        let (mask, keys) = ((1usize << NUMBER_BITS) - 1, keys.expr());
        let turned = |word: &Expr, number: Expr| (word & (mask + 1)).eq(0).select(&number, &number ^ mask);
        let numbers = Array::coordinates(device, DType::S64, 0, len)?.expr().cast(U64);
        let sorted = sort(&((&keys >> NUMBER_BITS << NUMBER_BITS) | turned(&keys, numbers)).done()?, 0, false)?.expr();
        turned(&sorted, &sorted & mask).cast(DType::U32).done()?.copy()
    }

    fn advance(&self, len: usize) -> Position {
        let mut position = self.position.lock();
        let start = *position;
        position.counter = start.counter.wrapping_add(len as u64);
        start
    }
}

fn low_product(a: &Expr, b: u64) -> Expr {
    a * a.scalar(Scalar::from_integer(U64, b.into()))
}

/// The upper 64 bits of the product of two `U64`.
fn high_product(a: &Expr, b: u64) -> Expr {
    let halves = |word: &Expr| [word.cast(DType::U32).cast(U64), word >> 32];
    let ([a_low, a_high], [b_low, b_high]) = (halves(a), [b as u32 as u64, b >> 32]);
    let [middle, carry] = halves(&(low_product(&a_high, b_low) + (low_product(&a_low, b_low) >> 32)));
    match b_high {
        0 => carry,
        _ => low_product(&a_high, b_high) + carry + ((low_product(&a_low, b_high) + middle) >> 32),
    }
}
