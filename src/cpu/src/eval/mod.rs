//! Runs a program over blocks: ranges of its column-major index space, short enough to stay in the L1 cache.

mod evaluator;
mod merge;
mod moves;
mod pairs;
mod plan;
mod prefetch;
mod walk;

pub use evaluator::Evaluator;
pub use moves::{Output, Stream};
pub use plan::Plan;
