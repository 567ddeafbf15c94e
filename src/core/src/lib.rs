//! Arrays, memory, the lazy graph, and what a device must provide.
//!
//! An [`Array`] is either stored or lazy. Lazy arrays are nodes of a graph, which is flattened into a [`Program`]
//! when values are needed; a [`Device`] runs the program. Nothing here knows ArrayFire's rules or any backend.
#![forbid(unsafe_code)]

mod array;
pub mod device;
mod dtype;
mod error;
mod graph;
mod layout;
mod memory;
mod scalar;
mod shape;
mod sync;
pub mod trace;

pub use array::{Array, Sharing};
pub use device::{Device, DeviceRef};
pub use dtype::DType;
pub use error::{Error, ErrorKind, Result};
pub use graph::{Access, Axis, BinaryOp, Edge, EdgeRule, Op, Program, Step, Transposition, UnaryOp, Value};
pub use layout::{Layout, Strides};
pub use memory::{Address, Buffer, Holder, Manager, Pool, Seat, Usage, View};
pub use scalar::Scalar;
pub use shape::{MAX_RANK, Shape};
pub use sync::{Latch, Lock};
