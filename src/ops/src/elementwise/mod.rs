//! Functions that work element by element. All are lazy.

mod binary;
mod select;
mod unary;

pub use binary::{Binary, binary, clamp};
pub use select::{Choice, replace, select};
pub use unary::{Unary, cast, unary};
