//! Folding many elements into one, and running totals.

mod indexed;
mod keyed;
mod plain;
mod scan;

pub use indexed::{Extreme, indexed_along, indexed_whole, ragged_max};
pub use keyed::by_key;
pub(crate) use plain::widened;
pub use plain::{Reduction, along, number, replace_nan, whole};
pub use scan::{accumulate, scan, scan_by_key};
pub(crate) use scan::{changes, ends_of_runs};
