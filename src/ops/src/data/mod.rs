//! Making arrays, and moving their elements about.

mod arrange;
mod diagonal;
mod difference;
mod generate;

pub use arrange::{flat, flip, join, moddims, pad, reorder, shift, tile, transpose, transpose_in_place};
pub use diagonal::{Triangle, diagonal, diagonal_matrix, triangle};
pub use difference::{Order, difference};
pub(crate) use generate::coordinate;
pub use generate::{identity, iota, range};
