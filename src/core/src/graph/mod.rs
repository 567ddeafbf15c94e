//! Recording: a call adds a node to the graph, and nothing runs.

mod access;
mod compose;
mod node;

pub(crate) use access::MIN_SIDE;
pub use access::{Access, Edge, EdgeRule};
pub(crate) use compose::{Misfit, Path};
pub(crate) use node::{Kind, Mark, Named, Node, Operands, Origin, Recipe, Shared};
