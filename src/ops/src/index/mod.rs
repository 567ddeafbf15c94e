//! Reading and writing parts of arrays.

mod accumulate;
mod read;
mod selection;
mod seq;
mod write;

pub use accumulate::accumulate_at;
pub use read::{index, lookup, nonzero};
pub use selection::Index;
pub use seq::Seq;
pub use write::assign;
