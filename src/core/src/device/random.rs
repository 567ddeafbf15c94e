//! Random numbers.

use super::Outlet;
use crate::{DType, Result};

/// A source of *tiles*: 256 blocks of four 32-bit words. A tile depends on the seed and on its *position*, which is
/// the counter plus the number of its first element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Generator {
    /// Philox4x32-10, keyed by the seed. Block `t` is that of the counter `position + t`.
    #[default]
    Philox,
    /// Threefry2x32-16, keyed by the seed. Block `t` joins those of `position + t` and `position + 256 + t`.
    Threefry,
    /// MTGP32-11213 with its first published parameters. A tile's output `256 * w + t` is word `w` of block `t`.
    ///
    /// A twister is serial, so each *strand* of [`Draw::STRAND`] tiles has its own. Word `4 * n + w` of its first state
    /// is word `w` of the Philox block whose counter is the strand's position followed by the words `n` and 1.
    Mersenne,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distribution {
    /// Over an integer type, of which `B8` keeps the low bit; or over [0, 1], where a float of `n` bits is `1 - u`
    /// for `u = fma(x, 2^-n, 2^-(n+1))` of the `n`-bit item `x`. `F16` is computed in `F32`.
    Uniform,
    /// Of floats, by Box and Muller: items `x` and `y`, an even one and the next, become `r sin(a)` and `r cos(a)`,
    /// where `r² = -2 ln(u)` and `a` is `y` as a signed fraction of π. `F16` is the `F32` stream, rounded.
    Normal,
}

/// A stretch of a random stream.
///
/// The order is ArrayFire's: element `256 * w + t` of a tile is item `w` of block `t`. Items of up to 4 bytes are the
/// block's little-endian pieces, and one of 8 is `word[2w] << 32 | word[2w + 1]`.
#[derive(Clone, Copy, Debug)]
pub struct Draw {
    pub generator: Generator,
    pub distribution: Distribution,
    /// Never complex: a complex number is drawn as two reals.
    pub dtype: DType,
    pub len: usize,
    pub seed: u64,
    pub counter: u64,
}

impl Draw {
    /// The blocks of a tile.
    pub const BLOCKS: usize = 256;
    /// The tiles of a strand.
    pub const STRAND: usize = 16;

    /// The random bytes that an element takes.
    pub fn item_size(&self) -> usize {
        self.dtype.size().max(if self.distribution == Distribution::Normal { 4 } else { 1 })
    }

    /// The elements of a tile.
    pub fn tile_len(&self) -> usize {
        Self::BLOCKS * 16 / self.item_size()
    }
}

pub trait Random {
    /// Fills the front of the memory.
    fn random(&'static self, draw: Draw, outlet: Outlet) -> Result<()>;
}
