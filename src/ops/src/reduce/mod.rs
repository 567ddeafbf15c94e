//! Folding many elements into one.

mod plain;

pub use plain::{Reduction, along, whole};
