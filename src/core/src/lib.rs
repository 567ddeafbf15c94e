//! Arrays, memory, the lazy graph, and what a device must provide.
//!
//! A call on an [`Array`] records a node of a graph (`graph`). When values are needed, the graph is planned as passes
//! (`plan`), and a [`Device`] runs the [`Program`] of each (`run`). Nothing here knows ArrayFire's rules or any backend.
#![forbid(unsafe_code)]

mod array;
pub mod device;
mod error;
mod graph;
mod layout;
mod memory;
mod mixing;
mod plan;
mod program;
mod run;
mod shape;
mod sync;
pub mod trace;

pub use array::{Array, Writable};
pub use device::{Device, DeviceRef};
pub use error::{Error, ErrorKind, Result};
pub use ferrofire_elements::{BinaryOp, DType, ReduceOp, Scalar, UnaryOp};
pub use graph::{Access, Edge, EdgeRule};
pub use layout::{Layout, Strides};
pub use memory::{Address, Buffer, Holder, Manager, Pool, Seat, Usage, View, host};
pub use mixing::Mixing;
pub use program::{Axis, Code, Op, Program, Step, Transposition, Value};
pub use run::catch_up;
pub use shape::{MAX_RANK, Shape};
pub use sync::{Counted, Latch, Latched, Lock};
