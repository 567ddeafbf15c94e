//! Sorting, selection and search.

use std::ops::Range;

use crate::{Buffer, DType, Result};

/// Elements that follow each other in a buffer.
#[derive(Clone, Copy)]
pub struct Packed<'a> {
    pub buffer: &'a Buffer,
    pub offset: usize,
    pub dtype: DType,
}

/// `count` runs of `len` real keys, one after another. Each is ordered by itself.
#[derive(Clone, Copy)]
pub struct Runs<'a> {
    pub keys: Packed<'a>,
    pub len: usize,
    pub count: usize,
    pub descending: bool,
    /// The low bits in which keys may differ. Fewer than all only for integers that are not negative.
    pub bits: usize,
}

/// What moves with the keys. With any, a run has at most 2^32 keys.
#[derive(Clone, Copy)]
pub enum Payload<'a> {
    None,
    /// Each key's position in its run, as `U32`.
    Positions(&'a Buffer),
    Values(Packed<'a>, &'a Buffer),
}

/// NaN is last in either direction. Outputs are packed.
pub trait Sort {
    /// With a payload it is stable, and both zeros are equal, as are all NaNs. An output may be its own input's buffer.
    fn sort(&'static self, runs: Runs, output: &Buffer, payload: Payload) -> Result<()>;

    /// Writes the few keys that sorting would leave at the positions `ranks` of each run.
    fn select(&'static self, runs: Runs, ranks: Range<usize>, output: &Buffer) -> Result<()>;

    /// For each of the `len` values, of the keys' type, writes as `U32` how many keys of one sorted run come before it;
    /// with `after_equals`, those that equal it too.
    fn search(&'static self, run: Runs, values: Packed, len: usize, after_equals: bool, output: &Buffer) -> Result<()>;
}

/// Turns a key's bits into a *code* of the same size, and back. As unsigned numbers, codes are in the order wanted.
///
/// The code of `x` is `(x ^ flip ^ (spread if x has its top bit)) - shift`, wrapping. Keys that are equal have the same
/// *tied* code: all ones for codes from `nan` on, `zero + 1` for `zero`, and otherwise the code.
#[derive(Clone, Copy, Debug)]
pub struct Coding {
    pub flip: u64,
    pub spread: u64,
    /// How many NaNs have each sign, so that those below the numbers wrap around to the top.
    pub shift: u64,
    pub zero: u64,
    pub nan: u64,
}

impl Runs<'_> {
    pub fn coding(&self) -> Coding {
        Coding::new(self.keys.dtype, self.descending)
    }
}

impl Coding {
    pub fn new(dtype: DType, descending: bool) -> Self {
        let ones = u64::MAX >> (64 - 8 * dtype.size());
        let spread = ones >> 1;
        let flip = if dtype.is_unsigned() { 0 } else { spread + 1 } ^ if descending { ones } else { 0 };
        let shift = match dtype {
            DType::F16 => (1 << 10) - 1,
            DType::F32 => (1 << 23) - 1,
            DType::F64 => (1 << 52) - 1,
            _ => return Self { flip, spread: 0, shift: 0, zero: ones, nan: ones },
        };
        Self { flip, spread, shift, zero: spread - shift, nan: ones - 2 * shift + 1 }
    }
}

impl Packed<'_> {
    pub fn is_in(&self, buffer: &Buffer) -> bool {
        std::ptr::eq(self.buffer, buffer)
    }
}
