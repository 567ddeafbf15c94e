//! Reading and writing parts of arrays.

mod read;
mod selection;
mod seq;
mod write;

pub use read::{index, lookup, nonzero};
pub use selection::Index;
pub use seq::Seq;
pub use write::assign;
