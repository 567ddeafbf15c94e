//! Random numbers.

use crate::{Buffer, DType, Result};

/// A stretch of the Philox4x32-10 stream, uniform over an integer type or over [0, 1].
///
/// The order is ArrayFire's. With `P = 16 / dtype.size()`, element `256 * P * b + 256 * w + t` (`t < 256`) is item `w`
/// of the block for the counter `counter + 256 * P * b + t`. Items of up to 4 bytes are the block's little-endian
/// pieces, of which `B8` keeps the low bit; one of 8 is `word[2w] << 32 | word[2w + 1]`. A float of `n` bits is
/// `1 - fma(x, 2^-n, 2^-(n+1))` of the `n`-bit item `x`, with `F16` computed in `F32`.
#[derive(Clone, Copy, Debug)]
pub struct Draw {
    /// Never complex: a complex number is drawn as two reals.
    pub dtype: DType,
    pub len: usize,
    pub seed: u64,
    pub counter: u64,
}

pub trait Random {
    /// Fills the front of `output`.
    fn random(&'static self, draw: Draw, output: &Buffer) -> Result<()>;
}
