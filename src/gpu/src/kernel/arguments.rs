//! The bytes that a kernel is launched with.

use bytemuck::{Pod, bytes_of};
use ferrofire_core::{Buffer, Scalar};
use smallvec::SmallVec;

/// One value for each of a kernel's parameters.
#[derive(Default)]
pub struct Arguments {
    bytes: SmallVec<[u8; 512]>,
    ends: SmallVec<[u16; 32]>,
}

/// A derived one would go byte by byte.
impl Clone for Arguments {
    fn clone(&self) -> Self {
        Self { bytes: SmallVec::from_slice(&self.bytes), ends: SmallVec::from_slice(&self.ends) }
    }
}

impl Arguments {
    pub(crate) fn push(&mut self, value: &[u8]) {
        self.bytes.extend_from_slice(value);
        self.ends.push(self.bytes.len() as u16);
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.ends.iter().scan(0, |start, &end| Some(&self.bytes[std::mem::replace(start, end.into())..end.into()]))
    }
}

/// What a kernel's parameter can be given.
pub trait Argument {
    fn push_to(self, arguments: &mut Arguments);
}

/// A `GLOBAL` pointer to its first element.
impl Argument for &Buffer {
    fn push_to(self, arguments: &mut Arguments) {
        arguments.push(bytes_of(&self.address().0));
    }
}

impl Argument for Scalar {
    fn push_to(self, arguments: &mut Arguments) {
        arguments.push(self.bytes());
    }
}

/// The kernel's `Divisor`, which divides by multiplying.
#[derive(Clone, Copy)]
pub struct Divisor(pub [u32; 3]);

impl Divisor {
    /// Both `value` and what it divides are below 2^31.
    pub fn new(value: usize) -> Self {
        let shift = value.next_power_of_two().ilog2();
        let multiplier = (((1 << shift) - value as u64) << 32) / value as u64 + 1;
        Self([value as u32, multiplier as u32, shift])
    }
}

impl Argument for Divisor {
    fn push_to(self, arguments: &mut Arguments) {
        arguments.push(bytes_of(&self.0));
    }
}

/// The numbers whose size is the same in Rust and in kernels.
trait Number: Pod {}

impl Number for i32 {}
impl Number for u32 {}
impl Number for i64 {}
impl Number for u64 {}
impl Number for f32 {}

impl<T: Number> Argument for T {
    fn push_to(self, arguments: &mut Arguments) {
        arguments.push(bytes_of(&self));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_divisor_is_exact_below_2_to_the_31() {
        const MAX: u32 = i32::MAX as u32;
        for value in [1, 2, 3, 7, 641, 16382, 1 << 30, (1 << 30) + 1, MAX] {
            let Divisor([_, multiplier, shift]) = Divisor::new(value as usize);
            for n in [0, value - 1, value, MAX / value * value - 1, MAX / value * value, MAX] {
                let high = ((u64::from(n) * u64::from(multiplier)) >> 32) as u32;
                assert_eq!((high + n) >> shift, n / value, "{n} / {value}");
            }
        }
    }
}
