//! Making arrays, and moving their elements about.

mod arrange;
mod diagonal;
mod difference;
mod generate;

pub(crate) use arrange::part;
pub use arrange::{flat, flip, join, moddims, pad, reorder, shift, tile, transpose, transpose_in_place};
pub(crate) use diagonal::main_diagonal;
pub use diagonal::{Triangle, diagonal, diagonal_matrix, triangle};
pub use difference::{Order, difference};
pub(crate) use generate::{coordinate, from_numbers};
pub use generate::{identity, iota, range};
