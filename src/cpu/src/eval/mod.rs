//! Runs a program over blocks: ranges of its column-major index space, short enough to stay in the L1 cache.

#[cfg_attr(not(target_arch = "x86_64"), path = "compile/absent.rs")]
mod compile;
mod evaluator;
mod moves;
mod pairs;
mod plan;
mod prefetch;
mod schedule;
mod walk;

pub use evaluator::Evaluator;
pub use moves::{Output, Stream};
pub use plan::Plan;
pub use schedule::Prepared;
