//! Reading and writing parts of arrays.

mod read;
mod selection;
mod seq;

pub use read::index;
pub use selection::Index;
pub use seq::Seq;
