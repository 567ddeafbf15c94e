//! Runs a program over blocks: ranges of its column-major index space, short enough to stay in the L1 cache.

mod arithmetic;
mod cast;
mod evaluator;
pub(crate) mod kernel;
mod merge;
mod moves;
mod pairs;
mod plan;
pub(crate) mod prefetch;
mod walk;

pub use evaluator::Evaluator;
pub(crate) use moves::Stream;
pub use plan::Plan;
