//! The lazy graph: its nodes, its flat form, and when nodes are stored.

mod access;
mod flatten;
mod node;
mod op;
mod program;
mod schedule;
mod transposition;

pub use access::{Access, Edge, EdgeRule};
pub(crate) use flatten::reads;
pub(crate) use node::{Kind, Named, Node};
pub use op::{BinaryOp, UnaryOp};
pub use program::{Op, Program, Step, Value};
pub(crate) use schedule::{consume, extend, store};
pub use transposition::{Axis, Transposition};
